"""Steps per second beside peers, in one run; memory; and the time to start.

python benchmarks/speed.py peers    beside Gymnasium's CartPole
python benchmarks/speed.py against PATH   beside another checkout of this project
python benchmarks/speed.py mechanics   with springs, slopes, ladders and the rest, beside none
python benchmarks/speed.py palettes   the task Pixels, beside the same with fixed colours
python benchmarks/speed.py pixels   beside EnvPool's CoinRun (pip install envpool; it needs Qt 5)
python benchmarks/speed.py curve    from 1 to 100,000 environments, on one thread and two
python benchmarks/speed.py memory
python benchmarks/speed.py new_level   giving one environment a level, in batches of 8 and 512
python benchmarks/speed.py start PATH   the first step and the first check, beside another checkout
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import gymnasium as gym
import numba
import numpy as np

import platform_env

FIXED, PROCEDURAL = "PlatformEnv-v0", "PlatformEnv-Procedural-v0"
V1, PROCEDURAL_V1 = "PlatformEnv-v1", "PlatformEnv-Procedural-v1"
BATCH = 4096
ROUNDS = 7
SECONDS = 0.4
PAIRS, PAIR_SECONDS = 31, 0.08  # for `against`, which looks for a few percent
WARM_UP_STEPS = 3000  # so that episodes are ending, as in a long run


def batch_stepper(step, size, actions, warm_up=WARM_UP_STEPS):
    """A function that steps with random actions, and returns how many steps that was."""
    random = np.random.default_rng(0)
    for _ in range(warm_up):
        step(random.integers(actions, size=size))
    rows = random.integers(actions, size=(64, size))

    def run():
        for row in rows:
            step(row)
        return rows.size

    return run


def vector_stepper(env_id, size=BATCH, warm_up=WARM_UP_STEPS, **arguments):
    envs = gym.make_vec(env_id, num_envs=size, **arguments)
    envs.reset(seed=0)
    return batch_stepper(envs.step, size, envs.single_action_space.n, warm_up)


def single_stepper(env_id, **arguments):
    env = gym.make(env_id, **arguments)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=2000).tolist()

    def run():
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return run


def rate(stepper, seconds=SECONDS, clock=time.perf_counter):
    steps, start = 0, clock()
    while (elapsed := clock() - start) < seconds:
        steps += stepper()
    return steps / elapsed


def compare(name, ours, peer):
    """Rounds alternate, so that a busy moment slows both."""
    rounds = [(rate(ours), rate(peer)) for _ in range(ROUNDS)]
    our_rate, peer_rate = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:<46}{our_rate:>13,.0f} against {peer_rate:>11,.0f}{our_rate / peer_rate:>7.2f}")


def peers():
    cartpoles, cartpole = vector_stepper("CartPole-v1"), single_stepper("CartPole-v1")
    for name, (env_id, arguments) in {
        "steps": (V1, {}),
        "dodge with celeste": (V1, {"level": "dodge", "tuning": "celeste"}),
        "procedural, sensors": (PROCEDURAL_V1, {"observation": "sensors"}),
        "version 0, steps": (FIXED, {}),
    }.items():
        arguments |= {"frame_skip": 1}
        compare(f"batch of {BATCH}, {name}", vector_stepper(env_id, **arguments), cartpoles)
        compare(f"one env, {name}", single_stepper(env_id, **arguments), cartpole)


def against(checkout):
    """Each checkout steps in a process of its own. Rates are per second of processor time."""
    workers = [Worker(Path(__file__).parents[1]), Worker(Path(checkout))]
    cases = {
        "steps": (FIXED, {}),
        "dodge with celeste": (FIXED, {"level": "dodge", "tuning": "celeste"}),
        "ferry": (FIXED, {"level": "ferry"}),
        "procedural, sensors": (PROCEDURAL, {"observation": "sensors"}),
        "v1, steps": (V1, {}),
        "v1, stomp": (V1, {"level": "stomp"}),
        "v1, procedural": (PROCEDURAL_V1, {}),
        "v1, pixels": (V1, {"observation": "pixels"}),
    }
    print(f"{'':<36}{'here':>12}{'there':>12}{'ratio':>7}  quartiles of {PAIRS} pairs of rounds")
    for name, (env_id, arguments) in cases.items():
        for size in (256 if "pixels" in name else BATCH, 0):
            for worker in workers:
                worker.ask([env_id, size, arguments | {"frame_skip": 1}])
            rounds = np.array([[worker.ask(None) for worker in workers] for _ in range(PAIRS)])
            here, there = np.median(rounds, axis=0)
            low, ratio, high = np.percentile(rounds[:, 0] / rounds[:, 1], [25, 50, 75])
            case = f"batch of {size}, {name}" if size else f"one env, {name}"
            print(f"{case:<36}{here:>12,.0f}{there:>12,.0f}{ratio:>7.2f}  {low:.2f} to {high:.2f}")
    for worker in workers:
        worker.process.communicate()


class Worker:
    def __init__(self, checkout):
        checkout = checkout.resolve()
        path = os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            [sys.executable, __file__, "serve"],
            env=os.environ | {"PYTHONPATH": path, "NUMBA_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        if Path(self.process.stdout.readline().strip()).parents[1] != checkout:
            sys.exit(f"{checkout} is not a checkout of platform-env.")

    def ask(self, case):
        print(json.dumps(case), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def serve():
    """Answers each line with a rate: of the case that it names, or else of the last one."""
    print(platform_env.__file__, flush=True)
    for line in sys.stdin:
        if case := json.loads(line):
            env_id, size, arguments = case
            stepper = (
                vector_stepper(env_id, size, **arguments)
                if size
                else single_stepper(env_id, **arguments)
            )
        print(rate(stepper, PAIR_SECONDS, time.process_time), flush=True)


def mechanics():
    """The same small room, and the same version of the environment, with and without them."""
    plain = [
        {"kind": "solid", "rect": [0, 560, 800, 40]},
        {"kind": "one_way", "rect": [200, 400, 200, 10]},
        {"kind": "goal", "rect": [760, 480, 40, 80]},
    ]
    walker = {"rect": [560, 530, 30, 30], "path": [[100, 0]], "speed": 60}
    everything = [
        {"kind": "spring", "rect": [0, 540, 40, 20], "launch": [0, -900]},
        {"kind": "ladder", "rect": [200, 400, 40, 160]},
        {"kind": "solid", "rect": [320, 520, 80, 40], "slope": "up"},
        {"kind": "solid", "rect": [400, 520, 80, 40], "slope": "down"},
        {"kind": "key", "rect": [360, 360, 20, 20]},
        {"kind": "checkpoint", "rect": [490, 480, 40, 80]},
        {"kind": "door", "rect": [720, 0, 20, 560]},
        {"kind": "enemy", **walker},
    ]
    moves = {"dash_speed": 12, "dash_directions": 8, "stomp_speed": 8, "drop_through": True}
    games = [
        {
            "level": {"size": [800, 600], "spawn": [280, 560], "lives": 3, "boxes": plain + boxes},
            "tuning": {"base": "classic", **keys},
            "frame_skip": 1,
        }
        for boxes, keys in ((everything, moves), ([{"kind": "hazard", **walker}], {}))
    ]
    numba.set_num_threads(1)
    compare(f"batch of {BATCH}, all against none", *(vector_stepper(V1, **game) for game in games))
    compare("one env, all against none", *(single_stepper(V1, **game) for game in games))
    versions = (vector_stepper(env_id, frame_skip=1) for env_id in (V1, FIXED))
    compare(f"batch of {BATCH}, steps, v1 against v0", *versions)


def palettes():
    task = "PlatformEnv-Pixels-v1"
    batches = (vector_stepper(task, 256, 300, palette=name) for name in ("varied", "fixed"))
    compare("batch of 256, Pixels against fixed colours", *batches)


def pixels():
    import envpool

    for size in (256, BATCH):
        coinrun = envpool.make_gymnasium("CoinrunEasy-v0", num_envs=min(size, 256))
        coinrun.reset()
        peer = batch_stepper(coinrun.step, min(size, 256), coinrun.action_space.n, 50)
        ours = vector_stepper(PROCEDURAL, size, 300, observation="pixels", frame_skip=1)
        compare(f"batch of {size}, procedural, pixels", ours, peer)


def curve():
    from platform_env.envs.config import EnvConfig  # here, since `against` runs older checkouts

    print(f"{'environments':>12}{'one thread':>14}{'two threads':>14}")
    for size in (1, 16, 256, 1024, BATCH, 16_384, 100_000):
        print(f"{size:>12,}{on_one_thread_and_two(vector_stepper(FIXED, size, frame_skip=1))}")
    batch = EnvConfig.parse({"level": {"map": "......\n......\nS..#..\n######"}}).make_batch(BATCH)
    batch.set_frame_limits(batch.everyone, 2**30)
    bare = batch_stepper(lambda actions: batch.advance(actions, 1), BATCH, 6)
    print(f"{'bare kernel':>12}{on_one_thread_and_two(bare)}   no observations and no resets")


def on_one_thread_and_two(stepper):
    columns = ""
    for threads in (1, 2):
        numba.set_num_threads(threads)
        columns += f"{statistics.median(rate(stepper) for _ in range(3)):>14,.0f}"
    return columns


def memory():
    for name, (env_id, arguments) in {
        "state": (V1, {}),
        "state, 36 ms of timing error": (V1, {"timing_error_ms": 36}),
        "procedural": (PROCEDURAL_V1, {}),
    }.items():
        peaks = [peak_bytes(env_id, size, arguments) for size in (3000, 3000, 13_000)]
        print(f"{name:<30}{(peaks[2] - peaks[1]) / 10_000:>10,.0f} bytes for each environment")


def peak_bytes(env_id, size, arguments):
    tracemalloc.start()
    envs = gym.make_vec(env_id, num_envs=size, **arguments)
    envs.reset(seed=0)
    envs.step(np.zeros(size, int))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def new_level():
    """Every environment has a level of its own, and they are replaced in turn."""
    levels = [platform_env.generate_level(seed) for seed in range(3000)]
    for size in (8, 512):
        envs = gym.make_vec(V1, size, observation="sensors")
        envs.reset(seed=0, options={"level": levels[:size]})
        began = time.perf_counter()
        for turn, level in enumerate(levels[size:]):
            envs.reset(options={"level": level, "reset_mask": np.arange(size) == turn % size})
        each = (time.perf_counter() - began) / len(levels[size:])
        print(f"a new level for one of {size:>3} environments: {1000 * each:.2f} ms")


def start(checkout):
    """Seconds from the start of Python, with an empty cache of kernels and then with a full one."""
    step = f"import gymnasium as g; e = g.make('platform_env:{V1}'); e.reset(); e.step(0)"
    game = Path(__file__).resolve().parents[1] / "examples" / "godot"
    checkouts = Path(__file__).parents[1], Path(checkout)
    print(f"{'':<24}{'here':>8}{'there':>8}{'ratio':>7}")
    for name, arguments in {
        "step": ["-c", step],
        "check": ["-m", "platform_env", "check", game],
    }.items():
        seconds = [seconds_to_run(arguments, each) for each in checkouts]
        for when, here, there in zip(("first", "later"), *seconds, strict=True):
            print(f"{f'{when} {name}':<24}{here:>8.1f}{there:>8.1f}{here / there:>7.2f}")


def seconds_to_run(arguments, checkout):
    """Twice with one cache, each time in an empty folder."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(checkout.resolve())}
        for _ in range(2):
            with tempfile.TemporaryDirectory() as folder:
                began, command = time.perf_counter(), [sys.executable, *arguments]
                subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)
                seconds.append(time.perf_counter() - began)
    return seconds


if __name__ == "__main__":
    known = (peers, against, mechanics, palettes, pixels, curve, memory, new_level, start, serve)
    benchmarks = {each.__name__: each for each in known}
    names = iter(sys.argv[1:] or ("peers", "mechanics", "palettes", "curve", "memory"))
    for name in names:
        benchmarks[name](*([next(names)] if name in ("against", "start") else []))
