import hashlib
import json

import gymnasium as gym
import numpy as np
import pytest

from platform_env import InputError, Tuning, files, generate_level, load_level, solve
from platform_env.envs.config import EnvConfig
from platform_env.generator.settings import OBSTACLES
from platform_env.sim.world.field_jump import GENEROUS

ENV_ID = "PlatformEnv-Procedural-v1"
DASHING = {"base": "celeste-dash", "stomp_speed": 150}
EVERYTHING = {"obstacles": OBSTACLES, "level_tuning": DASHING, "difficulty": "hard"}
WITHOUT_DASHES = [name for name in OBSTACLES if name != "dashes"]


def count(level, kind, moving=False):
    return sum(box.kind == kind and bool(box.path) == moving for box in level.boxes)


def pits(level):
    ground = sorted(box.rect for box in level.boxes if box.kind != "goal")
    return [b[0] - a[0] - a[2] for a, b in zip(ground, ground[1:], strict=False)]  # noqa: RUF007


def test_seeds_with_controls_give_the_levels_that_they_gave_at_release():
    released = EVERYTHING | {"obstacles": OBSTACLES[: OBSTACLES.index("pickups")]}
    made = [generate_level(seed, **released).to_dict() for seed in range(60)]
    for level in made:  # the release wrote no default theme
        if level["theme"] == "meadow":
            del level["theme"]
    text = json.dumps(made)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "c50183e108046ce0"


def test_version_1_plays_version_0s_levels_unless_it_is_given_controls():
    batches = [
        gym.make(env_id, level=[7], observation="state").unwrapped._batch
        for env_id in (ENV_ID, "PlatformEnv-Procedural-v0")
    ]
    assert batches[0].level(0) == batches[1].level(0) == generate_level(7)


@pytest.mark.parametrize("name", OBSTACLES)
def test_the_solvers_route_past_each_obstacle_wins_in_the_environment(name):
    tuning = "celeste-dash" if name == "dashes" else ["classic", "smb", "floaty"]
    controls = {"obstacles": name, "length": 2, "level_tuning": tuning, "difficulty": "hard"}
    env = gym.make(ENV_ID, frame_skip=1, **controls).unwrapped
    for seed in range(4):
        env.reset(options={"level": seed})
        actions = solve(generate_level(seed, **controls), windows=False).actions
        assert [env.step(action)[-1]["is_success"] for action in actions][-1:] == [True]


@pytest.mark.parametrize("tuning", files.bundled("tuning"))
def test_mixed_obstacles_can_be_beaten_with_every_preset(tuning):
    for seed in range(2):
        level = generate_level(seed, obstacles=WITHOUT_DASHES, level_tuning=tuning, length=5)
        assert solve(level, windows=False).verdict == "beatable"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("springs", "spring"),
        ("ladders", "ladder"),
        ("keys", "key"),
        ("moving_platforms", "one_way"),
    ],
)
def test_an_obstacle_cant_be_passed_without_its_means(name, kind):
    level = generate_level(3, obstacles=name, length=1).to_dict()
    boxes = [box for box in level["boxes"] if box["kind"] != kind]
    boxes = [
        {"kind": "solid", "rect": box["rect"]} if box["kind"] == "door" else box for box in boxes
    ]
    assert solve(level | {"boxes": boxes}, windows=False).verdict == "no_route"


def test_the_goal_needs_every_pickup_and_a_trap_must_be_waited_for():
    level = generate_level(3, obstacles="pickups", length=5)
    assert (len(level.pickups), level.needed_names) == (5, ("gem",))
    assert len(solve(level, Tuning(jump_speed=1), windows=False).out_of_reach) == 5
    level = generate_level(3, obstacles="timed_traps", length=1).to_dict()
    always = [{key: box[key] for key in ("kind", "rect")} for box in level["boxes"]]
    assert solve(level | {"boxes": always}, windows=False).verdict == "no_route"


def test_a_dash_gap_cant_be_jumped():
    dashing = Tuning("classic", dash_speed=12, dash_frames=10)
    level = generate_level(0, obstacles="dashes", length=1, level_tuning=dashing)
    verdicts = [solve(level, tuning, windows=False).verdict for tuning in (dashing, "classic")]
    assert verdicts == ["beatable", "no_route"]


def test_length_counts_the_obstacles():
    assert count(generate_level(0, obstacles="enemies", length=40), "enemy", moving=True) == 40
    made = [generate_level(seed, obstacles="projectiles", length=[2, 4]) for seed in range(30)]
    assert {len(level.launchers) for level in made} == {2, 3, 4}


