"""The docs' `platform-env` lines work as typed, on a small game with the files that they name."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main
from levels import editors
from support import controllers

from platform_env import Tuning
from platform_env.cli import make_app
from platform_env.render.outputs import playback, window

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
GAME = 'source = "levels/*.tmx"\ntuning = "classic"'
NAMED_FILE = re.compile(r"# (\S+\.toml)\n")  # a block that begins so is added to that file
COMMANDS = typer.main.get_command(make_app()).commands
TRAINING = ("train", "score", "demo")  # a block with one of these is only parsed
CHEAPER = {"--episodes": "20", "--workers": "1"}


def commands_in(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(s, comments=True)[1:] for s in lines if s.startswith("platform-env ")]


def blocks_of(page):
    return [block for _, block in BLOCK.findall(page.read_text("utf-8"))]


def cheaper(words):
    """With fewer episodes, only the ends of each range, and one gap in place of `gaps`."""
    words = ["gap.txt" if word == "gaps" else word for word in words]
    flags = {flag for option in COMMANDS[words[0]].params for flag in option.opts}
    flags -= {*words, "--episodes"} if words[0] == "watch" else {*words}  # it plays only one
    more = [f"{flag}={value}" for flag, value in CHEAPER.items() if flag in flags]
    return [re.sub(r"(=[\d.]+:[\d.]+):\d+$", r"\1:2", word) for word in words] + more


@pytest.fixture
def game(cli):
    """`cli` has moved to an empty folder."""
    shutil.copytree(ROOT / "examples/godot", "examples/godot")
    shutil.copytree(ROOT / "examples/godot", "my-godot-game")
    ground = editors.tile_layer("Ground", [[0] * 8] * 3 + [[1, 1, 1, 0, 1, 1, 1, 1]])
    spawn, goal = editors.item(40, 120, name="spawn"), editors.item(280, 80, 40, 40, name="goal")
    size = {"tilewidth": 40, "tileheight": 40, "tilesets": [editors.tileset(side=40)]}
    cave = editors.tiled_map(ground, editors.object_layer("Things", spawn, goal), **size)
    for name in ("world.tmx", "levels/cave.tmx", "levels/mine.tmx", "old/levels/cave.tmx"):
        editors.save(Path(name), cave)
    Path("old/game.toml").write_text(GAME)
    Path("gap.txt").write_text("......\n" * 4 + "S....G\n##..##\n")
    Path("lvl-1.txt").write_text("------------\n" * 5 + "--------E---\nXXXX--XXXXXX\n")
    Path("recording.csv").write_text(controllers.table())
    for name in ("jump.toml", "released.toml"):
        Tuning("classic").save(name)


@pytest.fixture
def screen(monkeypatch):
    """A window in which Right is held for a few frames, and which is then closed."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    for module in (window, playback):
        monkeypatch.setattr(module, "has_display", lambda: True)

    def poll(self):
        if self.held:
            self.close()
        self.held.add("right")
        return ["right"]

    monkeypatch.setattr(window.Window, "poll", poll)


@pytest.mark.usefixtures("game", "screen")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if any(map(commands_in, blocks_of(p)))], ids=lambda page: page.name
)
def test_the_commands_of_a_page_run_in_turn(page, cli):
    blocks = blocks_of(page)
    if not any(map(NAMED_FILE.match, blocks)):
        Path("game.toml").write_text(GAME)
    if "--write-recipe world.toml" not in "".join(blocks):
        Path("world.toml").write_text('source = "world.tmx"')
    for block in blocks:
        if named := NAMED_FILE.match(block):
            with Path(named[1]).open("a") as file:
                file.write(block)
        commands = commands_in(block)
        for words in commands:
            if "--godot" in words or any(other[0] in TRAINING for other in commands):
                COMMANDS[words[0]].make_context(words[0], words[1:])
                continue
            done = cli(*cheaper(words))
            may_say_no = words[0] == "solve" or any(word.startswith("--fail-") for word in words)
            assert done.status in {0, int(may_say_no)}, f"{shlex.join(words)}\n{done.err}"
