"""How near fitted tunings follow controllers of many styles, on buttons that they never saw.

python benchmarks/fitting.py [CONTROLLER...]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.controllers import CONTROLLERS, error_on_other_buttons, record

from platform_env.calibration.fitting import fit

RECORDED_SECONDS, TRIALS = 40, 10

for name in sys.argv[1:] or CONTROLLERS:
    started = time.process_time()
    fitted = fit([record(name, RECORDED_SECONDS, seed=0)], CONTROLLERS[name].fps)
    seconds = time.process_time() - started
    errors = sorted(error_on_other_buttons(name, fitted, seed) for seed in range(1, TRIALS + 1))
    others = f"median {errors[TRIALS // 2]:6.2f}, worst {errors[-1]:6.2f} px"
    print(f"{name:20} fit {fitted.error_px:6.2f} px  other buttons: {others}  {seconds:.1f} CPU s")
    print(f"    {fitted.tuning} {fitted.delays}")
