"""Drawing with pygame: frames, windows, videos, and still pictures of whole levels."""

import contextlib
import io

# pygame greets on stdout as it is imported, which would spoil a command's JSON.
with contextlib.redirect_stdout(io.StringIO()):
    import pygame  # noqa: F401

from platform_env.render.outputs.playback import LiveWindow, check_output, show_replays
from platform_env.render.outputs.viewer import Viewer
from platform_env.render.stills.overview import Overview

__all__ = ["LiveWindow", "Overview", "Viewer", "check_output", "show_replays"]
