"""What `play` does on each key and each frame."""

from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path

from platform_env.cli.options import GameFlags
from platform_env.cli.output import tell
from platform_env.cli.play.buttons import Buttons
from platform_env.cli.play.dials import DIAL_KEYS, dial_readings, turned
from platform_env.cli.play.reloading import GameFiles
from platform_env.cli.setup import one_game, report_game_notes
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.render import colours
from platform_env.render.frames import hud
from platform_env.render.frames.painter import Painter
from platform_env.render.outputs.pacing import Pacer
from platform_env.render.outputs.sound import Speaker
from platform_env.render.outputs.window import Window
from platform_env.replay import Replay
from platform_env.sim.actions import useful_actions
from platform_env.sim.batch import Batch, Snapshot
from platform_env.tuning import Tuning

HELP = (
    "R: restart    P: pause    N: next frame    Tab: overlay    H: these keys    Esc: quit\n"
    "1, 2: gravity    3, 4: jump    5, 6: run speed    T: save the tuning    V: save the replay"
)


class KeyboardGame:
    def __init__(self, game: GameFlags, out: Path | None = None, overlay: bool = False) -> None:
        self._game, self._out, self._files = game, out, GameFiles()
        self.overlay, self.paused, self.shows_help = overlay, False, True
        self.notice = ""
        self.error = ""  # from the files; it stays until they load
        self._has_saved_an_ending = False
        with self._files.watching():
            level, self._tuning_in_files = one_game(game)
        self._start(level, self._tuning_in_files)
        Replay(level, self.tuning, bytes(1)).last_scene()  # compiles before a window can freeze
        report_game_notes(level, self.tuning)

    def run(self, window: Window, speaker: Speaker) -> None:
        painter, pacer = Painter(), Pacer()
        try:
            while window.is_open:
                due = pacer.wait(self.scene.fps)
                for sound in self.update(window.poll(), window.held, due):
                    speaker.play(sound)
                caption = dial_readings(self.tuning)
                frame = painter.paint(self.scene, caption=caption, overlay=self.overlay)
                if words := self.message():
                    hud.draw_message(frame, words, colours.DARK_RED if self.error else colours.INK)
                window.show(frame)
        finally:
            if self._out and any(self._actions) and not self._has_saved_an_ending:
                self._save(self.replay(), self._out)

    def update(self, pressed: Sequence[str], held: Collection[str], frames: int) -> list[str]:
        """Obey the keys and play the frames that are due. Returns the sounds to make."""
        if self._files.have_changed():
            self._reload()
        for key in pressed:
            self.notice = ""
            self._obey(key)
        self._buttons.press(pressed)
        sounds = []
        for _ in range(pressed.count("n") if self.paused else frames):
            if not self.scene.outcome:
                sounds += self._step(self._buttons.action(held))
        return sounds

    def replay(self) -> Replay:
        return Replay(self.scene.level, self.tuning, bytes(self._actions))

    def message(self) -> str:
        state = "Paused. N plays one frame, and P goes on." if self.paused else ""
        if self.scene.outcome:
            back = "C goes back to the checkpoint, " * (self._snapshot is not None)
            state = f"{back}R plays again, and V saves the replay."
        lines = (self.error, self.notice, state, self.help if self.shows_help else "")
        return "\n".join(filter(None, lines))

    def _start(self, level: Level, tuning: Tuning) -> None:
        self._batch = Batch.of(level, tuning)  # first, since it may refuse them
        self.tuning, self.scene = tuning, self._batch.scene(0)
        self._actions, self.notice = bytearray(), ""
        self._buttons = Buttons(useful_actions(level, tuning))
        self._checkpoint = 0  # the last one touched
        self._snapshot: Snapshot | None = None  # of the first moment on the ground after that
        has_checkpoints = any(box.kind == "checkpoint" for box in level.boxes)
        self.help = self._buttons.help() + "    C: back to the checkpoint" * has_checkpoints
        self.help += f"\n{HELP}"

    def _go_back(self, snapshot: Snapshot) -> None:
        """Time goes back too, so that the replay still plays from the spawn."""
        self._batch.restore(snapshot)
        self.scene = self._batch.scene(0)
        del self._actions[self.scene.player.frame :]

    def _obey(self, key: str) -> None:
        match key:
            case "r":
                self._start(self.scene.level, self.tuning)
            case "c" if self._snapshot is not None:
                self._go_back(self._snapshot)
            case "p" | "n":
                self.paused = key == "n" or not self.paused
            case "tab":
                self.overlay = not self.overlay
            case "h":
                self.shows_help = not self.shows_help
            case "t":
                self._save(self.tuning, _unused_file("tuning", ".toml"))
            case "v":
                self._save(self.replay(), _unused_file("episode", ".replay"))
            case _ if key in DIAL_KEYS:
                try:
                    self._start(self.scene.level, turned(self.tuning, key, self._tuning_in_files))
                except InputError as error:
                    self.notice = str(error)

    def _step(self, action: int) -> list[str]:
        if action and not any(self._actions):
            self.shows_help = False
        self._actions.append(action)
        self._batch.step_alone(action, 1)
        before, self.scene = self.scene, self._batch.scene(0)
        scene, player = self.scene, self.scene.player
        if scene.outcome:
            tell(f"{scene.outcome} on frame {player.frame}, at x {player.x:g}, y {player.y:g}")
            if self._out and any(self._actions):
                self._has_saved_an_ending = self._save(self.replay(), self._out)
        if player.checkpoint != self._checkpoint and player.grounded and not scene.outcome:
            self._checkpoint, self._snapshot = player.checkpoint, self._batch.snapshot()
        happened = {
            "jump": player.jumped_frame > before.player.jumped_frame,
            "bounce": player.bounced_frame > before.player.bounced_frame + 1,
            "dash": player.dash_left > before.player.dash_left,
            "key": any(
                scene.level.boxes[each].kind in ("key", "pickup")
                for each in scene.removed - before.removed
            ),
            "checkpoint": player.checkpoint != before.player.checkpoint,
            "loss": scene.lives < before.lives,
            "goal": scene.outcome == "goal",
        }
        return [sound for sound in happened if happened[sound]]

    def _reload(self) -> None:
        try:
            with self._files.watching():
                level, tuning = one_game(self._game)
            # What the keys have changed outlasts a change to the level alone.
            self._start(level, self.tuning if tuning == self._tuning_in_files else tuning)
        except (InputError, OSError) as error:
            self.error = f"error: {error}\nStill playing the last version that loaded."
        else:
            self._tuning_in_files, self.error = tuning, ""
        tell(self.error or "Reloaded.")

    def _save(self, thing: Tuning | Replay, path: Path) -> bool:
        """A full disk or a locked folder doesn't end the game."""
        try:
            thing.save(path)
        except OSError as error:
            self.notice, saved = f"Couldn't save {path}: {error.strerror}.", False
        else:
            self.notice, saved = f"Saved {path}.", True
        tell(self.notice)
        return saved


def _unused_file(stem: str, suffix: str) -> Path:
    paths = (Path(f"{stem}-{number}{suffix}") for number in count(1))
    return next(path for path in paths if not path.exists())
