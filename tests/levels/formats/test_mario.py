"""Text of the Mario AI Framework."""

import tomllib
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from levels.editors import ignored, painted, rects

from platform_env import InputError, Tuning, load_level
from platform_env.expert import Analysis
from platform_env.levels import notes
from platform_env.levels.listing import level_files
from platform_env.levels.model import SHOOTER
from platform_env.levels.recipe import recipe_text

SOLID, AIR = "X#SCULD?@Q!tT<>[]*Bb", "-|o"


def load(*rows, **keys):
    return load_level({"map": "\n".join(rows), "tile_size": 16}, **keys)


@pytest.mark.parametrize("seed", range(8))
def test_each_character_has_its_meaning(seed):
    rng = np.random.default_rng(seed)
    grid = rng.choice([*SOLID, "%", "%", *AIR * 8], (12, 30))
    grid[3, 2], grid[7, 25] = "M", "F"
    level = load(*map("".join, grid))
    np.testing.assert_array_equal(painted(level, "solid", 16), np.isin(grid, list(SOLID)))
    np.testing.assert_array_equal(painted(level, "one_way", 16), grid == "%")
    assert (level.spawn, rects(level, "goal")) == ((40, 64), [(400, 0, 16, 192)])


def test_without_m_and_f_a_level_runs_from_left_to_right():
    level = load("------", "------", "---#--", "XXXXXX")
    assert (level.spawn, rects(level, "goal")) == ((8, 48), [(88, 0, 8, 64)])


def test_the_last_m_and_f_count():
    level = load("M--F-F", "-M----", "XXXXXX")
    assert (level.spawn, rects(level, "goal")) == ((24, 32), [(80, 0, 16, 48)])
    assert "The map has 2 Ms, and the last one counts." in level.guesses


@pytest.mark.parametrize("character", "EgkrGKRyY")
def test_enemies_walk_unless_left_out_and_spiky_ones_cant_be_stomped(character):
    rows = (f"M#-{character}-#F", "XXXXXXX")
    assert ignored(load(*rows, enemies=False)) == [("enemy", (48, 0, 16, 16))]
    (enemy,) = (box for box in load(*rows).boxes if box.path)
    (usual,) = (box for box in load("S#.E.#G", "#######").boxes if box.path)
    assert enemy == usual._replace(kind="hazard" if character in "yY" else "enemy")


def test_an_enemy_in_the_air_falls():
    level = load("--g-k-r", "--%----", "M------", "XXXXXX-", enemies=False)
    assert ignored(level) == [("enemy", (32, 0, 16, 16)), ("enemy", (64, 32, 16, 16))]
    assert "which loses 1 in a pit" in " ".join(level.guesses)


@pytest.mark.parametrize(
    ("rows", "shooters"),
    [
        (("------", "M--B-F"), [(48, 16, 16, 16)]),
        (("---B--", "M--b-F"), [(48, 0, 16, 16)]),
        (("---B--", "---b--"), [(48, 0, 16, 16)]),
        (("---*--", "M--*-F"), [(48, 0, 16, 16)]),
        (("------", "M--b-F"), []),
        (("--TT--", "M-TT-F"), [(32, 0, 32, 16)]),
        (("---T--", "M--T-F"), []),
        (("--tt--", "M-TT-F"), []),
    ],
    ids=["lone", "cannon", "VGLC", "tower", "neck", "plant", "thin pipe", "plain pipe"],
)
def test_every_cannon_is_listed_and_only_pipes_with_plants(rows, shooters):
    assert ignored(load(*rows, "XXXXXX")) == [(SHOOTER, rect) for rect in shooters]


@pytest.mark.parametrize("row", ["---E--", "M--g-F"], ids=["VGLC", "framework"])
def test_the_tuning_is_smb_stomp_unless_another_is_given(cli, row):
    Path("a.txt").write_text(f"------\n------\n{row}\nXXXXXX")
    Path("a.toml").write_text(recipe_text("a.txt", "a.toml"))

    def shown(*flags):
        return Tuning(cli("show", "--json", "--level", *flags).json["tuning"])

    assert load_level("a.toml").assumed_enemies == load_level("a.txt").assumed_enemies != set()
    assert shown("a.txt") == shown("a.toml") == Tuning("smb-stomp")
    assert shown("a.txt", "--set", "run_speed=2") == Tuning("smb-stomp", run_speed=2)
    assert shown("a.txt", "--tuning", "ball") == Tuning("ball")
    assert load_level("a.txt", tuning={"gravity": 1}).tuning == Tuning(gravity=1)
    assert Analysis("a.txt").game.tuning == Tuning("smb-stomp")
    for version in ("v0", "v1"):
        env = gymnasium.make(f"PlatformEnv-{version}", level="a.txt")
        env.reset(seed=0)
        assert env.unwrapped.player.y == 120 - 15 * 40 / 16  # the height of that body


