"""`check` of a whole game: its inputs, table, files, exit status and resuming."""

import csv
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from levels import editors
from support.checking import EASY, FLAGS, HARSH, QUICK, TOO_WIDE, drawn, pits, write

from platform_env import InputError, load_level
from platform_env.agents import check
from platform_env.agents.studies.check import checking, inputs, jobs
from platform_env.agents.studies.check.findings import summary
from platform_env.agents.studies.check.results import CheckedLevel

GAME = {"1.txt": pits(EASY), "2.txt": pits(EASY, HARSH), "10.txt": pits(TOO_WIDE)}


@pytest.fixture
def played(monkeypatch):
    """The names of the levels that the expert is given."""
    names, play = [], jobs.by_expert

    def noted(spec, *rest):
        names.append(spec.level.name)
        return play(spec, *rest)

    monkeypatch.setattr(jobs, "by_expert", noted)
    return names


def test_each_level_gets_its_verdict_its_rate_and_its_hardest_jump(cli):
    write("game", GAME)
    done = cli("check", "game", *FLAGS, "--json")
    easy, harsh, wide = levels = done.json["levels"]
    assert done.status == 0
    assert [level["name"] for level in levels] == ["1", "2", "10"]
    assert [level["verdict"] for level in levels] == ["beatable", "beatable", "no_route"]
    assert easy["success_rate"] > 0.98 > 0.85 > harsh["success_rate"] > wide["success_rate"] == 0
    assert harsh["interval"][0] < harsh["success_rate"] < harsh["interval"][1]
    first, second = harsh["jumps"]
    assert second["window_frames"] < first["window_frames"]
    assert first["deaths"] < 0.02
    assert first["deaths"] + second["deaths"] == pytest.approx(1 - harsh["success_rate"])
    assert second["x"] == pytest.approx((5 + EASY + 5) * 40, abs=40)

    stored = json.loads(Path("runs/check-game/result.json").read_bytes())
    assert stored["levels"] == levels
    with Path("runs/check-game/cells.csv").open(encoding="utf-8-sig") as sheet:
        rates = [float(row["success_rate"]) for row in csv.DictReader(sheet)]
    assert rates == pytest.approx([level["success_rate"] for level in levels], abs=1e-3)
    text = cli("check", "game", *FLAGS).out
    assert "2 of 3 levels can be beaten. The hardest of those is 2" in text
    assert f"The deadliest jump in 2 is the jump from {second['place']}" in text
    assert "There is no route through 10." in text


def test_two_levels_that_can_be_beaten_are_called_both():
    levels = [{"name": name, "map": pits(EASY)} for name in "ab"]
    assert check(levels, **QUICK).summary[0].startswith("Both levels can be beaten.")


def test_bad_levels_are_marked_and_the_rest_go_on(cli):
    bad = {"cut.tmx": '<map orientation="orthogonal"', "no-goal.txt": drawn(".S..", "####")}
    write("game", {"good.txt": pits(EASY), "slip.toml": 'map = "', **bad})
    done = cli("check", "game", "missing.txt", *FLAGS, "--json")
    levels = {level["name"]: level for level in done.json["levels"]}
    assert done.status == 0
    assert levels.pop("good")["success_rate"] > 0.9
    assert {(each["verdict"], each["success_rate"]) for each in levels.values()} == {
        ("invalid", None)
    }
    causes = {"cut": "cut.tmx", "no-goal": "no goal", "slip": "TOML", "missing.txt": "missing.txt"}
    assert levels.keys() == causes.keys()
    assert all(cause in levels[name]["reason"] for name, cause in causes.items())


def test_a_bad_level_is_not_counted_in_the_notes_or_the_advice():
    write("game", {"a.csv": "S,0,G\n1,1,1", "b.csv": "S,0,0,G\n1,1,1,1", "cut.tmx": "<map"})
    result = check("game", "classic", target=0.9, **QUICK)
    assert result.notes and all(note.startswith("every level: ") for note in result.notes)
    assert result.summary[-1] == "cut could not be checked."


