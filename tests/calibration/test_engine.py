"""Starting and stopping Godot, with a script that stands in for it."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from platform_env import files
from platform_env.calibration.godot import engine
from platform_env.calibration.godot.copying import SCRIPTS, copy_project

GAME = Path(__file__).parent / "game"
STAND_IN = """#!{python}
import json, os, subprocess, sys, time
from pathlib import Path

def answer(result):
    folder = Path(sys.argv[-1])
    while True:
        if (folder / "job.json").exists():
            (folder / "job.json").unlink()
            (folder / "draft").write_text(json.dumps(result))
            (folder / "draft").replace(folder / "result.json")
        time.sleep(0.005)

if "--version" in sys.argv:
    print({version!r})
elif "--import" not in sys.argv:
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    project = Path(sys.argv[sys.argv.index("--path") + 1])
    (project / "player.gd").write_text("changed")
    home = os.environ["XDG_DATA_HOME"]
    seen = {{"ids": [os.getpid(), child.pid], "home": home, "words": sys.argv}}
    Path(__file__).with_name("seen.json").write_text(json.dumps(seen))
    print("\\x1b[31mSCRIPT ERROR: Parse Error\\x1b[0m\\n   at: res://player.gd:3", flush=True)
    {then}
"""


def stand_in(version="4.3.stable.official", then="pass"):
    program = Path("godot").absolute()
    program.write_text(STAND_IN.format(python=sys.executable, version=version, then=then))
    program.chmod(0o755)
    if sys.platform == "win32":  # which reads no shebang
        Path("godot.cmd").write_text(f'@"{sys.executable}" "{program}" %*\n')
        return Path("godot.cmd").absolute()
    return program


def has_ended(number):
    try:
        process = psutil.Process(number)
        return process.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([process], 2)[1]
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("3.5.3.stable.official", "this is Godot 3.5.3.stable.official. Measuring needs 4.2"),
        ("Usage: cat", "doesn't seem to be Godot. Godot's last lines:\n  Usage: cat"),
    ],
)
def test_another_program_is_named(cli, version, message):
    done = cli("measure", GAME, "--godot", stand_in(version))
    assert done.status == 2
    assert message in done.err


@pytest.mark.parametrize("command", ["measure", "check"])
def test_a_missing_program_is_named(cli, command):
    done = cli(command, GAME, "--godot", "nowhere/godot")
    assert done.status == 2
    assert f"there is no program at {Path('nowhere/godot')}" in done.err


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"project.godot": "config_version=4\n"}, "Godot 3 project"),
        ({"project.godot": "config_version=5\n", "Game.csproj": ""}, "has no .NET"),
        ({}, "in no Godot project"),
    ],
)
def test_a_project_that_it_cannot_run_is_named(cli, texts, message):
    for name, text in (texts | {"level.tscn": (GAME / "rooms/first.tscn").read_text()}).items():
        Path(name).write_text(text)
    done = cli("measure", "level.tscn", "--godot", stand_in())
    assert done.status == 2
    assert message in done.err


def test_a_player_in_csharp_needs_the_build_with_dotnet(cli):
    game = GAME.parents[1] / "levels/godot/faults/csharp-no-modifier"
    done = cli("check", game, "--godot", stand_in())
    assert done.status == 2
    assert "the game uses C#, and Godot 4.3.stable.official has no .NET" in done.err


def test_the_copy_loads_whatever_the_case_of_a_path_and_without_its_art(tmp_path):
    scene = 'uid="uid://a" path="res://{}"\npath="res://{}"\npreload("{}")\n"texture": {}\n'
    for name, text in {
        "project.godot": "",
        "level.tscn": scene.format("Tune.ogg", "hero.gd", "uid://a", 'ExtResource("9")'),
        "Hero.gd": 'load("res://art/%s.png")',
        "Tune.ogg": "version https://git-lfs.github.com/spec/v1",
        "Tune.ogg.import": 'uid="uid://a"',
    }.items():
        files.write_text(tmp_path / "game" / name, text)
    copy_project(tmp_path / "game", copy := tmp_path / "copy")
    blank = f"{SCRIPTS}/blank_sound.tres"
    mended = scene.format(blank, "Hero.gd", f"res://{blank}", "null")
    assert (copy / "level.tscn").read_text() == mended
    assert (copy / blank).is_file()
    assert (copy / "Hero.gd").read_text() == 'load("res://art/%s.png")'


def test_a_game_needs_the_flag_and_the_flag_needs_a_game(cli):
    assert "add --godot" in cli("measure", GAME).err
    assert "one Godot project" in cli("check", "steps", "--godot", stand_in()).err


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ("time.sleep(60)", "the game hangs for 3 s"),
        ("sys.exit()", "the game quits"),
        ("answer({'problem': 'no player is in it'})", "no player is in it"),
    ],
)
def test_a_failing_game_gets_its_cause_and_leaves_nothing(cli, monkeypatch, then, message):
    monkeypatch.setattr(engine, "JOB_SECONDS", 3 if "hangs" in message else 60)
    before = {path: path.read_bytes() for path in GAME.rglob("*.*")}
    done = cli("measure", GAME / "rides.tscn", "--godot", stand_in(then=then))
    assert done.status == 2
    assert f"res://rides.tscn: {message}" in done.err
    assert ", and a script fails" in done.err
    assert "\n  SCRIPT ERROR: Parse Error at: res://player.gd:3" in done.err
    seen = json.loads(Path("seen.json").read_text())
    assert "--headless" in seen["words"]
    assert all(map(has_ended, seen["ids"]))
    assert not Path(seen["home"]).exists()
    assert {path: path.read_bytes() for path in GAME.rglob("*.*")} == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_a_cancelled_command_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = stand_in(then="os.kill(os.getppid(), 15); time.sleep(60)")
    command = ["-m", "platform_env", "measure", GAME / "rides.tscn", "--godot", program]
    assert subprocess.run([sys.executable, *command], check=False).returncode == 128 + 15
    seen = json.loads(Path("seen.json").read_text())
    assert all(map(has_ended, seen["ids"]))
    assert not Path(seen["home"]).exists()
