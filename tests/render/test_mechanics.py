"""Springs, slopes, ladders, keys, doors, checkpoints and enemies, in each kind of picture."""

import dataclasses
import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from support.pictures import drawn, extent, scenes, with_boxes
from support.playing import NOTHING, box

from platform_env import Tuning, load_level
from platform_env.levels.model import KINDS, THEMES
from platform_env.render import Overview, Viewer, colours
from platform_env.render.frames.items import key_colours
from platform_env.render.outputs.playback import show_replays
from platform_env.render.stills.ansi import MARKS
from platform_env.render.themes import LOOKS
from platform_env.replay import Replay

PLACE = (240, 240, 40, 40)
LOCK = [box("key", 120, 240, 40, 40, name="red"), box("door", *PLACE, name="red")]
THINGS = {
    "spring": ([box("spring", *PLACE, launch=[0, -900])], colours.ORANGE, "*"),
    "ladder": ([box("ladder", *PLACE)], colours.WOOD, "H"),
    "key": ([box("key", *PLACE, name="green")], colours.GREEN, "K"),
    "door": ([box("key", 0, 0, 9, 9, name="red"), LOCK[1]], colours.RED, "D"),
    "checkpoint": ([box("checkpoint", *PLACE)], colours.WHITE, "C"),
    "pickup": ([box("pickup", *PLACE, name="purple")], colours.PURPLE, "P"),
    "enemy": ([box("enemy", *PLACE)], colours.PURPLE, "E"),
}


def moment(*boxes, **player):
    scene = scenes([], with_boxes(*boxes), stomp_speed=5)[0]
    return dataclasses.replace(scene, player=scene.player._replace(**player))


def text(scene):
    return Viewer("ansi").render(scene).splitlines()


def test_a_goal_is_barred_until_its_pickups_are_taken():
    boxes = box("goal", *PLACE, needs="gem"), box("pickup", 120, 240, 40, 40, name="gem")
    shut, opened = moment(*boxes), moment(*boxes, stomped=1)
    assert (shut.lacking, opened.lacking) == ({"gem": 1}, {"gem": 0})
    has_bars = [
        (drawn(each)[240:280, 240:280] == colours.STEEL).all(axis=2).any()
        for each in (shut, opened)
    ]
    assert has_bars == [True, False]
    assert "P" in text(shut)[6] and "P" not in text(opened)[6]


def test_every_kind_has_a_character_and_every_theme_a_look():
    assert (set(MARKS), set(LOOKS)) == (set(KINDS), set(THEMES))


@pytest.mark.parametrize("kind", THINGS)
def test_each_thing_is_drawn_where_it_is(kind):
    boxes, colour, mark = THINGS[kind]
    scene = moment(*boxes)
    left, top, right, bottom = extent(drawn(scene)[200:370], colour)
    assert 240 <= left < right <= 288
    assert 240 <= top + 200 < bottom + 200 <= 280
    assert text(scene)[6][6] == mark
    with_it, without = (
        np.array(Image.open(io.BytesIO(Overview(level, "", scene.body).png())))
        for level in (scene.level, load_level(with_boxes(*boxes[:-1])))
    )
    assert (with_it != without).any(axis=2).sum() > 100


@pytest.mark.parametrize(("slope", "mark"), [("up", "/"), ("down", "\\")])
@pytest.mark.parametrize(("kind", "colour"), [("solid", colours.GRASS), ("one_way", colours.WOOD)])
def test_a_slopes_top_is_drawn_along_its_diagonal(slope, mark, kind, colour):
    scene = moment(box(kind, 80, 200, 160, 160, slope=slope))
    frame = drawn(scene)
    for across in (20, 80, 140):
        top = extent(frame[:400, 80 + across : 81 + across], colour)[1]
        assert top == pytest.approx(360 - across if slope == "up" else 200 + across, abs=6)
    columns = [line.index(mark) for line in text(scene)[5:9]]
    assert columns == ([5, 4, 3, 2] if slope == "up" else [2, 3, 4, 5])


def test_a_key_that_is_taken_goes_to_the_corner_and_opens_its_door():
    before, after = moment(*LOCK), moment(*LOCK, keys=1)
    for place in (np.s_[240:280, 120:160], np.s_[245:275, 245:275]):
        assert extent(drawn(before)[place], colours.RED)
        assert extent(drawn(after)[place], colours.RED) is None
    assert extent(drawn(after)[440:, :60], colours.RED)
    assert (text(before)[6][:7], text(after)[6][:7]) == ("...K..D", ".......")
    assert text(after)[-1].endswith("keys 1")


def test_keys_of_different_names_have_different_colours():
    names = ["cellar", "Gold key", "attic", "blue"]
    level = load_level(with_boxes(*(box("key", *PLACE, name=name) for name in names)))
    shades = key_colours(level)
    assert (shades["Gold key"], shades["blue"]) == (colours.GOLD, colours.BLUE)
    assert len(set(shades.values())) == 4


def test_only_the_stomped_enemy_goes():
    enemies = [box("enemy", x, 240, 40, 40) for x in (120, 240)]
    scene = moment(*enemies, stomped=1)
    assert extent(drawn(scene), colours.PURPLE)[0] >= 240
    assert text(scene)[6][:7] == "......E"


def test_the_last_checkpoint_touched_is_green():
    flags = [box("checkpoint", x, 240, 40, 40) for x in (120, 240)]
    assert extent(drawn(moment(*flags))[:400], colours.GREEN) is None
    assert extent(drawn(moment(*flags, checkpoint=2))[:400], colours.GREEN)[0] >= 240


def test_a_dash_leaves_echoes_behind():
    running, dashing = (drawn(moment(vx=15, dash_left=left)) for left in (0, 3))
    columns = np.flatnonzero((running != dashing).any(axis=(0, 2)))
    assert 380 - 50 < columns.min() < 380 - 30


def test_no_two_themes_look_alike():
    frames = [drawn(scenes([], with_boxes(theme=theme))[0]) for theme in THEMES]
    for one, other in combinations(frames, 2):
        assert (one != other).any(axis=2).mean() > 0.95


@pytest.mark.parametrize("theme", ["desert", "cave"])
def test_a_gif_keeps_a_themes_colours(theme, tmp_path):
    scene = scenes([], with_boxes(theme=theme))[0]
    replay = Replay(scene.level, Tuning(), bytes([NOTHING] * 2))
    show_replays([replay], out=tmp_path / "a.gif")
    first = np.array(Image.open(tmp_path / "a.gif").convert("RGB"))
    assert all(extent(first, shade) for shade in (LOOKS[theme].sky, LOOKS[theme].turf))