def test_a_recipe_for_the_whole_game_is_told_how_to_name_what_only_some_levels_have():
    floor = editors.tile_layer("Ground", [[0] * 8] * 3 + [[1] * 8])
    acid = editors.tile_layer("Acid", [[0] * 8] * 2 + [[0, 0, 0, 2, 0, 0, 0, 0], [0] * 8])
    for name, layers in (("a", [floor, acid]), ("b", [floor])):
        editors.save(Path(f"{name}.tmx"), editors.tiled_map(*layers, columns=8, rows=4))
    recipe = 'source = "*.tmx"\nspawn = "left"\ngoal = "right"\ntuning = "classic"\nhazard = '
    write(".", {"plain.toml": recipe + "'Acid'", "starred.toml": recipe + "'Acid*'"})
    assert check("plain.toml", **QUICK).levels[1].reason.endswith("write 'Acid*'.")
    assert [len(level.jumps) for level in check("starred.toml", **QUICK).levels] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to check"),
        (["missing.tmx"], "missing.tmx"),
        (["flat", "--target=90"], "target"),
        (["flat", "--target=0"], "above 0"),
        (["flat", "--fail-under=80"], "--fail-under"),
        (["flat", "--set=gravty=1"], "gravity"),
        (["flat", "--against=missing"], "against"),
        (["flat", "--out=report.html"], "Give a folder"),
    ],
)
def test_what_leaves_nothing_to_report_is_refused_and_leaves_no_folder(cli, arguments, cause):
    done = cli("check", *arguments, *FLAGS)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("levels", "limit", "failed"),
    [
        (["1.txt", "2.txt"], 0.3, []),
        (["1.txt", "2.txt"], 0.9, ["2"]),
        (["1.txt", "10.txt", "gone.txt"], 0, ["10", "gone.txt"]),
    ],
)
def test_fail_under_names_the_levels_that_fall_short(cli, levels, limit, failed):
    write(".", GAME)
    done = cli("check", *levels, *FLAGS, "--fail-under", limit)
    lines = [line.split(": ")[1] for line in done.err.splitlines() if line.startswith("failed")]
    assert (done.status, lines) == (int(bool(failed)), failed)


def test_a_project_a_pattern_and_levels_in_memory_are_all_taken():
    def ldtk(name, floor):
        marks = editors.entities(editors.entity("Player", 8, 48), editors.entity("Exit", 120, 48))
        return editors.ldtk_level(editors.int_grid([[0] * 8] * 3 + [floor]), marks, name=name)

    project = editors.ldtk_project(ldtk("Hall", [1] * 8), ldtk("Pit", [1, 1, 1, 0, 0, 1, 1, 1]))
    editors.save(Path("world.ldtk"), project)
    write("maps", {"a.txt": pits(EASY), "b.txt": pits(EASY, EASY)})
    write(".", {"game.toml": 'source = "maps/*.txt"\ntuning = {base = "classic", jump_speed = 3}'})
    write(".", {"world.toml": 'source = "world.ldtk"\ntuning = "classic"'})
    given = ["world.toml", "game.toml", load_level("flat"), {"name": "flat", "map": pits(EASY)}]
    assert [(level.name, level.verdict) for level in check(given, **QUICK).levels] == [
        ("world/Hall", "beatable"),
        ("world/Pit", "beatable"),
        ("a", "no_route"),
        ("b", "no_route"),
        ("flat", "beatable"),
        ("flat (2)", "beatable"),
    ]
    assert not check("game.toml", "classic", **QUICK).under(0.9)


def test_only_what_changed_is_played_again(played):
    write("game", GAME)
    first = check("game", **QUICK)
    assert check("game", **QUICK) == first
    assert played == ["1", "2", "10"]
    write("game", {"10.txt": pits(EASY + 1)})
    assert check("game", **QUICK).levels[2].success_rate > 0.9
    assert check("game/2.txt", out="runs/check-game", seed=1, **QUICK).levels != first.levels[1:2]
    assert played[3:] == ["10", "2"]


