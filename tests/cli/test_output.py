"""Exit statuses, pipes, encodings and what reaches the terminal."""

import io
import json
import os
import subprocess
import sys
import unicodedata

import pytest
from support.training import PIT, QUICK_TOML

import platform_env.expert
from platform_env.cli import COMMANDS, main
from platform_env.levels.listing import find_levels
from platform_env.text import table

STUDY = "--agent runner --episodes 5 --workers 1"
LINES = [
    "show --out 図.png",
    "solve --out 図.png",
    "eval --agent generalist --episodes 2 --set jump_speed=20",
    "watch --agent runner --out 図.replay",
    "train --steps 1 --settings quick.toml",
    f"sweep --vary gravity=0.4,0.5 {STUDY}",
    f"compare classic heavy {STUDY}",
    f"tune --target 0 --vary gravity=0.4,0.5 {STUDY}",
]


def in_cp1252(monkeypatch, *arguments):
    """The status and all the output, as when Windows redirects it."""
    out, err = io.BytesIO(), io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(out, "cp1252", "strict"))
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(err, "cp1252", "backslashreplace"))
    with pytest.raises(SystemExit) as stop:
        main(list(arguments))
    sys.stdout.flush()
    sys.stderr.flush()
    return stop.value.code, (out.getvalue() + err.getvalue()).decode("cp1252")


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("line", LINES)
def test_any_name_is_printed_in_any_encoding_without_its_control_characters(
    line, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    name = "森 Ж\x1b]0;title\x07\x9b2J\r\nforged\x00\u202e"
    keys = "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in (PIT | {"name": name}).items()
    )
    (tmp_path / "level.toml").write_text(keys)
    (tmp_path / "quick.toml").write_text(QUICK_TOML)
    status, output = in_cp1252(monkeypatch, *line.split(), "--level", "level.toml")
    assert status == 0, output
    assert "\nforged" not in output
    assert {c for c in output if unicodedata.category(c) == "Cc"} <= set(os.linesep)
    for sheet in tmp_path.rglob("*.csv"):
        assert not set(sheet.read_text("utf-8-sig")) & set("\x1b\x07\x9b\x00")


@pytest.mark.parametrize(
    "line", ["new --out 森", "--help", *(f"{name} --help" for name in COMMANDS)]
)
def test_the_other_commands_and_all_help_print_in_any_encoding(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output = in_cp1252(monkeypatch, *line.split())
    assert (status, "platform-env" in output) == (0, True)


def test_a_real_process_prints_any_name_with_cp1252_set(tmp_path):
    (tmp_path / "森.txt").write_text("...\nS.G\n###")
    command = [sys.executable, "-m", "platform_env", "show", "--level", str(tmp_path / "森.txt")]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, rb"\u68ee" in done.stdout) == (0, True), done.stderr


@pytest.fixture
def latin_1_level(tmp_path):
    """A level in a file whose name isn't UTF-8, as an old archive unpacks it."""
    path = tmp_path / os.fsdecode(b"caf\xe9.csv" if sys.platform == "linux" else b"")
    if path == tmp_path:
        pytest.skip("only Linux allows such a name")
    path.write_text(".,.,.,.\n.,.,.,.\nS,.,.,G\n#,#,#,#\n")
    return path


@pytest.mark.parametrize("line", ["show --out a.png", "show --json", "solve --out a.replay"])
def test_a_file_name_need_not_be_utf_8(cli, latin_1_level, line):
    done = cli(*line.split(), "--level", latin_1_level, "--tuning", "classic")
    assert (done.status, "caf\N{REPLACEMENT CHARACTER}" in done.err) == (0, True)
    assert [level.name for level in find_levels(["."])] == ["caf\N{REPLACEMENT CHARACTER}"]


def test_no_recipe_is_written_that_could_not_name_its_source(cli, latin_1_level):
    refused = cli("show", "--level", latin_1_level, "--write-recipe", "a.toml")
    assert (refused.status, "Rename it" in refused.err) == (2, True)
    assert not latin_1_level.with_name("a.toml").exists()


def test_an_error_that_quotes_control_characters_leaves_them_out(cli):
    refused = cli("show", "--level", "a\x1b[2J.txt")
    assert (refused.status, "a[2J.txt" in refused.err) == (2, True)


@pytest.mark.parametrize("error", [ZeroDivisionError, EOFError, MemoryError])
def test_a_crash_has_a_status_that_is_no_answer(cli, monkeypatch, error):
    def crash(*_, **__):
        raise error

    monkeypatch.setattr(platform_env.expert, "solve", crash)
    crashed = cli("solve", "--level", "flat")
    assert (crashed.status, error.__name__ in crashed.err) == (70, True)


def test_ctrl_c_has_the_status_that_shells_give_it(cli, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(platform_env.expert, "solve", interrupt)
    stopped = cli("solve", "--level", "flat")
    assert (stopped.status, "Traceback" in stopped.err) == (130, False)


@pytest.mark.parametrize("line", ["show --level flat", "--help"])
def test_a_closed_pipe_ends_quietly(line):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "platform_env", *line.split()]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 141
    assert "rror" not in done.stderr


def test_a_table_lines_up_wide_characters():
    assert table([["level", "rate"], ["森の中", "5%"]]) == "level   rate\n森の中    5%"
