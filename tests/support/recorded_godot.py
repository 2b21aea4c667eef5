"""Godot's answers to our jobs, as it once gave them, so that tests need no engine.

After a change to the jobs or to the GDScript that does them, record them again:
RECORD_WITH_GODOT=path/to/godot pytest -n 0 tests/calibration
"""

import hashlib
import json
import lzma
import os
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from platform_env import InputError
from platform_env.calibration.godot import engine

PROGRAM = os.environ.get("RECORD_WITH_GODOT")
really_started = engine.started


class Recorded:
    def __init__(self, answers, godot):
        self._answers, self._godot = answers, godot
        self.fps = answers.setdefault("fps", godot and godot.fps)

    def run(self, job):
        asked = job
        if job["kind"] == "route":  # the expert may find another plan, which would do as well
            asked = {**job, "route": max(len(held) for held, *_ in job["route"])}
        key = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:12]
        if self._godot and key not in self._answers:
            self._answers[key] = self._godot.run(job)
        assert key in self._answers, f"this {job['kind']} job was never recorded. {__doc__}"
        return json.loads(json.dumps(self._answers[key]))

    def failure(self, cause):
        return InputError(cause)


@contextmanager
def recorded_godot(file: Path, folder: Path):
    """Within it, any --godot answers from that file, for the projects in that folder."""
    stored = json.loads(lzma.decompress(file.read_bytes())) if file.exists() else {}
    projects = {} if PROGRAM else stored

    @contextmanager
    def started(program, project):
        answers = projects.setdefault(project.relative_to(folder.resolve()).as_posix(), {})
        with ExitStack() as stack:
            godot = PROGRAM and stack.enter_context(really_started(Path(PROGRAM), project))
            yield Recorded(answers, godot)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "started", started)
        yield
    if PROGRAM:
        file.write_bytes(lzma.compress(json.dumps(stored | projects).encode(), preset=9))