def test_a_killed_check_resumes_to_what_one_process_finds(cli):
    def finished():
        return {path: path.stat().st_mtime_ns for path in Path("cut/work").glob("[!.]*.json")}

    write("game", {f"{n}.txt": pits(EASY, HARSH, ledge=4 + n) for n in range(8)})
    whole = cli("check", "game", *FLAGS, "--out=whole", "--json").json
    command = ["check", "game", *FLAGS, "--out=cut"]
    with subprocess.Popen([sys.executable, "-m", "platform_env", *command, "--workers=2"]) as run:
        while not finished() and run.poll() is None:
            time.sleep(0.002)
        run.kill()
    before = finished()
    assert 0 < len(before) < 8
    assert cli(*command, "--json").json["levels"] == whole["levels"]
    assert before.items() < finished().items()


def test_a_damaged_work_file_is_named():
    check({"map": pits(EASY)}, out="out", **QUICK)
    (path,) = Path("out/work").iterdir()
    path.write_text(path.read_text().replace('"beatable"', "7"))
    with pytest.raises(InputError, match=f"{path.name} .delete it"):
        check({"map": pits(EASY)}, out="out", **QUICK)


def test_of_many_levels_only_the_hardest_are_drawn(monkeypatch):
    monkeypatch.setattr(checking, "MOST_PICTURES", 2)
    write("game", GAME)
    page = check("game", **QUICK).report.read_text("utf-8")
    data = json.loads(page.split('id="data">')[1].split("</script>")[0])
    assert [bool(level["drawn"]) for level in data["levels"]] == [False, True, True]


def test_sections_run_from_checkpoint_to_checkpoint():
    (level,) = check({"map": pits(EASY, HARSH, EASY, marks="CC"), "lives": 3}, **QUICK).levels
    names = ["spawn to checkpoint 1", "checkpoint 1 to checkpoint 2", "checkpoint 2 to goal"]
    assert [section.name for section in level.sections] == names
    first, harsh, last = (section.success_rate for section in level.sections)
    assert min(first, last) > 0.98
    assert level.success_rate == pytest.approx(1 - (1 - harsh) ** 3, abs=0.08)
    assert level.success_rate > harsh + 0.1


def test_sections_show_which_part_has_no_route():
    (level,) = check({"map": pits(EASY, TOO_WIDE, EASY, marks="CC")}, **QUICK).levels
    assert [section.verdict for section in level.sections] == ["beatable", "no_route", "beatable"]


def test_a_section_starts_with_the_keys_taken_before_it():
    rows = ["#" * 12, "........D...", ".S.K.C..D..G", "#" * 12]
    (level,) = check({"map": drawn(*rows)}, **QUICK).levels
    assert [section.success_rate for section in level.sections] == [1, 1]


@pytest.mark.parametrize("old", ["old", "before", "before/result.json", "printed.json"])
def test_against_shows_what_an_edit_did(cli, old):
    write("old", {"1.txt": pits(EASY), "2.txt": pits(EASY, HARSH), "3.txt": pits(TOO_WIDE)})
    write("old", {"gone.txt": pits(EASY)})
    write("new", {"1.txt": pits(EASY), "2.txt": pits(EASY, EASY), "3.txt": pits(EASY)})
    write("new", {"fresh.txt": pits(EASY)})
    if old != "old":
        Path("printed.json").write_text(cli("check", "old", *FLAGS, "--out=before", "--json").out)
    result = check("new", against=old, **QUICK)
    same, eased, opened, fresh = (level.before for level in result.levels)
    assert (same.difference, same.description, fresh, result.gone) == (0, None, None, ["gone"])
    assert 0.1 < eased.interval[0] < eased.difference < eased.interval[1]
    assert eased.description.startswith("2 got easier")
    column = re.search(r"The jump from column (\d+), row 7 ends 0", eased.description)[1]
    assert 5 + EASY < int(column) <= 5 + EASY + 5  # on the second ledge
    assert opened.description.startswith("3 was without a route, and is now beatable")
    assert "New since the earlier check: fresh." in result.summary


