"""Small whole files that are easy to misread, each with the reading that its editor gives it."""

import re
import tomllib
from pathlib import Path

import pytest
from levels.editors import rects

from platform_env import InputError, Tuning, load_level, solve
from platform_env.expert import Analysis
from platform_env.levels.notes import game_notes

FILES = Path(__file__).with_name("misreadings")
FLOOR = (0, 80, 160, 16)


def load(name, **keys):
    return load_level(FILES / name, **keys)


@pytest.mark.parametrize(
    ("name", "solids", "hazards"),
    [
        ("class_override.tmx", [(32, 48, 16, 16)], []),
        ("tmpl_class.tmx", [(64, 48, 16, 16)], []),
        ("shape_class.tmx", [(48, 72, 16, 8)], [(48, 64, 16, 8)]),
        ("class_member.tmx", [(32, 48, 32, 16)], []),
        ("nested_class.tmx", [], [(32, 48, 32, 16)]),
        ("nested_class.tmj", [], [(32, 48, 32, 16)]),
        ("list_prop.tmx", [], [(32, 48, 32, 16)]),
        ("list_prop.tmj", [], [(32, 48, 32, 16)]),
        ("offset_scaled.tmx", [(32, 48, 32, 32)], []),
        ("fillmode.tmx", [(56, 48, 16, 16)], []),
        ("parallax.tmx", [], []),
        ("track_int.tmx", [(64, 48, 16, 32)], []),
        ("stacked.ldtk", [], []),
        ("grids.ldtk", [], []),
        ("bigtile.ldtk", [(48, 48, 32, 32)], []),
        ("array_enum.ldtk", [], [(48, 64, 16, 16)]),
    ],
)
def test_what_stands_on_a_whole_floor(name, solids, hazards):
    level = load(name)
    assert (rects(level, "solid"), rects(level, "hazard")) == ([FLOOR, *solids], hazards)
    assert level.tile_size == 16


def test_an_infinite_map_has_no_pit_of_padding():
    level = load("infinite18.tmx")
    assert (level.size[0], level) == (288, load("finite18.tmx"))
    assert solve(level, "smb", windows=False).verdict == "beatable"


def test_a_capsule_has_no_corners():
    def is_deadly(x, y):
        hazards = rects(load("capsule.tmx"), "hazard")
        return any(0 <= x - left <= w and 0 <= y - top <= h for left, top, w, h in hazards)

    assert all(is_deadly(*point) for point in [(33, 32), (95, 32), (64, 17), (64, 47)])
    assert not any(is_deadly(x, y) for x in (34, 94) for y in (18, 46))


def test_a_path_from_an_entity_between_rows():
    level = load("offgrid_path.ldtk", moving="Lift")
    assert [box.path for box in level.boxes if box.path] == [((64, 0),)]


def test_ldtks_simple_export_is_named():
    with pytest.raises(InputError, match="LDtk's super simple export"):
        load("data.json")


def test_blank_cells_keep_the_pit():
    level = load("blank_cells.csv")
    assert level == load("zero_cells.csv")
    assert Analysis(level).found.verdict == "no_route"


def test_a_header_and_an_index_are_no_tiles():
    level = load("pandas_idx.csv", solid=1)
    assert (level.size, level.ignored) == ((240, 160), ())
    assert rects(level, "solid") == [(0, 120, 80, 40), (160, 120, 80, 40)]


def test_lower_case_markers():
    level = load("lower.csv")
    assert (level.spawn, rects(level, "goal")) == ((20, 80), [(120, 40, 40, 40)])


def test_the_hint_for_a_bare_table_is_its_recipes_line():
    with pytest.raises(InputError) as refusal:
        load("section-markers.csv")
    line = re.search(r"or (.*) in a recipe", str(refusal.value))[1]
    assert tomllib.loads(line) == {"solid": [1]}


def test_a_top_row_of_blocks_is_terrain():
    assert rects(load("vglctop2.txt"), "solid") == [(0, 0, 360, 40), (0, 120, 400, 40)]


def test_a_spawn_under_a_ceiling(cli):
    shown = cli("show", "--level", FILES / "spawn-under-ceiling.toml", "--json")
    assert (shown.status, shown.json["spawn"]) == (0, [60, 100])
    assert "so it starts at (60, 100)" in shown.json["notes"][0]


def test_a_sections_own_markers():
    assert (
        game_notes(load("section-markers.toml", spawn=(60, 120), goal=(160, 120)), Tuning()) == []
    )
