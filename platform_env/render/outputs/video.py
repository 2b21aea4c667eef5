"""Writing frames to a GIF or an MP4 one at a time, so that length costs no memory."""

from collections.abc import Iterable
from contextlib import closing
from itertools import chain, product
from pathlib import Path

import numpy as np
import pygame
from PIL import GifImagePlugin, Image
from pygame import Surface

from platform_env.levels.model import Theme
from platform_env.render import colours
from platform_env.render.themes import LOOKS
from platform_env.sim.records import Array

GIF_RATE = 30  # frames per second; browsers slow down a GIF that asks for 60
_UNCHANGED = 255  # the transparent index


def write_gif(
    path: Path,
    frames: Iterable[Surface],
    themes: Iterable[Theme],
    more_colours: Iterable[colours.Colour] = (),
) -> None:
    """Each frame holds only the pixels that changed. Pillow's own `save` keeps them all."""
    size, frames = _with_size(frames)
    palette = _palette(size, themes, more_colours)
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(palette.copy(), info={"loop": 0})[0])
        shown = None
        for index, frame in enumerate(frames):
            image = Image.frombytes("RGB", size, pygame.image.tobytes(frame, "RGB"))
            pixels = np.asarray(image.quantize(palette=palette, dither=Image.Dither.NONE))
            patch, corner = (pixels, (0, 0)) if shown is None else _changes(shown, pixels)
            delay = 10 * (round(100 * (index + 1) / GIF_RATE) - round(100 * index / GIF_RATE))  # ms
            parts = GifImagePlugin.getdata(
                Image.fromarray(patch), corner, duration=delay, transparency=_UNCHANGED, disposal=1
            )
            file.writelines(parts)
            shown = pixels
        file.write(b";")


def write_mp4(path: Path, frames: Iterable[Surface], rate: int) -> None:
    import imageio_ffmpeg  # of the `video` extra

    size, frames = _with_size(frames)
    options = ["-preset", "veryfast", "-crf", "20"]
    writer = imageio_ffmpeg.write_frames(
        str(path.absolute()), size, fps=rate, quality=None, output_params=options
    )
    with closing(writer):
        writer.send(None)
        for frame in frames:
            writer.send(pygame.image.tobytes(frame, "RGB"))


def _with_size(frames: Iterable[Surface]) -> tuple[tuple[int, int], Iterable[Surface]]:
    first = next(frames := iter(frames))
    return first.get_size(), chain([first], frames)


def _palette(
    size: tuple[int, int], themes: Iterable[Theme], more: Iterable[colours.Colour]
) -> Image.Image:
    """Our colours, and the blends that smooth edges and ghosts make of them."""
    looks = [LOOKS[theme] for theme in dict.fromkeys(themes)]
    flat = [*colours.NAMED, *(shade for look in looks for shade in look.shades)]
    backgrounds = [
        colours.INK,
        colours.WHITE,
        *(c for look in looks for c in (look.sky, look.near)),
    ]
    blends = product(backgrounds, colours.NAMED, (1 / 3, 2 / 3))
    mixed = (colours.mix(colour, behind, share) for behind, colour, share in blends)
    shades = list(dict.fromkeys([*flat, *more, *mixed]))[:_UNCHANGED]
    palette = Image.new("P", size)
    channels = [channel for shade in shades for channel in shade]
    palette.putpalette(channels + [0] * (768 - len(channels)))
    return palette


def _changes(before: Array, after: Array) -> tuple[Array, tuple[int, int]]:
    changed = before != after
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    return np.where(changed, after, np.uint8(_UNCHANGED))[top:bottom, left:right], (left, top)