def test_a_check_is_set_against_its_own_folder_from_beside_it_but_not_at_another_error(played):
    write("game", {"1.txt": pits(EASY), "2.txt": pits(EASY, EASY)})
    baseline = check("game", **QUICK).report.with_name("result.json")
    kept, against = baseline.read_bytes(), baseline.parent
    write("game", {"1.txt": pits(HARSH)})
    with pytest.raises(InputError, match="--timing-error 61"):
        check("game", against=against, **QUICK | {"timing_error_ms": 36})
    for _ in range(2):
        result = check("game", against=against, **QUICK)
        assert "got harder" in result.levels[0].before.description
        assert result.report == Path("runs/check-game-2/report.html")
    assert baseline.read_bytes() == kept
    assert played == ["1", "2", "1"]


def test_a_result_that_a_different_one_replaces_is_kept():
    first = check({"map": pits(EASY)}, out="out", **QUICK).report.read_bytes()
    for _ in range(2):
        check({"map": pits(HARSH)}, out="out", **QUICK)
    assert [path.read_bytes() for path in Path("out/earlier").glob("*/report.html")] == [first]
    (level,) = check({"map": pits(HARSH)}, against="out/earlier/1", **QUICK).levels
    assert "got harder" in level.before.description


def test_a_callback_hears_of_each_level():
    heard = []
    check(["flat", "steps"], episodes=10, workers=1, callback=lambda *told: heard.append(told))
    assert heard == [("Checking", done, 2) for done in range(3)]


def test_each_level_is_told_and_stored_before_the_next_is_played(played):
    def hear(level):
        heard.append((level.name, len(played), len(list(Path("out/work").iterdir()))))

    heard = []
    write("game", GAME)
    check("game", out="out", on_level=hear, **QUICK)
    assert heard == [("1", 1, 1), ("2", 2, 2), ("10", 3, 3)]


def test_the_table_and_the_report_outlive_ctrl_c_during_advice(cli, monkeypatch):
    def stop(self):
        raise KeyboardInterrupt

    write("game", {"a.txt": pits(HARSH)})
    command = ["check", "game", *FLAGS, "--target=0.8", "--out=out"]
    with monkeypatch.context() as patch:
        patch.setattr(checking.Checking, "advise", stop)
        stopped = cli(*command)
    assert "a can be beaten" in stopped.out and "To bring" not in stopped.out
    assert json.loads(Path("out/result.json").read_bytes())["levels"][0]["success_rate"] > 0.5
    for _ in range(2):
        done = cli(*command)
        assert done.out.startswith(stopped.out) and done.out.count("a can be beaten") == 1
        assert "To bring a to" in done.out
    assert not Path("out/earlier").exists()


@pytest.mark.parametrize(("module", "name"), [(jobs, "by_expert"), (inputs, "editor_map")])
def test_a_crash_marks_its_level_alone_and_is_not_stored(monkeypatch, module, name):
    def crashing(first, *rest, **keys):
        is_second = first.level.name == "2" if module is jobs else first.stem == "2"
        return [][0] if is_second else sound(first, *rest, **keys)

    sound = getattr(module, name)
    write("game", GAME)
    with monkeypatch.context() as patch:
        patch.setattr(module, name, crashing)
        result = check("game", **QUICK)
    assert [level.mark for level in result.levels] == [None, "crash", None]
    assert "IndexError: list index out of range (test_games.py" in result.levels[1].reason
    assert [level.name for level in result.under(0)] == ["2", "10"]
    assert check("game", **QUICK).levels[1].verdict == "beatable"


