"""A file as people save it gives the same level as a clean one."""

import re

import pytest

from platform_env.errors import InputError
from platform_env.levels import load_level

TEXT = "..........G\n....==.....\nS.....^....\n###########\n"
VGLC = "-----------\n----??-----\n-------E---\nXXXXX-XXXXX\n"
TOML = f'lives = 2\nmap = """\n{TEXT}"""\n'
CSV = "-1,-1,-1,-1,-1,3\n-1,-1,0,0,-1,-1\n2,-1,-1,1,-1,-1\n0,0,0,0,0,0\n"
CLEAN = {"text.txt": TEXT, "vglc.txt": VGLC, "level.toml": TOML, "table.csv": CSV}
CSV_KEYS = {"solid": 0, "hazard": 1, "spawn": 2, "goal": 3}

ANY_FILE = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "ragged rows": lambda text: re.sub(r"(?m)(\.+|-+|(,-1)+)$", "", text[12:]).join(
        [text[:12], ""]
    ),
    "blank lines around": lambda text: f"\n  \n{text}\n \n",
    "no final newline": str.rstrip,
}
TITLES = ["Level 1", "World 1-1\n", "# My first level", "Forêt, niveau 2\nby the lake"]
CSV_ONLY = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "  "),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "quoted cells": lambda text: re.sub(r"-?\d", r'"\g<0>"', text),
    "decimals": lambda text: re.sub(r"\d", r"\g<0>.0", text),
    "decimal commas": lambda text: re.sub(r"\d", r"\g<0>,0", text.replace(",", ";")),
    "numpy's savetxt": lambda text: re.sub(r"\d", r"\g<0>.000000000000000000e+00", text),
    "minus signs": lambda text: text.replace("-", "\N{MINUS SIGN}"),
    "full-width": lambda text: text.translate({ord(c): ord(c) + 0xFEE0 for c in "-0123456789"}),
    "blank cells": lambda text: text.replace("-1", ""),
    "blank rows around": lambda text: f",,,,,\n{text},,,,,\n",
    "a line after every row": lambda text: text.replace("\n", "\r\r\n"),
    "padded title": lambda text: "Level 1,,,,,\n,,,,,\n" + text,
    "title with commas over semicolons": lambda text: "a, big, cave\n" + text.replace(",", ";"),
    "Excel's sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
}


def load(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return load_level(path, **(CSV_KEYS if "table" in path.stem else {}))


def assert_same(tmp_path, name, text):
    assert text != CLEAN[name]
    assert load(tmp_path / name, text) == load(tmp_path / name, CLEAN[name])


@pytest.mark.parametrize("change", ANY_FILE)
@pytest.mark.parametrize("name", CLEAN)
def test_any_file(tmp_path, name, change):
    assert_same(tmp_path, name, ANY_FILE[change](CLEAN[name]))


@pytest.mark.parametrize("change", CSV_ONLY)
def test_csv(tmp_path, change):
    assert_same(tmp_path, "table.csv", CSV_ONLY[change](CSV))


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("name", ["text.txt", "vglc.txt", "table.csv"])
def test_a_title_is_passed_over_and_mentioned(tmp_path, name, title):
    assert_same(tmp_path, name, f"{title}\n{CLEAN[name]}")
    assert "read as a title" in load(tmp_path / name, f"{title}\n{CLEAN[name]}").guesses[0]


@pytest.mark.parametrize("name", CLEAN)
def test_an_upper_case_extension_in_a_folder_with_spaces_and_accents(tmp_path, name):
    stem, extension = name.split(".")
    odd = tmp_path / "mes créations" / f"{stem} n° 1.{extension.upper()}"
    assert load(odd, CLEAN[name]) == load(tmp_path / name, CLEAN[name])


def test_numbers_in_a_txt_file_are_a_table(tmp_path):
    assert load(tmp_path / "table.txt", CSV) == load(tmp_path / "table.csv", CSV)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```toml\nlives = 2\n```", "Remove the ``` lines"),
        ("lives = 2\nceiling =\xa0true", "no-break"),
        ("source = \u201ca.tmx\u201d", "curly quotes"),
        ('source = "maps\\one.tmx"', "Write a path with /"),
        ('source = "maps\\two.tmx"', "write a path with /"),
        ("time_limit_seconds = 2,5", "with a point"),
        ("ceiling = True", "lower case"),
    ],
)
def test_a_slip_in_typing_toml_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "a.toml", text)
