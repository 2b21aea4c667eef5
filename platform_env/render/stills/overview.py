"""A still picture of a whole level, to draw routes and findings on."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import Surface

from platform_env import files
from platform_env.levels import Level
from platform_env.levels.model import Point, Rect
from platform_env.levels.spawning import free_spawn
from platform_env.render import colours
from platform_env.render.colours import Colour
from platform_env.render.frames import sprites
from platform_env.render.frames.camera import Camera
from platform_env.render.frames.items import ItemPainter
from platform_env.render.frames.terrain import TerrainPainter, stops
from platform_env.render.lettering import plaque, text
from platform_env.render.stills import panels
from platform_env.render.stills.motions import flight_paths, starting_rect
from platform_env.sim.scene import MovingBox

_TITLE_HEIGHT, _NOTE_GAP, _NARROWEST_PAGE = 46, 6, 720  # px
_MOST_NAMES = 400  # of ignored things; more would hide the level
_LONGEST_NAME = 28  # characters
_ZOOM = 2  # marks are drawn this much larger and shrunk, which smooths them


class _Mark(NamedTuple):
    points: list[Point]
    colour: Colour
    size: float  # px of the picture


class _Label(NamedTuple):
    point: Point
    words: str
    colour: Colour


class Overview:
    """Places are in the level's pixels; widths and radii are in the picture's.

    Colours are (red, green, blue), as in `render.colours`. `body` sizes the player at the spawn.
    """

    def __init__(self, level: Level, title: str | None = None, body: Point | None = None) -> None:
        self.level, self.title = level, level.name if title is None else title
        self._body = body or (0.75 * level.tile_size, level.tile_size)
        self._areas: list[tuple[list[Rect], Colour, float]] = []
        self._lines: list[_Mark] = []
        self._dots: list[_Mark] = []
        self._labels: list[_Label] = []
        self._notes: list[tuple[str, Colour | None]] = []
        self._timed = [starting_rect(box) for box in level.boxes if box.active]
        self._add_paths()
        self._name_keys()

    def add_line(
        self, points: Iterable[Point], colour: Colour = colours.BLUE, width: float = 2
    ) -> None:
        self._lines.append(_Mark([(x, y) for x, y in points], colour, width))

    def add_dots(
        self, points: Iterable[Point], colour: Colour = colours.BLUE, radius: float = 4
    ) -> None:
        self._dots.append(_Mark([(x, y) for x, y in points], colour, radius))

    def add_area(
        self, rects: Iterable[Rect], colour: Colour = colours.GREEN, opacity: float = 0.35
    ) -> None:
        """Shade the union of some rectangles, evenly where they overlap."""
        self._areas.append((list(rects), colour, opacity))

    def add_label(self, point: Point, words: str, colour: Colour = colours.INK) -> None:
        """Write just above a point, or as near as other labels allow."""
        self._labels.append(_Label(point, words, colour))

    def add_note(self, words: str, colour: Colour | None = None) -> None:
        """A line under the picture. With a colour, it is that colour's legend."""
        self._notes.append((words, colour))

    def png(self) -> bytes:
        file = io.BytesIO()
        pygame.image.save(self._page(), file, "overview.png")
        return file.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        files.check_destination(Path(path), (".png",))
        with files.replacing(Path(path)) as draft:
            draft.write_bytes(self.png())

    def _add_paths(self) -> None:
        for box in self.level.boxes:
            if box.path or box.track:
                self.add_line(stops(box), colours.PURPLE, 1.5)
                self.add_dots(stops(box) if box.path else stops(box)[:1], colours.PURPLE, 3)
        for path in flight_paths(self.level):
            self.add_line(path, colours.PURPLE, 1)
        if self._lines:
            self.add_note("paths of moving things", colours.PURPLE)
        if self._timed:
            self.add_note("pale boxes come and go")
        if self.level.ignored:
            self.add_note("ignored or approximated", colours.GREY)

    def _name_keys(self) -> None:
        """Where there are several, so that colour isn't all that pairs a key with its door."""
        if len(self.level.key_names) > 1:
            for box in [box for box in self.level.boxes if box.name and box.kind != "pickup"][
                :_MOST_NAMES
            ]:
                x, y, width, _ = box.rect
                self.add_label((x + width / 2, y), _shortened(box.name), colours.BEYOND)

    def _page(self) -> Surface:
        level, (width, height) = self.level, self.level.size
        # Jumps may rise above the level's open top.
        highest = min((y for line in self._lines for _, y in line.points), default=0)
        headroom = min(level.tile_size - highest, height) if highest < 0 else 0
        bounds = (0, -headroom, width, height + headroom)
        layout = panels.lay_out(bounds, level.tile_size, _TITLE_HEIGHT)
        page_width = max(layout[-1].place.right + 30, _NARROWEST_PAGE)
        room = page_width - panels.LEFT_MARGIN - 50
        notes = [(text(words, 21, colours.INK, room), colour) for words, colour in self._notes]
        y = layout[-1].place.bottom + panels.GAP
        page = Surface(
            (page_width, y + sum(note.get_height() + _NOTE_GAP for note, _ in notes) + 8)
        )
        page.fill(colours.WHITE)
        page.blit(text(self.title, 28, colours.INK), (panels.LEFT_MARGIN, 14))
        terrain = TerrainPainter(level, layout[0].camera.scale)
        items = ItemPainter(level, terrain.tile)
        for panel in layout:
            page.blit(self._picture(panel, terrain, items), panel.place)
            panels.draw_axes(page, panel, level.tile_size)
        for note, colour in notes:
            if colour:
                pygame.draw.rect(page, colour, (panels.LEFT_MARGIN, y + 2, 18, 11), border_radius=3)
            page.blit(note, (panels.LEFT_MARGIN + 26 * bool(colour), y))
            y += note.get_height() + _NOTE_GAP
        return page

    def _picture(self, panel: panels.Panel, terrain: TerrainPainter, items: ItemPainter) -> Surface:
        level, camera = self.level, panel.camera
        picture = Surface(panel.place.size)
        picture.fill(colours.mix(colours.SKY, colours.WHITE, 0.4))
        across, down = panels.ticks(panel, level.tile_size)
        for x in across:
            picture.fill(colours.FAR_HILL, (x, 0, 1, panel.place.height))
        for y in down:
            picture.fill(colours.FAR_HILL, (0, y, panel.place.width, 1))
        terrain.draw(picture, camera)
        items.draw(picture, camera, level.spawn[0])
        for rects, colour, opacity in self._areas:
            _shade(picture, camera, rects, colour, opacity)
        _shade(picture, camera, [thing.rect for thing in level.ignored], colours.GREY, 0.3)
        for ignored in level.ignored:
            outline = camera.rect(ignored.rect).clip(picture.get_rect().inflate(4, 4))
            pygame.draw.rect(picture, colours.BEYOND, outline, 1)
        for index in level.moving_boxes:
            box = level.boxes[index]
            thing = MovingBox(box.kind, starting_rect(box), is_projectile=False, box=index)
            items.draw_thing(picture, camera, thing, level.spawn[0])
        _shade(picture, camera, self._timed, colours.WHITE, 0.45)
        picture = self._with_marks(picture, camera)
        size = (min(max(round(side * camera.scale), 6), 400) for side in self._body)
        player = sprites.player((next(size), next(size)))
        feet = free_spawn(level, self._body) or level.spawn
        picture.blit(player, player.get_rect(midbottom=camera.point(feet)))
        self._write_labels(picture, camera)
        return picture

    def _with_marks(self, picture: Surface, camera: Camera) -> Surface:
        width, height = picture.get_size()
        large = pygame.transform.scale(picture, (width * _ZOOM, height * _ZOOM))
        close = Camera(camera.scale * _ZOOM, camera.left * _ZOOM, camera.top * _ZOOM)
        for points, colour, size in self._lines:
            if len(points) > 1:
                places = [close.point(point) for point in points]
                pygame.draw.lines(large, colour, False, places, max(round(size * _ZOOM), 1))
        for points, colour, size in self._dots:
            for place in map(close.point, points):
                pygame.draw.circle(large, colours.WHITE, place, (size + 1) * _ZOOM)
                pygame.draw.circle(large, colour, place, size * _ZOOM)
        return pygame.transform.smoothscale(large, (width, height))

    def _write_labels(self, picture: Surface, camera: Camera) -> None:
        frame, taken = picture.get_rect(), list[pygame.Rect]()
        named: dict[str, list[pygame.Rect]] = {}

        def write(label: _Label, rises: Iterable[int]) -> pygame.Rect | None:
            x, y = camera.point(label.point)
            if not frame.inflate(2, 2).collidepoint(x, y):
                return None
            plate = plaque(label.words, 17, label.colour)
            home = plate.get_rect(midbottom=(x, y - 6))
            places = [home.move(0, -rise * (home.height + 1)).clamp(frame) for rise in rises]
            place = next((place for place in places if place.collidelist(taken) < 0), places[0])
            pygame.draw.line(picture, label.colour, (x, y), place.center)
            taken.append(picture.blit(plate, place))
            return place

        for label in self._labels:
            write(label, (0, 1, 2, -2, 3, -3, 4))
        for what, (x, y, width, _) in self.level.ignored:
            # One name serves the things of its kind that are close by.
            point, near = (x + width / 2, max(y, 0)), named.setdefault(what, [])
            is_named = pygame.Rect(camera.point(point), (1, 1)).collidelist(near) >= 0
            if len(taken) >= _MOST_NAMES or is_named:
                continue
            if place := write(_Label(point, _shortened(what), colours.GREY), (0, 1, 2, -2)):
                near.append(place.inflate(120, 90))


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _shade(
    picture: Surface, camera: Camera, rects: Iterable[Rect], colour: Colour, opacity: float
) -> None:
    veil = Surface(picture.get_size(), pygame.SRCALPHA)
    for x, y, width, height in rects:
        (left, top), (right, bottom) = camera.point((x, y)), camera.point((x + width, y + height))
        area = pygame.Rect(left, top, max(right - left, 1), max(bottom - top, 1))
        veil.fill((*colour, round(255 * opacity)), area.clip(veil.get_rect()))
    picture.blit(veil, (0, 0))
