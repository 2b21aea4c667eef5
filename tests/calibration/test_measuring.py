"""Measuring a small game whose names tell nothing, from what Godot answered."""

import json
import shutil
from pathlib import Path

import pytest
from support.recorded_godot import recorded_godot

from platform_env import InputError, load_level, solve
from platform_env.calibration.godot import player, session
from platform_env.calibration.godot.endings import ending_of
from platform_env.calibration.godot.evidence import MENDED
from platform_env.levels.formats import measured
from platform_env.levels.formats.measured_sources import Sources
from platform_env.sim.actions import ACTIONS, Buttons
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.tuning.inheritance import Units

HERE = Path(__file__).parent
GAME, GODOT = HERE / "game", Path("godot")
LEVELS = ("dangers", "rides", "errands", "boots", "puzzle", "rooms/first", "rooms/second")
LEVELS += ("charges", "ambush", "arena")


def scene(name):
    return (GAME / f"{name}.tscn").resolve()


@pytest.fixture(scope="module", autouse=True)
def _godot():
    with recorded_godot(HERE / "game.json.xz", HERE):
        yield


@pytest.fixture(scope="module")
def game():
    with session.opened(GODOT, list(map(scene, LEVELS))) as opened:
        yield opened


@pytest.fixture(scope="module")
def level(game, tmp_path_factory):
    game.save_recipe(recipe := tmp_path_factory.mktemp("measured") / "game.toml")
    return lambda name, **keys: load_level(recipe, level=name, **keys)


def only(level, kind):
    (box,) = (box for box in level.boxes if box.kind == kind)
    return box


def per_second(tuning, key):
    return tuning[key] / Units.of(tuning).per_frame_divisor(key) * tuning["fps"]


def test_the_buttons_and_the_tuning_are_found_by_play(game, level):
    actions, tuning = game.levels[scene("rides")].player.controls.actions, level("rides").tuning
    assert [actions[button] for button in ("left", "right", "jump")] == ["west", "east", "hop"]
    assert (tuning["width"], tuning["height"], per_second(tuning, "run_speed")) == (10, 16, 120)
    assert "air_jumps" not in tuning
    assert game.levels[scene("rides")].level.error_px < 0.5


def test_what_kills_hurts_blinks_and_can_be_stomped(level):
    dangers = level("dangers")
    nettle, beam = (box for box in dangers.boxes if box.kind == "hazard")
    assert (nettle.rect[2:], nettle.moves) == ((16, 8), False)
    assert beam.period_seconds == 2.5
    assert sum(end - start for start, end in beam.active) == pytest.approx(1, abs=0.02)
    crab = only(dangers, "enemy")
    assert crab.track[-1][0] == pytest.approx(160 / 60, abs=0.001)
    assert max(crab.offsets)[0] - min(crab.offsets)[0] == pytest.approx(40, abs=0.5)
    assert per_second(dangers.tuning, "stomp_speed") == pytest.approx(200, abs=1)
    assert [each.topic for each in dangers.assumptions if each.readings] == ["hazards"]
    assert not dangers.ignored


def test_a_tween_a_conveyor_and_a_spring(level):
    rides = level("rides")
    (ferry,) = (box for box in rides.boxes if box.track)
    assert ferry.track[-1][0] == pytest.approx(3, abs=0.02)
    assert sorted({box.surface_speed for box in rides.boxes}) == [-40, 0]
    assert only(rides, "spring").launch == (0, -450)
    solution = solve(rides, windows=False)
    assert (solution.verdict, solution.doubts) == ("beatable", ())


def test_a_key_and_an_exit_that_needs_a_button_and_every_pickup(game, level):
    errands = level("errands")
    assert only(errands, "key").name == only(errands, "door").name
    assert [box.name for box in errands.pickups] == [only(errands, "goal").needs] * 2
    assert any("use" in each.press for each in game.levels[scene("errands")].roles.findings)
    assert solve(errands, windows=False).verdict == "beatable"


def test_a_pickup_gives_a_move_which_other_levels_may_inherit(level):
    assert only(level("boots"), "pickup").gives == "air_jump"
    assert solve(level("boots"), windows=False).verdict == "beatable"
    assert any("air_jump" in each.what for each in level("rides").assumptions)


def test_what_is_unclear_stays_a_doubt_until_the_recipe_settles_it(level):
    solution = solve(level("puzzle"), windows=False)
    assert solution.verdict == "unknown"
    whats = " ".join(doubt.what for doubt in solution.doubts)
    assert "Ring puts the player somewhere else" in whats
    assert "Plate acts on Cliff" in whats
    settled = level("puzzle", empty=["Ring", "Plate"], accept=["moves"])
    assert solve(settled, windows=False).verdict == "no_route"


