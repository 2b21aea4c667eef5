"""Stored and damaged work files, and the CSV."""

import codecs
import csv
import json
import os
import random
import sys
from pathlib import Path

import pytest
from support.checking import FLAGS, HARSH, pits, write
from support.studies import LEAP, QUICK

from platform_env import InputError, Tuning
from platform_env.agents import check, sweep
from platform_env.agents.studies import store
from platform_env.files import CONFIGS


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield (*path, key)
            yield from leaves(value[key], (*path, key))


def test_a_wrong_type_anywhere_in_a_cell_names_the_file():
    def resume():
        return sweep({"jump_speed": [12]}, out="out", **QUICK)

    resume()
    (path,) = Path("out/work").glob("*-by_agents.json")
    text = path.read_text()
    places = [place for place in leaves(json.loads(text)) if place[:2] != ("result", "tuning")]
    for *parents, last in random.Random(0).sample(places, 40):
        part = document = json.loads(text)
        for key in parents:
            part = part[key]
        part[last] = [[[{}]]] if isinstance(part[last], str | type(None)) else "0.5"
        path.write_text(json.dumps(document))
        with pytest.raises(InputError, match=path.name):
            resume()


@pytest.mark.parametrize(
    ("pattern", "key", "damage"),
    [("settings.json", "settings", [1]), ("work/*-by_agents.json", "result", {"success_rate": 7})],
)
def test_a_file_that_makes_no_sense_is_named(pattern, key, damage):
    sweep({"jump_speed": [12]}, out="out", **QUICK)
    (path,) = Path("out").glob(pattern)
    document = json.loads(path.read_text())
    content = document[key] | damage if isinstance(damage, dict) else damage
    path.write_text(json.dumps(document | {key: content}))
    with pytest.raises(InputError, match=f"{path.name}.* is damaged"):
        sweep({"jump_speed": [12]}, out="out", **QUICK)


def test_another_release_reuses_no_work_and_opens_a_finished_study_as_it_is(monkeypatch):
    def checked():
        check(LEAP, out="check", episodes=10, workers=1)
        return len(list(Path("check/work").iterdir()))

    first, once = sweep({"jump_speed": [12]}, out="out", **QUICK), checked()
    before = contents("out")
    monkeypatch.setattr(store, "release", lambda: "a later one")
    assert checked() == 2 * once
    again = sweep({"jump_speed": [12]}, out="out", **QUICK)
    assert again.to_dict() | {"notes": first.notes} == first.to_dict()
    assert contents("out") == before


def test_a_result_names_its_tuning_and_flags_and_no_path_of_the_install():
    result = check("flat", "floaty", tuning_keys={"run_speed": 6}, level_keys={"lives": 2}, seed=3)
    assert result.levels[0].tuning == dict(Tuning("floaty", run_speed=6))
    named = {"tuning_keys": {"run_speed": 6}, "level_keys": {"lives": 2}, "seed": 3}
    assert named.items() <= result.settings.items()
    assert not any(CONFIGS.name.encode() in text for text in contents("runs").values())
    assert result.report.with_name("cells.csv").read_bytes().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(
    "command",
    [
        "sweep --vary=gravity=0.5",
        "compare classic floaty",
        "tune --vary=gravity=0.5,0.6 --target=1",
    ],
)
def test_other_studies_name_the_flags_that_changed_the_game(cli, command):
    flags = "--level=flat --level-set=lives=2 --set=run_speed=6 --episodes=10 --workers=1 --out=out"
    assert cli(*command.split(), *flags.split()).status == 0
    settings = json.loads(Path("out/result.json").read_bytes())["settings"]
    assert (settings["level_keys"], settings["tuning_keys"]) == ({"lives": 2}, {"run_speed": 6})
    assert "set lives = 2 and run_speed = 6." in Path("out/report.html").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf_8_is_reported_like_any_other(cli):
    folder = Path(os.fsdecode(b"jeu-\xe9"))
    write(folder, {os.fsdecode(b"caf\xe9.txt"): pits(HARSH), os.fsdecode(b"\xe9.txt"): "?"})
    level = next(folder.glob("caf*"))
    done = cli("check", folder, *FLAGS, "--target=0.8", "--out=out", "--json")
    assert done.json["levels"][0]["name"] == "caf\N{REPLACEMENT CHARACTER}"
    assert cli("check", folder, *FLAGS, "--against=out", "--out=out").status == 0
    assert cli("sweep", "--level", level, "--vary=gravity=5", "--workers=1").status == 0


def test_names_reach_the_spreadsheet_and_the_page_as_plain_text():
    names = {
        "</script><script>alert(1)</script>": "</script><script>alert(1)</script>",
        "=1+1": "'=1+1",
        "\x1b\t@SUM(A1)": "' @SUM(A1)",
        "a;=1+1": "a;'=1+1",
        "red\x1b[31m\x07\r\n\x00 1-1": "red[31m  1-1",
        "面": "面",
    }
    levels = [LEAP | {"name": name} for name in names]
    report = sweep({"gravity": [0.9]}, **QUICK | {"level": levels}).report
    assert "<script>alert" not in report.read_text(encoding="utf-8")
    lines = report.with_name("cells.csv").read_text("utf-8-sig").splitlines()
    assert [row["level"] for row in csv.DictReader(lines)] == list(names.values())
