"""The studies and checks that a release finished still open, whole, and are never changed."""

import json
import shutil
from pathlib import Path

import pytest

from platform_env.agents import check

FILES = Path(__file__).with_name("files")
LEAP = "--level leap.toml --episodes 50"
STUDIES = {
    "sweep-solver": "sweep --level gaps --vary jump_speed=10,12 --agent solver --episodes 50",
    "sweep-trained": "sweep --level flat --vary run_speed=4,5 --steps 20000 --episodes 50",
    "sweep-expert": f"sweep {LEAP} --vary jump_speed=0,11,12",
    "compare": f"compare classic floaty {LEAP}",
    "tune": f"tune {LEAP} --vary jump_speed=12,14 --target 0.8",
}


@pytest.fixture(autouse=True)
def among_the_released_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES / "studies-2", tmp_path, dirs_exist_ok=True))
    for name in ("sweep-solver", "sweep-trained"):
        shutil.copytree(FILES / name, name)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_holds(new, old):
    """Everything in `old` is in `new`, which may have more keys and sentences."""
    if isinstance(old, dict):
        for key in old.keys() - {"kind", "format", "report", "notes"}:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


@pytest.mark.parametrize("folder", STUDIES)
def test_a_study_opens_with_its_command_and_nothing_is_written(cli, folder):
    before, command = contents("."), [*STUDIES[folder].split(), "--out", folder]
    released = json.loads(Path(folder, "result.json").read_text("utf-8"))
    done = cli(*command, "--json")
    assert done.status == 0, done.err
    assert_holds(done.json, released)
    assert "as it was measured then" in done.json["notes"][-1]
    assert released["summary"][0] in cli(*command).out
    assert contents(".") == before


@pytest.mark.parametrize("change", ["unfinished", "level", "target"])
def test_what_a_folder_cannot_answer_is_measured_beside_it(cli, change):
    if change == "unfinished":
        Path("tune/result.json").unlink()
    if change == "level":
        Path("leap.toml").write_text(Path("leap.toml").read_text().replace("240", "250"))
    before, more = contents("tune"), ["--target=0.7"] * (change == "target")
    done = cli(*STUDIES["tune"].split(), *more, "--out=tune", "--workers=1", "--json")
    assert Path(done.json["report"]) == Path("tune-2/report.html")
    assert "tune is another version's, and is kept. This is in tune-2." in done.json["notes"]
    assert contents("tune") == before


def test_a_check_serves_as_a_baseline_and_outlives_a_new_one():
    before = contents("check")
    released = json.loads(before[Path("check/result.json")])["levels"]
    quick = {"episodes": 100, "workers": 1, "out": "check"}
    levels = check("game", against="check", **quick).levels
    assert [(each.before.verdict, each.before.success_rate) for each in levels] == [
        (each["verdict"], each["success_rate"]) for each in released
    ]
    assert contents("check") == before
    check("game", **quick)
    for name in ("result.json", "report.html", "cells.csv"):
        assert Path("check/earlier/1", name).read_bytes() == before[Path("check", name)]
