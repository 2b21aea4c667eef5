"""The window, and its keyboard."""

from typing import ClassVar

import pygame
from pygame import Surface

from platform_env.render import colours
from platform_env.render.frames import sprites
from platform_env.render.frames.camera import FRAME_SIZE

_UNSEEN_DRIVERS = ("offscreen", "dummy")  # they accept a window and show nothing


def has_display() -> bool:
    was_started = pygame.display.get_init()
    try:
        pygame.display.init()
    except pygame.error:
        return False
    driver = pygame.display.get_driver()
    if not was_started:
        pygame.display.quit()
    return driver not in _UNSEEN_DRIVERS


class Window:
    """pygame has one window, so all of these share it, and the last to close takes it down."""

    _open: ClassVar[set["Window"]] = set()

    def __init__(self, title: str = "platform-env", size: tuple[int, int] = FRAME_SIZE) -> None:
        self._title, self._size = title, size
        self._open.add(self)
        self._screen()
        self.held: set[str] = set()  # the names of the keys that are down

    @property
    def is_open(self) -> bool:
        return self in self._open

    def show(self, frame: Surface) -> None:
        if not self.is_open:
            return
        screen = self._screen()
        place = frame.get_rect().fit(screen.get_rect())
        if screen.get_size() != frame.get_size():
            screen.fill(colours.INK)
            frame = pygame.transform.smoothscale(frame, place.size)
        screen.blit(frame, place)
        pygame.display.flip()

    def poll(self) -> list[str]:
        """The keys pressed since the last call. Escape and the close button close the window."""
        pressed = []
        for event in pygame.event.get() if self.is_open and self._screen() else ():
            if event.type == pygame.KEYDOWN:
                pressed.append(pygame.key.name(event.key))
                self.held.add(pressed[-1])
            elif event.type == pygame.KEYUP:
                self.held.discard(pygame.key.name(event.key))
            if event.type == pygame.QUIT or "escape" in pressed:
                for window in list(self._open):
                    window.close()
                break
        return pressed

    def close(self) -> None:
        if self.is_open:
            self._open.remove(self)
            if not self._open:
                pygame.display.quit()

    def _screen(self) -> Surface:
        """Opens the window, and again if other code has shut pygame down."""
        pygame.display.init()
        if screen := pygame.display.get_surface():
            return screen
        pygame.display.set_caption(self._title)
        pygame.display.set_icon(sprites.player((32, 32)))
        return pygame.display.set_mode(self._size, pygame.RESIZABLE)