def test_assumed_enemies_that_alone_bar_the_route_make_it_unknown():
    def found(floor, **keys):
        rows = (
            "X" * len(floor),
            "X" * len(floor),
            "M----y".ljust(len(floor) - 1, "-") + "F",
            floor,
        )
        return Analysis(load(*rows, enemy={"what": "y", "speed": 0}, **keys)).found

    doubted = found("X" * 9)
    assert (doubted.verdict, doubted.left_out[0].recipe_line) == ("unknown", "enemies = false")
    assert "row 3" in doubted.reason and "If not: enemies = true" in doubted.reason
    assert found("X" * 9, enemies=False).verdict == "beatable"
    assert found("X" * 9, enemies=True).verdict == "no_route"
    assert found("X" * 9 + "-" * 20).verdict == "no_route"


def test_every_enemy_is_kept_up_to_the_stated_limits():
    def crowd(count):
        return load("M-" + "g-" * count + "F", "X" * (2 * count + 3))

    assert len(rects(Analysis(crowd(1024)).game.level, "enemy")) == 1024
    assert len(rects(Analysis(crowd(2000), "smb").game.level, "enemy")) == 2000
    with pytest.raises(InputError, match="1,025 enemies to stomp, over the limit of 1,024"):
        Analysis(crowd(1025))
    with pytest.raises(InputError, match="moving things, over the limit of 2,000"):
        crowd(2001)


def test_hidden_blocks_may_lead_on_and_cannons_and_plants_dont():
    rows = ("-1-2-----", "----TT-*B", "M---TT-*b", "XXXXXXXXX")
    level = load(*rows)
    assert {(item.what, item.may_lead_on) for item in level.ignored} == {
        ("tile 1", True),
        ("tile 2", True),
        (SHOOTER, False),
    }
    assert [rect for what, rect in ignored(level) if what == SHOOTER] == [
        (64, 16, 32, 16),
        (112, 16, 32, 16),
    ]
    settled = load(*rows, **tomllib.loads(notes.hint(level, level.ignored[0]).line))
    assert {item.what for item in settled.ignored} == {"tile 2", SHOOTER}
    assert (painted(settled, "solid", 16) >= painted(level, "solid", 16)).all()


def test_a_section_and_a_written_recipe(tmp_path):
    (tmp_path / "a.txt").write_text("-------\nM-#%-gF\nXXXXXXX")
    assert level_files(tmp_path) == [tmp_path / "a.txt"]
    (tmp_path / "a.toml").write_text(recipe_text(tmp_path / "a.txt", tmp_path / "a.toml"))
    assert load_level(tmp_path / "a.toml") == load_level(tmp_path / "a.txt")
    part = load_level(tmp_path / "a.txt", spawn=(60, 80), goal=(180, 80))
    assert (part.spawn, rects(part, "goal")) == ((60, 80), [(160, 40, 40, 40)])


def test_a_legend_that_covers_the_map_comes_first():
    level = load("S--G", "##XX", empty="-", solid="#X")
    assert (level.spawn, rects(level, "goal")) == ((8, 16), [(48, 0, 16, 16)])


@pytest.mark.parametrize("top", ["SSSQQ??BB-", "SSSQQ??BB", "tt@!U#LDC%", "ooo?Q"])
def test_a_top_row_of_blocks_is_no_title(top):
    level = load(top, "----------", "----------", "XXXXXXXXXX")
    assert painted(level, "solid", 16)[0].tolist() == [c in SOLID for c in top.ljust(10)]


@pytest.mark.parametrize("title", ["1-1", "Fort", "World 1-1", "Level 3"])
def test_a_title_is_no_row(title):
    rows = ("------------", "M----#-----F", "XXXXXXXXXXXX")
    assert load(title, *rows) == load(*rows)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (("M--z-F", "XXXXXX"), r"row 1, column 4: unknown character 'z'.*'%' one_way"),
        (("abcabc", "M----F", "XXXXXX"), "row 1, column 1: unknown character 'a'"),
        (("S---G", "XXXXX"), "may be Mario text, where S is a brick"),
        (("S---G", "#####"), "unknown character '-'"),
        (("S..-.G", "###X##"), "unknown character '-'"),
        (("--#", "---"), "unknown character '-'"),
        (("--g", "-|F"), "no floor to start on"),
    ],
)
def test_bad_maps(rows, message):
    with pytest.raises(InputError, match=message):
        load(*rows)
