"""The projects that were once misread, as Godot 4.6.3 itself showed them."""

from pathlib import Path

import pytest
from support.godot_faults import copied_faults
from support.recorded_godot import recorded_godot

from platform_env import InputError, load_level, solve
from platform_env.calibration.godot import session

VERDICTS = {
    "gravity-literal": "no_route",
    "gravity-in-autoload": "no_route",
    "delta-called-dt": "beatable",
    "steps-in-helpers": "no_route",
    "counter-double-jump": "beatable",
    "export-override-dropped": "beatable",
    "gravity-vector-length": "no_route",
    "collect-all": "beatable",
    "spikes-as-enemies": "no_route",
    "shape-made-by-script": "no_route",
    "jump-off-lift": "beatable",
    "downhill": "beatable",
    "marker-spawn": "no_route",
    "model-in-level": "beatable",
    "renamed-node": "no_route",
    "moved-script": "no_route",
    "uid-beats-path": "no_route",
    "area-not-monitoring": "beatable",
    "rectangle-extents": "no_route",
}
# Of the one box that moves: the seconds in which it repeats, and the corners between which it goes.
MOVERS = {
    "animated-mover-with-script": (8, (84, -44), (184, -44)),
    "pathfollow-offset": (2, (92, -58), (192, -58)),
    "loop-wrap-clamp": (2, (84, -44), (184, -44)),
    "trap-starts-off": (1, (60, -120), (60, -120)),
    "animated-size-or-layer/layer": (1, (144, -44), (144, -44)),
}


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    folder = copied_faults(tmp_path_factory.mktemp("faults"))
    with recorded_godot(Path(__file__).with_name("faults.json.xz"), folder):
        yield folder


@pytest.fixture
def measured(faults, tmp_path):
    def level(name, scene="level.tscn"):
        with session.opened(Path("godot"), [(faults / name / scene).resolve()]) as game:
            game.save(file := tmp_path / "game.measured.json")
        return load_level(file)

    return level


@pytest.mark.parametrize("name", VERDICTS)
def test_the_verdict_is_true_and_free_of_doubt(measured, name):
    solution = solve(measured(name), windows=False)
    assert (solution.verdict, solution.doubts) == (VERDICTS[name], ())


@pytest.mark.parametrize("name", MOVERS)
def test_a_mover_is_where_godot_has_it(measured, name):
    level, (seconds, low, high) = measured(name), MOVERS[name]
    (box,) = (box for box in level.boxes if box.moves)
    x, y = level.ruler.to_editor(box.rect[:2])
    places = sorted((x + dx, y + dy) for dx, dy in box.offsets)
    assert (box.period_seconds or box.track[-1][0]) == pytest.approx(seconds, abs=0.02)
    assert (*places[0], *places[-1]) == pytest.approx((*low, *high), abs=2)


def test_a_script_moves_a_follower(measured):
    (box,) = (box for box in measured("scripted-pathfollow").boxes if box.moves)
    assert box.track[-1][0] == pytest.approx(1.12, abs=0.02)


def test_an_animation_changes_a_size(measured):
    sizes = {box.rect[2:] for box in measured("animated-size-or-layer").boxes if box.active}
    assert len(sizes) > 1


def test_a_collider_stays_when_only_its_parent_moves(measured):
    assert not measured("animatable-under-moving-parent").moving_boxes


def test_a_floor_with_a_constant_velocity_is_a_conveyor(measured):
    assert [
        box.surface_speed for box in measured("constant-velocity").boxes if box.kind == "solid"
    ] == [-200]


def test_a_static_body_that_moves_is_seen_not_to_carry_its_rider(measured):
    assert any(
        "doesn't carry" in each.what for each in measured("animated-static-body").assumptions
    )


def test_a_pickup_that_strengthens_the_jump_is_a_doubt(measured):
    solution = solve(measured("ability-pickup"), windows=False)
    assert solution.verdict == "unknown"
    assert any("Pickup" in doubt.what for doubt in solution.doubts)


def test_gravity_that_is_added_twice_on_the_way_down(measured):
    assert solve(measured("inline-fall-gravity"), windows=False).verdict == "no_route"


def test_a_script_that_the_engine_refuses_gets_no_tuning(measured):
    """Since 4.3 a body has its own get_gravity, and to override that is an error."""
    with pytest.raises(InputError, match="no action makes the player run"):
        measured("own-get-gravity")


def test_a_room_with_no_player_gets_no_guessed_spawn(measured):
    with pytest.raises(InputError, match="no player"):
        measured("roof-spawn", "room.tscn")
