"""Sound effects, made from arithmetic."""

import numpy as np
import pygame

from platform_env.notes import LOGGER
from platform_env.sim.records import Array

SAMPLE_RATE = 22_050
# The pitch at the start and at the end in Hz, and the seconds between.
CHIRPS = {
    "jump": (260, 720, 0.13),
    "bounce": (160, 960, 0.2),
    "dash": (900, 300, 0.1),
    "key": (1320, 1760, 0.15),
    "checkpoint": (660, 990, 0.25),
    "goal": (520, 1560, 0.4),
    "loss": (330, 80, 0.3),
}
_LOUDNESS = 0.2 * 2**15


def chirp(first_hz: float, last_hz: float, seconds: float) -> Array:
    """16-bit samples of a sliding tone that fades out."""
    count = round(seconds * SAMPLE_RATE)
    phase = 2 * np.pi * np.cumsum(np.geomspace(first_hz, last_hz, count)) / SAMPLE_RATE
    samples: Array = _LOUDNESS * np.tanh(3 * np.sin(phase)) * np.linspace(1, 0, count)
    return samples.astype(np.int16)


class Speaker:
    """Silent when muted, or without an audio device."""

    def __init__(self, mute: bool) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        if mute:
            return
        try:
            pygame.mixer.init(SAMPLE_RATE, size=-16, channels=1, buffer=256, allowedchanges=0)
        except pygame.error:
            LOGGER.warning("There is no audio device, so no sound.")
            return
        for name, shape in CHIRPS.items():
            self._sounds[name] = pygame.mixer.Sound(buffer=chirp(*shape).tobytes())

    def play(self, name: str) -> None:
        if self._sounds:
            self._sounds[name].play()

    def close(self) -> None:
        if self._sounds:
            self._sounds.clear()
            pygame.mixer.quit()
