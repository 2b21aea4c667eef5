"""Small projects that were once misread. What is expected is what Godot 4.6.3 does with them."""

import pytest
from support.godot_faults import copied_faults
from support.godot_records import source_map

from platform_env import load_level, solve

# The verdict, and keys of the tuning.
CASES = {
    "gravity-literal": ("no_route", {"gravity": 2100}),
    "gravity-in-autoload": ("no_route", {"gravity": 2000}),
    "own-get-gravity": ("no_route", {"gravity": 2000, "fall_gravity_scale": 1.5}),
    "csharp-no-modifier": ("no_route", {"gravity": 2000}),
    "delta-called-dt": ("beatable", {"gravity": 1100, "acceleration": 400}),
    "delta-called-dt/csharp": ("beatable", {"gravity": 1100}),
    "steps-in-helpers": ("no_route", {"jump_speed": 400, "gravity_on_takeoff": True}),
    "inline-fall-gravity": ("no_route", {"fall_gravity_scale": 3}),
    "counter-double-jump": ("beatable", {"air_jumps": 1}),
    "export-override-dropped": ("beatable", {"acceleration": 200}),
    "gravity-vector-length": ("no_route", {"gravity": 1960}),
    "spikes-as-enemies": ("no_route", {}),
    "shape-made-by-script": ("no_route", {}),
    "jump-off-lift": ("beatable", {"platform_momentum": 1}),
    "jump-off-lift/sinking": ("beatable", {"platform_momentum": 1}),
    "downhill": ("beatable", {"floor_snap": 1}),
    "marker-spawn": ("no_route", {}),
    "model-in-level": ("beatable", {}),
    "renamed-node": ("no_route", {}),
    "renamed-node/parent": ("no_route", {}),
    "moved-script": ("no_route", {"jump_speed": 250}),
    "uid-beats-path": ("no_route", {}),
    "area-not-monitoring": ("beatable", {}),
    "rectangle-extents": ("no_route", {}),
}
# The top left of the one box that moves, in Godot's coordinates, and some of its keys.
MOVERS = {
    "animated-mover-with-script": ((84, -44), {"track": ((0, 0, 0), (4, 100, 0), (8, 0, 0))}),
    "pathfollow-offset": ((92, -58), {"track": ((0, 0, 0), (1, 100, 0), (2, 0, 0))}),
    "loop-wrap-clamp": ((84, -44), {"track": ((0, 0, 0), (1, 100, 0), (2, 100, 0))}),
    "trap-starts-off": ((60, -120), {"period_seconds": 1, "active": ((0.2, 1),)}),
    "animated-size-or-layer/layer": ((144, -44), {"period_seconds": 1, "active": ((0, 0.5),)}),
}


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return copied_faults(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def level_of(faults):
    return lambda name: load_level(faults / name / "level.tscn")


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_is_true_and_free_of_doubt(level_of, name):
    level, (verdict, keys) = level_of(name), CASES[name]
    solution = solve(level, windows=False)
    assert (solution.verdict, solution.doubts) == (verdict, ())
    assert {key: level.tuning[key] for key in keys} == keys


@pytest.mark.parametrize("name", MOVERS)
def test_a_mover_is_where_godot_has_it(faults, level_of, name):
    (box,), (corner, keys) = [box for box in level_of(name).boxes if box.moves], MOVERS[name]
    dx, dy = source_map(faults / name / "level.tscn").origin
    assert (box.rect[0] - dx, box.rect[1] - dy) == corner
    assert {key: getattr(box, key) for key in keys} == keys


@pytest.mark.parametrize("name", ["scripted-pathfollow", "scripted-pathfollow/ground"])
def test_a_script_moves_a_follower_at_100_px_a_second(level_of, name):
    (box,) = (box for box in level_of(name).boxes if box.moves)
    (_, *start), (seconds, *end) = box.track[:2]
    assert abs(complex(*end) - complex(*start)) / seconds == pytest.approx(100, rel=0.01)
    assert box.track[-1][0] == pytest.approx(1.12, abs=1 / 60)


@pytest.mark.parametrize(
    ("scene", "named"),
    [
        ("ability-pickup/level", "Pickup changes how the player moves"),
        ("animated-size-or-layer/level", "the animation of Spikes"),
        ("roof-spawn/room", "Nothing marks a spawn"),
    ],
)
def test_what_is_not_followed_makes_the_verdict_unknown(faults, scene, named):
    solution = solve(faults / f"{scene}.tscn", windows=False)
    assert solution.verdict == "unknown"
    assert named in solution.doubts[0].what


def test_every_gem_is_needed(level_of):
    level = level_of("collect-all")
    assert (level.collect, len(level.pickups)) == ("Gem", 3)


def test_an_animated_static_body_is_not_trusted_to_carry(level_of):
    (doubt,) = solve(level_of("animated-static-body"), windows=False).doubts
    assert "slides from under its rider" in doubt.what


def test_a_synced_body_stays_when_only_its_parent_moves(level_of):
    assert not any(box.moves for box in level_of("animatable-under-moving-parent").boxes)


def test_a_floor_with_a_constant_velocity_is_a_conveyor(level_of):
    assert [
        box.surface_speed for box in level_of("constant-velocity").boxes if box.kind == "solid"
    ] == [-200]