def test_a_source_that_is_set_replaces_a_recipes_pattern():
    write(".", {"lv_a.txt": pits(EASY), "lv_b.txt": pits(TOO_WIDE), "lv_10.txt": pits(EASY)})
    write(".", {"game.toml": 'source = "lv_*.txt"'})

    def rows(source):
        levels = check("game.toml", level_keys={"source": source}, **QUICK).levels
        return [(level.name, level.verdict) for level in levels]

    assert rows("lv_a.txt") == [("lv_a", "beatable")]
    assert rows("lv_?.txt") == [("lv_a", "beatable"), ("lv_b", "no_route")]
    with pytest.raises(InputError, match="only a recipe has a source"):
        check("lv_b.txt", level_keys={"source": "lv_a.txt"}, **QUICK)


def test_a_question_mark_in_a_pattern_fits_one_character():
    write("[old]", {"lv_a.txt": pits(EASY), "lv_10.txt": pits(EASY)})
    write(".", {"game.toml": 'source = "[old]/lv_?.txt"'})
    for given in ("game.toml", "[old]/lv_?.txt"):
        assert [level.name for level in check(given, **QUICK).levels] == ["lv_a"]


def test_a_table_of_scores_in_the_games_folder_is_passed_over(cli):
    write(".", {"a.txt": pits(EASY), "scores.csv": "10,20,30\n1,2,3\n"})
    done = cli("check", ".", *FLAGS, "--fail-under=0", "--json")
    assert (done.status, [level["name"] for level in done.json["levels"]]) == (0, ["a"])


def test_causes_and_first_tries_reach_the_json_the_sheet_and_the_table(cli):
    write(".", {"a.txt": pits(EASY, HARSH)})
    (level,) = cli("check", "a.txt", *FLAGS, "--out=out", "--json").json["levels"]
    jump = level["jumps"][1]
    assert sum(jump["causes"].values()) == pytest.approx(jump["deaths"])
    assert sum(level["causes"].values()) == pytest.approx(1 - level["success_rate"])
    assert jump["causes"].keys() == {"early", "late"}
    assert 0.5 < level["first_try_rate"] / level["success_rate"] < 1
    assert [place["cause"] for place in level["first_try_places"]] == ["gap", "gap"]
    with Path("out/cells.csv").open(encoding="utf-8-sig") as sheet:
        (row,) = csv.DictReader(sheet)
    assert float(row["first_try_rate"]) == level["first_try_rate"]
    assert float(row["lost_late"]) == level["causes"]["late"]
    text = cli("check", "a.txt", *FLAGS, "--out=out").out
    assert text.splitlines()[1].endswith(row["hardest_jump_cause"])
    assert "pressed jump too late (" in text and "A newcomer wins about" in text


def test_a_jump_over_a_pit_with_no_way_out_is_named_for_those_that_it_traps():
    text = drawn("S..................G", *["#######......#######"] * 5, "#" * 20)
    result = check({"map": text}, **QUICK)
    (level,) = result.levels
    (jump,) = level.hardest_jumps
    assert 0.1 < jump.traps == pytest.approx(1 - level.success_rate)
    assert f"The jump from {jump.place} traps" in str(result)


def test_a_larger_budget_rates_a_level_that_ran_out(cli):
    write(".", {"a.txt": pits(*[EASY] * 12)})
    short = cli("check", "a.txt", *FLAGS, "--budget=0.0025", "--fail-under=0")
    assert short.status == 1 and "A larger --budget allows more." in short.out
    assert cli("check", "a.txt", *FLAGS, "--fail-under=0.9").status == 0


def test_the_summary_claims_no_wins_for_a_level_without_a_plan():
    beatable = {"file": None, "verdict": "beatable", "reason": ""}
    levels = [
        CheckedLevel(name="easy", success_rate=1, **beatable),
        CheckedLevel(name="tight", mark="no_plan", **beatable),
    ]
    answer, unrated = summary(levels, {"timing_error_ms": 36, "target": None}, None)
    assert "Every attempt at those with a rate wins" in answer
    assert "no plan for tight" in unrated
