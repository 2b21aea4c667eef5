"""Folders of the first release, damaged work files, and the CSV."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from support.browser import chromium, opened, rows
from support.studies import LEAP, QUICK

from platform_env import InputError, load_level
from platform_env.agents import sweep
from platform_env.agents.studies import conditions, training

RELEASED = Path(__file__).parents[1] / "released/files"
BY_SOLVER = {"level": "gaps", "agent": "solver", "episodes": 50, "workers": 1}
BY_TRAINED = {"level": "flat", "steps": 20000, "episodes": 50, "workers": 1}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def released(name):
    return Path(shutil.copytree(RELEASED / name, "old"))


def test_a_released_folder_is_shown_whole_and_said_to_be_old():
    result = sweep({"jump_speed": [10, 12]}, out=released("sweep-solver"), **BY_SOLVER)
    assert "old is from an earlier version" in result.notes[1]
    with chromium() as browser, opened(browser, result.report) as page:
        assert [row[2] for row in rows(page, ".jumps")] == ["0%", "0%", "0%", "26%", "2%"]
        assert page.locator(".view .death").count()
        assert page.locator(".films option").all_inner_texts() == ["a win", "a fall"]
        page.select_option("[name=error]", "61 ms")
        assert rows(page, ".figures")[0][0].startswith("46%")
        assert not page.locator(".view .death").count()
        assert "at 36 ms only" in page.inner_text("#details")


def test_a_released_folder_with_no_agent_named_is_the_trained_agents(monkeypatch):
    settings = json.loads((released("sweep-trained") / "settings.json").read_text())
    settings["settings"]["steps"] = conditions.DEFAULT_STEPS  # as if no flag had been given
    Path("old/settings.json").write_text(json.dumps(settings))
    monkeypatch.setattr(conditions, "find_spec", lambda _: None)
    before = contents("old/work")
    result = sweep({"run_speed": [4, 5]}, out="old", **BY_TRAINED | {"steps": None})
    assert (result.settings["agent"], result.settings["frame_skip"]) == ("trained", 4)
    assert contents("old/work") == before


def test_an_unfinished_released_folder_is_kept_and_lends_only_its_agent(monkeypatch):
    next(released("sweep-trained").glob("work/*-evaluation.json")).unlink()
    before = contents("old")
    monkeypatch.delattr(training, "train")
    for _ in range(2):  # the second time resumes
        result = sweep({"run_speed": [4, 5]}, out="old", **BY_TRAINED)
        assert result.report == Path("old-2/report.html")
        assert "It is kept as it is, and this study is in old-2." in result.notes[1]
    assert contents("old") == before
    formats = [json.loads(path.read_text())["format"] for path in Path("old-2/work").iterdir()]
    assert formats == [2] * 4


@pytest.mark.parametrize("out", ["runs/sweep-gaps-0123abcd", None])
def test_a_level_that_reads_differently_gets_a_new_folder(out):
    old = Path(shutil.copytree(RELEASED / "sweep-solver", "runs/sweep-gaps-0123abcd"))
    before, level = contents(old), load_level("gaps", spawn=[70, 320])
    result = sweep({"jump_speed": [10, 12]}, out=out, **BY_SOLVER | {"level": level})
    assert result.notes[1].startswith(f"{old} is from an earlier version, and the level has since")
    assert result.report.parent != old
    assert contents(old) == before


def test_a_released_folder_refuses_another_level():
    with pytest.raises(InputError, match=r"other settings \(levels\)"):
        sweep({"jump_speed": [10, 12]}, out=released("sweep-solver"), **BY_SOLVER | {"level": LEAP})


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield (*path, key)
            yield from leaves(value[key], (*path, key))


@pytest.mark.parametrize("is_released", [False, True])
def test_a_wrong_type_anywhere_in_a_cell_names_the_file(is_released):
    def resume():
        return sweep({"jump_speed": [10, 12]}, out="old", **BY_SOLVER)

    released("sweep-solver") if is_released else resume()
    (path,) = Path("old/work").glob("*-evaluation.json")
    text = path.read_text()
    places = [place for place in leaves(json.loads(text)) if place[:2] != ("cell", "values")]
    for *parents, last in random.Random(0).sample(places, 40):
        part = document = json.loads(text)
        for key in parents:
            part = part[key]
        part[last] = [[[{}]]] if isinstance(part[last], str | type(None)) else "0.5"
        path.write_text(json.dumps(document))
        with pytest.raises(InputError, match=path.name):
            resume()


@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("settings.json", {"settings": [1]}),
        ("work/*-agent.json", {"steps": "many"}),
        ("work/*-agent.json", {"settled": None}),
    ],
)
def test_damaged_settings_and_agents_are_named(pattern, change):
    path = next(released("sweep-trained").glob(pattern))
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=f"{path.name}.* is damaged"):
        sweep({"run_speed": [4, 5]}, out="old", **BY_TRAINED)


@pytest.mark.parametrize("change", [{"success_rate": 7}, {"rates": []}, {"sights": {}}])
def test_a_cell_that_makes_no_sense_is_named(change):
    sweep({"jump_speed": [12]}, out="out", **QUICK)
    (path,) = Path("out/work").glob("*-evaluation.json")
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document | {"cell": document["cell"] | change}))
    with pytest.raises(InputError, match=f"{path.name}.* is damaged"):
        sweep({"jump_speed": [12]}, out="out", **QUICK)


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
