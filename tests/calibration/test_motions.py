"""Tracks from what was watched, which must go on as the thing itself does."""

import numpy as np
import pytest

from platform_env.calibration.godot.motions import motions_of

FPS, FRAMES = 60, np.arange(2400)


def watched(x, y=0.0, width=10.0, live=1.0):
    return np.column_stack(np.broadcast_arrays(x, y, width, 10.0, live)).astype(float)


@pytest.mark.parametrize("seed", range(20))
def test_a_track_foretells_two_minutes_of_a_loop(seed):
    random = np.random.default_rng(seed)
    period, reach, phase = random.uniform(40, 1200), random.uniform(10, 100), random.random()
    wave = [np.sin, lambda a: np.arcsin(np.sin(a)), lambda a: np.clip(2 * np.sin(a), -1, 1)][
        seed % 3
    ]

    def x(frames):
        return reach * wave(2 * np.pi * (frames / period + phase))

    motions = motions_of(watched(x(FRAMES)), FPS)
    seconds, dx, _ = np.array(motions.parts[0].track).T
    later = np.arange(120 * FPS)
    miss = abs(np.interp(later / FPS % seconds[-1], seconds, dx) - (x(later) - x(0)))
    assert motions.repeats
    assert miss.max() < 2


def test_a_thing_that_settles_at_the_start_keeps_still_where_it_came_to_rest():
    (part,) = motions_of(watched(0.0, np.minimum(FRAMES, 30)), FPS).parts
    assert (part.offset, part.track) == ((0, 30), ())


def test_a_wanderer_is_not_taken_to_repeat():
    steps = np.random.default_rng(0).choice([-1, 1], len(FRAMES) // 40).repeat(40)
    assert not motions_of(watched(steps.cumsum()), FPS).repeats


def test_a_thing_that_never_turns_goes_on():
    assert motions_of(watched(FRAMES / 2), FPS).parts[0].track[-1] == (600, 18_000, 0)


def test_a_thing_with_two_sizes_is_two_boxes_that_take_turns():
    motions = motions_of(watched(0.0, width=np.where(FRAMES % 120 < 30, 10, 50)), FPS)
    found = [(part.rect[2], part.period_seconds, part.active) for part in motions.parts]
    assert found == [(10, 2, ((0, 0.5),)), (50, 2, ((0.5, 2),))]
    assert not motions.is_rough
