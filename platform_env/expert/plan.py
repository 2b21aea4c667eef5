"""A plan: the changes of action that lead to the goal, each with its cue."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert.records import AT_GOAL, CLOCK, NEVER, STEP
from platform_env.expert.rehearsal import timeline
from platform_env.sim.actions import HOLDS_JUMP, NOTHING
from platform_env.sim.records import Array
from platform_env.solver.game import Game


class Plan(NamedTuple):
    steps: Array  # STEP; the last only waits for the win
    ledges: Array  # LEDGE: where it begins, and where each leg ends
    take_offs: Array  # (steps, 2): the feet at the jump that each step is part of, or NaN

    @classmethod
    def of(cls, game: Game, start: Any, lag: int, steps: Array, ledges: Array) -> "Plan":
        players = game.play(mean_actions(steps, start, lag), start).players
        after = players[1:]
        jumps = np.flatnonzero(after["jumped_frame"] == after["frame"])
        take_offs = np.full((len(steps), 2), np.nan)
        lands = np.minimum(steps["frame"] + lag - int(start["frame"]), len(players) - 1)
        holds = HOLDS_JUMP[np.append(NOTHING, steps["action"])]
        presses = holds[1:] & ~holds[:-1]
        for index, at in enumerate(lands):
            player = players[at]
            in_jump = not player["grounded"] and player["jumped_frame"] > player["landed_frame"]
            same_leg = np.flatnonzero(presses & (steps["leg"] == steps["leg"][index]))
            earlier, later = jumps[jumps < at], jumps[jumps >= at]
            if (same_leg >= index).any() and (presses[index] or not (same_leg < index).any()):
                jump = later[:1]
            else:
                jump = earlier[-1:] if in_jump or len(same_leg) else earlier[:0]
            if len(jump):
                take_offs[index] = game.feet(players["x"][jump[0]], players["y"][jump[0]])
        return cls(steps, ledges, take_offs)

    @classmethod
    def by_the_clock(cls, game: Game, actions: Sequence[int]) -> "Plan":
        """Each change on its own frame, which is all that a player without timing error needs."""
        held = np.append(NOTHING, actions)
        frames = np.flatnonzero(held[1:] != held[:-1])
        steps = np.zeros(len(frames) + 1, STEP)
        steps["frame"] = steps["threshold"] = np.append(frames, len(actions))
        steps["action"][:-1], steps["cue"], steps["sign"] = held[frames + 1], CLOCK, 1
        steps["cue"][-1], steps["wait"][-1] = NEVER, len(actions)
        ledges = AT_GOAL.copy()
        ledges["lenient"], steps["leg"][-1] = True, 1
        return cls.of(game, game.start, 0, steps, ledges)

    def from_leg(self, leg: int) -> "Plan":
        """The part that begins on that row of `ledges`."""
        kept = self.steps["leg"] > leg
        steps = self.steps[kept]
        steps["leg"] -= leg
        return Plan(steps, self.ledges[leg:], self.take_offs[kept])

    def to_leg(self, leg: int, wait: int) -> "Plan":
        """The part that ends on that row of `ledges`, within `wait` frames of its last change."""
        count = int((self.steps["leg"] <= leg).sum())
        if leg >= len(self.ledges) - 1:
            return self
        steps = self.steps[: count + 1].copy()
        steps[count] = (0, 0, NEVER, leg + 1, 1, wait, 0.0)
        return Plan(steps, self.ledges[: leg + 1], self.take_offs[: count + 1])

    def then(self, rest: "Plan") -> "Plan":
        """`rest` begins on the ledge where this ends."""
        steps = rest.steps.copy()
        steps["leg"] += len(self.ledges) - 1
        return Plan(
            np.append(self.steps[:-1], steps),
            np.append(self.ledges, rest.ledges[1:]),
            np.vstack([self.take_offs[:-1], rest.take_offs]),
        )


def mean_actions(steps: Array, start: Any, lag: int) -> Array:
    """What reaches the game on each frame, from the start's, when every delay is the mean."""
    changes = list(zip((steps["frame"][:-1] + lag).tolist(), steps["action"], strict=False))
    return timeline(changes, NOTHING, range(int(start["frame"]), int(steps["frame"][-1])))
