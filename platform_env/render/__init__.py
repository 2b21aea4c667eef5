"""Drawing with pygame: frames, windows, videos, and still pictures of whole levels."""

import contextlib
import io

# pygame greets on stdout as it is imported, which would spoil a command's JSON.
with contextlib.redirect_stdout(io.StringIO()):
    import pygame  # noqa: F401

from platform_env.render.overview import Overview
from platform_env.render.playback import LiveWindow, check_output, show_replays
from platform_env.render.viewer import Viewer

__all__ = ["LiveWindow", "Overview", "Viewer", "check_output", "show_replays"]
