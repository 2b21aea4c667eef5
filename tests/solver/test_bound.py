"""The bound is a proof, so nothing that a player can do may break it."""

import dataclasses

import numpy as np
import pytest
from support.playing import box
from support.randomness import (
    able,
    random_buttons,
    random_extended_level,
    random_level,
    random_tuning,
)
from support.solving import ledge

from platform_env import Tuning, load_level
from platform_env.levels import Box
from platform_env.sim.actions import DIRECTION
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.proof import mechanics
from platform_env.solver.proof.bound import Bound
from platform_env.solver.proof.envelope import Envelope
from platform_env.solver.proof.launches import Launch, Speeds
from platform_env.solver.proof.mechanics import TUNING_KEYS


def bounded_tuning(random):
    keys = {name: value for name, value in random_tuning(random).items() if name in TUNING_KEYS}
    return Tuning(keys | {"air_jumps": keys.get("air_jumps", 0) % 3})


def is_proved_hopeless(level, tuning):
    return Bound(Game(level, tuning), Budget(60, 100)).rules_out_the_goal()


@pytest.mark.parametrize("seed", range(40))
def test_no_flight_from_a_ledge_leaves_the_envelope(seed):
    random = np.random.default_rng(seed)
    boxes = [box("solid", 0, 5000, 100.3, 10), box("goal", 9000, 0, 1, 1)]
    level = load_level({"size": [9001, 6000], "spawn": [20, 5000], "boxes": boxes})
    envelope = None
    while envelope is None:
        game = Game(level, bounded_tuning(random))
        envelope = Envelope.of(game, Speeds.of(game), Launch(Speeds.of(game).jump))
    onward = game.actions[DIRECTION[game.actions] > 0]
    for _ in range(30):
        holds = random.geometric(random.choice([0.03, 0.2]), 12)
        runs = random.choice(onward, 12).repeat(holds)
        players = game.play(runs[:300]).players
        allowed = [envelope.height_at(x - 100.3) for x in players["x"][1:]]
        assert (game.start["y"] - players["y"][:-1] <= allowed).all()


@pytest.mark.parametrize("make", [random_level, random_extended_level])
@pytest.mark.parametrize("seed", range(30))
def test_a_goal_that_random_play_touches_is_never_ruled_out(seed, make):
    random = np.random.default_rng(seed)
    level, tuning = load_level(make(random, seed % 2)), bounded_tuning(random)
    tuning = Tuning(able(dict(tuning), level))
    game = Game(level, tuning)
    players = np.concatenate([game.play(run).players for run in random_buttons(random, 200, 50).T])
    terrain = [each for each in level.boxes if each.kind != "goal"]
    x, y = players["x"], players["y"]
    for row, across in ((y.argmin(), 0.5), ((x + y).argmin(), 0), ((y - x).argmin(), 1)):
        speck = Box("goal", (x[row] + across * (game.body[0] - 0.01), y[row], 0.01, 0.01))
        assert not is_proved_hopeless(dataclasses.replace(level, boxes=(*terrain, speck)), tuning)


@pytest.mark.parametrize(
    ("listed", "forgotten"),
    [("TUNING_KEYS", "coyote_frames"), ("KINDS", "one_way"), ("BOX_FIELDS", "path")],
)
def test_a_mechanic_that_is_not_listed_stops_every_proof(monkeypatch, listed, forgotten):
    lift = box("one_way", 0, 390, 20, 5, path=[[5, 0]], speed=10)
    level = load_level(ledge(200), boxes=[*ledge(200).to_dict()["boxes"], lift])
    tuning = Tuning("classic", coyote_frames=3)
    assert is_proved_hopeless(level, tuning)
    monkeypatch.setattr(mechanics, listed, getattr(mechanics, listed) - {forgotten})
    assert not is_proved_hopeless(level, tuning)
