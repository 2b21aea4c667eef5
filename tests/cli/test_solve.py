import numpy as np
import pytest
from PIL import Image
from support.solving import wins

from platform_env.render import colours
from platform_env.replay import Replay

HOPELESS = ("--level", "double-jump", "--set", "air_jumps=0")


def pixels_of(path, colour, rows=None):
    return (np.array(Image.open(path).convert("RGB"))[:rows] == colour).all(axis=2).sum()


def test_json_holds_a_route_that_wins(cli):
    finished = cli("solve", "--level", "gaps", "--json")
    document = finished.json
    assert (finished.status, document["verdict"], document["exact"]) == (0, "beatable", True)
    assert wins("gaps", None, document["actions"])
    assert len(document["jumps"]) == 5
    assert all({"x", "y", "window_frames"} <= jump.keys() for jump in document["jumps"])


def test_text_lists_each_jump(cli):
    lines = cli("solve", "--level", "steps").out.splitlines()
    assert lines[0] == "steps: beatable"
    assert [line.split()[:2] for line in lines[-3:]] == [[str(n), "ground"] for n in (1, 2, 3)]


def test_no_route_exits_with_1_and_gives_the_miss(cli):
    finished = cli("solve", *HOPELESS, "--json")
    assert (finished.status, finished.json["verdict"]) == (1, "no_route")
    assert finished.json["nearest_miss"]["pixels"] == 200 - 162.5


def test_unknown_exits_with_3(cli):
    size = ("--level-set", "size=[900000,320]", "--goal", "right")
    floor = ("--level-set", "boxes=[{kind='solid',rect=[0,280,900000,40]}]")
    finished = cli("solve", "--level", "flat", *size, *floor, "--memory-mb", 1, "--json")
    assert (finished.status, finished.json["verdict"]) == (3, "unknown")


def test_the_picture_shows_the_route_and_its_windows(cli):
    assert cli("solve", "--level", "gaps", "--out", "a.png", "--json").json["jumps"]
    cli("solve", "--level", "gaps", "--out", "b.png", "--no-windows")
    assert pixels_of("b.png", colours.BLUE) > 500
    above_legend = 360
    for colour, least in ((colours.GREEN, 1000), (colours.ORANGE, 40)):  # four wide and one tight
        drawn, plain = (pixels_of(path, colour, above_legend) for path in ("a.png", "b.png"))
        assert drawn > plain + least


def test_the_picture_shows_the_reach_and_the_miss(cli):
    assert cli("solve", *HOPELESS, "--out", "a.png").status == 1
    assert min(pixels_of("a.png", colour) for colour in (colours.GREEN, colours.ORANGE)) > 100


def test_the_route_saves_as_a_replay(cli, tmp_path):
    cli("solve", "--level", "dodge", "--out", "a.replay")
    assert list(Replay.load("a.replay").scenes())[-1].outcome == "goal"
    assert "no route to replay" in cli("solve", *HOPELESS, "--out", "b.replay").err
    assert not (tmp_path / "b.replay").exists()


def test_ignored_things_are_a_caveat(cli, tmp_path):
    (tmp_path / "a.txt").write_text("------\n------\n---E--\nXXXXXX\n")
    finished = cli("solve", "--level", "a.txt", "--level-set", "enemies=false", "--json")
    assert "enem" in finished.json["caveats"][0]
    assert finished.json["caveats"][0] in finished.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--out", "a.gif"), ".png"),
        (("--seconds", "0"), "seconds"),
        (("--level", "no-goal.txt"), "no goal"),
        (("--level", "flat", "--level", "gaps"), "one --level"),
    ],
)
def test_bad_input_exits_with_2(cli, tmp_path, flags, message):
    (tmp_path / "no-goal.txt").write_text("...\n.S.\n###\n")
    finished = cli("solve", *flags)
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err