def test_levels_with_no_player_are_played_in_the_scene_that_loads_them(level):
    floors = [sum(box.kind == "solid" for box in level(name).boxes) for name in ("first", "second")]
    assert floors == [1, 2]


@pytest.mark.parametrize(("name", "doubts"), [("first", []), ("second", [MENDED])])
def test_a_jump_that_only_the_game_needs_is_a_doubt(game, level, name, doubts):
    """The second room has a gap, of which this route knows nothing."""
    ours, run = Game(level("first"), None), [ACTIONS.index(Buttons(1))] * 400
    route = Route(ours, run[: len(ours.play(run).players) - 1])
    wins, left = game.confirm(scene(f"rooms/{name}"), level(name), iter([route]), [])
    assert (wins, [each.what for each in left]) == (True, doubts)


def test_measuring_again_keeps_the_users_recipe_and_replaces_no_other_file(cli):
    done = cli("measure", scene("rides"), "--godot", GODOT, "--out", "game.toml", "--json")
    result = json.loads(done.out)
    assert result["error_px"] < 0.5
    assert result["levels"][0]["roles"] == {"spring": ["Mushroom"], "goal": ["Arch"]}
    assert dict(load_level("game.toml").tuning) == result["tuning"]
    edited = Path("game.toml").read_text() + "lives = 3\n"
    Path("game.toml").write_text(edited)
    assert cli("measure", scene("rides"), "--godot", GODOT, "--out", "game.toml").status == 0
    assert Path("game.toml").read_text() == edited
    Path("other.toml").write_text("gravity = 1\n")
    done = cli("measure", scene("rides"), "--godot", GODOT, "--out", "other.toml")
    assert (done.status, Path("other.toml").read_text()) == (2, "gravity = 1\n")


def test_check_says_which_levels_were_confirmed(cli):
    levels = scene("rooms/first"), scene("puzzle")
    done = cli("check", *levels, "--godot", GODOT, "--episodes=20", "--workers=1", "--json")
    first, puzzle = json.loads(done.out)["levels"]
    assert (first["verdict"], first["confirmed"]) == ("beatable", True)
    assert first["file"].endswith("first.tscn")
    assert (puzzle["verdict"], puzzle["confirmed"]) == ("unknown", None)


def test_a_route_that_loses_in_the_game_leaves_a_doubt(cli, monkeypatch):
    monkeypatch.setattr(session, "winning_play", lambda *_: None)
    levels = scene("rooms/first"), scene("puzzle")
    done = cli("check", *levels, "--godot", GODOT, "--episodes=20", "--workers=1", "--json")
    first = json.loads(done.out)["levels"][0]
    assert (first["verdict"], first["confirmed"]) == ("beatable", False)
    assert "lost when it was played in the game" in first["doubts"][0]["what"]


def test_with_a_rough_tuning_only_a_win_in_the_game_gives_a_verdict(cli, monkeypatch):
    monkeypatch.setattr(player, "MOSTLY", 1)
    levels = scene("rooms/first"), scene("puzzle")
    done = cli("check", *levels, "--godot", GODOT, "--workers=1", "--json")
    first, puzzle = json.loads(done.out)["levels"]
    assert (first["verdict"], first["confirmed"], first["success_rate"]) == ("beatable", True, None)
    assert "No tuning explains" in first["doubts"][0]["what"]
    assert (puzzle["verdict"], puzzle["cause"]) == ("unknown", "tuning")


def confirmed(game, name, level):
    solution = solve(level, windows=False)
    route = Route(Game(level, None), solution.actions)
    return game.confirm(scene(name), level, iter([route]), solution.doubts)


def test_pickups_supply_jumps_and_dashes_to_one_key(game, level):
    """It also has a countdown, a path in the wrong case, and a goal that awaits a missing sound."""
    charges = level("charges")
    assert [(box.gives, box.uses) for box in charges.pickups] == [("dash", 1), ("jump", 1)]
    assert charges.tuning["moves_in_order"]
    assert per_second(charges.tuning, "dash_speed") == 600
    assert game.levels[scene("charges")].survey.start["frames"] == pytest.approx(115, abs=10)
    assert confirmed(game, "charges", charges) == (True, [])


def test_a_win_settles_what_it_passed_through_and_shows_what_lay_in_wait(game, level):
    ambush = level("ambush")
    assert only(ambush, "key").name == only(ambush, "door").name
    assert [each.what for each in solve(ambush, windows=False).doubts] == [
        "Mat changes the player's mats."
    ]
    wins, (doubt,) = confirmed(game, "ambush", ambush)
    assert wins
    assert doubt.what.startswith("Dart appears")
    assert ambush.ruler.to_editor((doubt.x, doubt.y)) == (262, -32)
    assert confirmed(game, "ambush", level("ambush", accept=["scripts"])) == (True, [])