def test_a_level_has_at_most_three_keys():
    level = generate_level(0, obstacles=["keys"] * 9 + ["slopes"], length=10)
    assert count(level, "key") == count(level, "door") == 3


def test_gaps_and_ledges_have_the_sizes_asked_for():
    # `classic` is in the air for 48 frames at 5 px, and the body is 40 px wide.
    widest = 48 * 5 + Tuning("classic")["width"]
    for share in (0.3, 0.9):
        made = [
            generate_level(seed, obstacles="gaps", gap_size=share, ledge_size=2, length=6)
            for seed in range(10)
        ]
        widths = [width for level in made for width in pits(level) if width]
        assert 0.7 * share * widest < min(widths) <= max(widths) <= share * widest
        ledges = [box.rect[2] for level in made for box in level.boxes[2:-2]]
        assert set(ledges) == {80}


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
def test_an_exported_level_with_every_obstacle_plays_the_same(observation, monkeypatch):
    # A file's reward keeps to its tuning's jump, and a generated level's to the generous one.
    monkeypatch.setattr("platform_env.envs.config.weakest_jump", lambda *_: GENEROUS)
    shown = {"observation": observation, "palette": "varied", "frame_skip": 1, "actions": 36}
    own = gym.make(ENV_ID, **EVERYTHING, **shown).unwrapped
    for seed in range(5):
        level = generate_level(seed, **EVERYTHING)
        assert load_level(json.loads(json.dumps(level.to_dict()))) == level
        exported = gym.make("PlatformEnv-v1", level=level, **shown).unwrapped
        own.reset(options={"level": seed}), exported.reset()
        actions = solve(level, windows=False).actions
        ours, theirs = ([env.step(action) for action in actions] for env in (own, exported))
        assert ours[-1][-1]["is_success"]
        assert sum(step[1] for step in ours) == pytest.approx(11, abs=0.3)
        for part in range(4):
            np.testing.assert_allclose(
                *([step[part] for step in steps[::3]] for steps in (ours, theirs)), atol=1e-5
            )


@pytest.mark.parametrize("name", OBSTACLES)
def test_the_longest_levels_fit_their_tables_with_a_large_body_and_a_small_jump(name):
    tuning = {"base": "classic", "height": 120, "width": 8, "jump_height": 41, "dash_speed": 9}
    arguments = {
        "obstacles": [name] * 9 + ["gaps"],
        "length": 40,
        "ledge_size": 12,
        "difficulty": "hard",
    }
    batch = EnvConfig.parse(arguments | {"level_tuning": tuning}).make_batch(8)
    batch.start(batch.everyone)  # the tests check the kernels' indices
    assert all(batch.level(env).has_goal for env in range(8))


def test_the_actions_follow_the_obstacles():
    spaces = [gym.make(ENV_ID, obstacles=name).action_space.n for name in ("towers", "ladders")]
    assert spaces == [6, 18]
    assert EnvConfig.parse({"obstacles": "springs"}).needs.names() == ["springs"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"obstacles": ["tower"]}, "Did you mean 'towers'"),
        ({"obstacles": []}, "empty list"),
        ({"obstacles": "dashes"}, "needs a level_tuning with a dash"),
        ({"obstacles": "keys"}, "at most 3 keys"),
        ({"obstacles": "springs", "level_tuning": {"air_acceleration": 0}}, "steers in the air"),
        ({"obstacles": "spikes", "level_tuning": {"run_speed": 2, "width": 90}}, "too short"),
        ({"gap_size": 1.1}, "gap_size = 1.1 is out of range"),
        ({"gap_size": [0.8, 0.4]}, r"\[low, high\]"),
        ({"ledge_size": 0}, "ledge_size"),
        ({"length": 41}, "Give 1 to 40"),
        ({"length": 2.5}, "whole number"),
        ({"lenght": 3}, "Did you mean 'length'"),
        ({"level": {3, 4}}, "takes a list of seeds"),
        ({"layout": "mase"}, "Did you mean 'maze'"),
        ({"layout": ["maze"]}, "layout"),
        ({"layout": "maze", "obstacles": "keys"}, "can't hold the obstacle 'keys'"),
        ({"layout": "maze", "ledge_size": 2}, "takes no ledge_size"),
        ({"layout": "maze", "level_tuning": {"air_acceleration": 0.01}}, "without a run-up"),
        ({"split": "tset"}, "Did you mean 'test'"),
    ],
)
def test_controls_that_no_level_can_meet_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        gym.make(ENV_ID, **arguments)
