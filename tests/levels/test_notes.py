import pytest

from platform_env.levels import load_level
from platform_env.levels.model import STEPPED_SLOPE
from platform_env.levels.notes import game_notes
from platform_env.tuning import Tuning


def level(tile_size=40, ignored=()):
    listed = [{"what": what, "rect": [x, 5, 1, 1]} for what, x in ignored]
    return load_level({"map": "S.G\n###", "tile_size": tile_size, "ignored": listed})


def test_each_kind_is_one_sentence_with_places():
    things = [("ladder", x) for x in (50, 40, 30, 20, 10)] + [("enemy", 1), (STEPPED_SLOPE, 2)]
    assert game_notes(level(ignored=things), Tuning()) == [
        "Slanted walls, ceilings and hazards are built as steps, which cover up to a quarter of a "
        "tile more: at (2, 5).",
        "Enemies are left out (enemies = true adds them): at (1, 5).",
        "Not simulated: ladder at (10, 5), (20, 5), (30, 5) and 2 more.",
    ]


def test_many_kinds_stay_short():
    sentences = game_notes(level(ignored=[(f"thing {n}", n) for n in range(500)]), Tuning())
    assert len(" ".join(sentences)) < 600
    assert "480 more" in sentences[-1]


@pytest.mark.parametrize(
    ("tile_size", "tuning"),
    [(16, Tuning()), (128, Tuning()), (40, Tuning(jump_speed=40)), (40, Tuning("smb", height=90))],
)
def test_a_tuning_out_of_scale_is_warned_of(tile_size, tuning):
    (warning,) = game_notes(level(tile_size), tuning)
    assert all(key in warning for key in ("width", "height", "tile_size"))


@pytest.mark.parametrize(
    ("tile_size", "preset"),
    [(32, "classic"), (40, "forgiving"), (40, "scratch"), (8, "smb"), (128, "celeste")],
)
def test_a_tuning_that_fits_or_scales_is_not(tile_size, preset):
    assert game_notes(level(tile_size), Tuning(preset)) == []


def test_a_tuning_that_stomps_is_told_of_moving_hazards_where_there_is_no_enemy():
    level = load_level({"map": "S.E.G\n#####"})
    spiky = load_level({"map": "S.E.G\n#####", "enemy": {"what": "E", "stompable": False}})
    assert game_notes(level, Tuning("smb-stomp")) == []
    assert game_notes(spiky, Tuning("smb")) == []
    (note,) = game_notes(spiky, Tuning("smb-stomp"))
    assert 'kind = "enemy"' in note