def test_a_goal_that_is_switched_off_gives_no_verdict_and_is_never_confirmed(game, level):
    found = solve(level("arena"), windows=False)
    (doubt,) = found.doubts
    assert (found.verdict, doubt.fix) == ("unknown", 'accept = ["exit"]')
    assert doubt.what.startswith("Arch is shut")
    assert confirmed(game, "arena", level("arena", accept=["exit"])) == (None, [])


def test_a_route_that_loses_is_mended(game, level, monkeypatch):
    """This game lets only a jump through that comes two frames sooner than ours."""
    rides, presses = level("rides"), []

    def run(job):
        presses.append(next(n for n, (held, *_) in enumerate(job["route"]) if "hop" in held))
        if presses[-1] != presses[0] - 2:
            return {"reached": presses[0], "reached_at": presses[0]}
        (win,) = game.levels[scene("rides")].roles.wins.values()
        return win | {"path": [frame[1:3] for frame in job["route"]], "near": [], "visitors": []}

    monkeypatch.setattr(game.godot, "run", run)
    assert confirmed(game, "rides", rides) == (True, [])


def test_a_level_that_ends_by_itself_spoils_no_other():
    """Its restart follows each touch, and would make a hazard of every shell in the game."""
    with session.opened(GODOT, [scene("hurry"), scene("errands")]) as game:
        assert "the game ends" in game.problems[scene("hurry")]
        things = game.levels[scene("errands")].level.things
    assert {each.role for each in things if "Shell" in each.names[0]} == {"pickup"}


@pytest.mark.parametrize(
    ("file", "is_stale"), [("rides.tscn", True), ("player.gd", True), ("boots.tscn", False)]
)
def test_measurements_refuse_a_level_that_was_edited_since(game, tmp_path, file, is_stale):
    project = shutil.copytree(GAME, tmp_path / "old/game")
    game.save(tmp_path / "old/game.measured.json", Sources.of(project))
    moved = (tmp_path / "old").rename(tmp_path / "new")
    edited = moved / "game" / file
    edited.write_bytes(edited.read_bytes().replace(b"\r", b"").replace(b"\n", b"\r\n"))
    before = load_level(moved / "game.measured.json", level="rides")
    edited.write_bytes(edited.read_bytes().replace(b"0", b"5"))
    if is_stale:
        with pytest.raises(InputError, match=f"changed since it was measured, in '{file}'"):
            load_level(moved / "game.measured.json", level="rides")
        shutil.rmtree(moved / "game")
    assert load_level(moved / "game.measured.json", level="rides") == before


@pytest.mark.parametrize(("radius", "verdict"), [(0, "no_route"), (20, "unknown")])
def test_round_feet_may_get_onto_a_ledge_that_ours_miss(game, tmp_path, radius, verdict):
    """The jump rises 52.5 px."""
    room = game.levels[scene("rooms/first")].level
    x, y = room.spawn
    wall = [(x + 40, y - 56.5), (x + 80, y - 56.5), (x + 80, y), (x + 40, y)]
    things = [*room.things, measured.MeasuredThing(names=["Wall"], role="solid", shapes=[wall])]
    room = room.model_copy(update={"things": things, "foot_radius": radius, "moves": ()})
    measured.write(file := tmp_path / "game.measured.json", {"room": room}, None)
    assert solve(load_level(file), windows=False).verdict == verdict


def test_an_exit_may_lead_to_a_level_that_is_not_there_yet(game):
    survey, tried = game.levels[scene("rides")].survey, {"missing": ["res://level_3.tscn"]}
    assert ending_of(tried, {}, survey, ["Arch"]) == "leaves"
    assert ending_of(tried, tried, survey, ["Arch"]) is None


def test_a_scene_with_no_player_is_an_error():
    with pytest.raises(InputError, match="no player"), session.opened(GODOT, [scene("after")]):
        pass


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "cut off"),
        (lambda text: text.replace('"format": 1', '"format": 9'), "Upgrade"),
        (lambda text: text.replace('"role": "goal"', '"role": "lava"'), "role"),
        (lambda text: text.replace('"width": 10.0', '"width": "wide"'), "width"),
        (lambda text: json.dumps(json.loads(text) | {"levels": []}), "no levels"),
    ],
    ids=range(5),
)
def test_a_damaged_measurement_gets_its_cause(game, tmp_path, damage, message):
    game.save(file := tmp_path / "game.measured.json")
    file.write_text(damage(file.read_text()))
    with pytest.raises(InputError, match=message):
        load_level(file)
