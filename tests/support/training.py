"""Training that is over in a second or two."""

from pathlib import Path

from platform_env.agents import train

RELEASED = Path(__file__).parents[1] / "released" / "files"
QUICK = {"num_envs": 32, "rollout_steps": 16, "batch_size": 256, "layers": [16], "epochs": 1}
QUICK_TOML = "".join(f"{key} = {value}\n" for key, value in QUICK.items())
PIT = {"map": "........\n........\n........\nS......G\n###..###", "time_limit_seconds": 2}


def quickly(out, **arguments):
    return train(out=out, **{"level": PIT, "steps": 512, "settings": QUICK} | arguments)


class Raising:
    """Raises the error on this step of the batch."""

    def __init__(self, error, step):
        self.error, self.steps_left = error, step

    def __call__(self, status):
        pass

    def on_step(self):
        self.steps_left -= 1
        if not self.steps_left:
            raise self.error
