import dataclasses
import subprocess
import sys

import numpy as np
import pygame
import pytest
from support.pictures import drawn, extent, scenes, with_boxes
from support.playing import JUMP, LEFT, NOTHING, RIGHT, RIGHT_JUMP, box, room

from platform_env.render import Viewer, colours
from platform_env.render.frames.camera import HEIGHT, WIDTH, centre, follow


def test_the_player_is_drawn_on_its_box():
    left, top, right, bottom = extent(drawn(scenes([])[0]), colours.BLUE)
    assert (left, top, right) == pytest.approx((380, 380, 420), abs=3)
    assert 428 <= bottom <= 440


@pytest.mark.parametrize(("action", "side"), [(LEFT, -1), (RIGHT, 1)])
def test_the_eyes_are_on_the_side_that_the_player_last_moved_to(action, side):
    scene = scenes([action, NOTHING])[-1]
    left, _, right, _ = extent(drawn(scene)[380:440], colours.WHITE)
    assert side * ((left + right) / 2 - centre(scene)[0]) > 2


def test_the_player_squashes_on_landing_and_recovers():
    jump = scenes([JUMP] + [NOTHING] * 70)
    landing = next(scene for scene in jump[1:] if scene.player.grounded)
    before, landed, after = (extent(drawn(s), colours.BLUE) for s in (jump[0], landing, jump[-1]))
    assert landed[1] > before[1] + 10
    assert landed[2] - landed[0] > before[2] - before[0] + 4
    assert after == before


def test_a_jump_leaves_a_trail_that_a_new_episode_clears():
    viewer, jump = Viewer("rgb_array"), scenes([RIGHT_JUMP] * 30)
    frames = [viewer.render(scene) for scene in jump]
    assert extent(frames[-1], colours.BLUE)[0] < jump[-1].player.x - 80
    assert np.array_equal(viewer.render(jump[-1]), frames[-1])
    assert np.array_equal(viewer.render(jump[0]), frames[0])


@pytest.mark.parametrize(
    ("kind", "motion", "colour"),
    [
        ("solid", {}, colours.GRASS),
        ("one_way", {}, colours.WOOD),
        ("hazard", {}, colours.RED),
        ("goal", {}, colours.GOLD),
        ("hazard", {"path": [[300, 0]], "speed": 60}, colours.PURPLE),
        ("solid", {"path": [[300, 0]], "speed": 60}, colours.STEEL),
        ("one_way", {"path": [[300, 0]], "speed": 60}, colours.WOOD),
    ],
)
def test_each_kind_of_box_is_drawn_where_it_is(kind, motion, colour):
    scene = scenes([NOTHING] * 60, with_boxes(box(kind, 236, 236, 40, 40, **motion)))[-1]
    left, top, right, bottom = extent(drawn(scene)[60:370], colour)
    x = 236 + motion.get("speed", 0)
    assert x <= left < x + 10 and x + 30 < right <= x + 40
    assert 236 <= top + 60 < bottom + 60 <= 276


def test_a_projectile_is_drawn_where_it_flies():
    level = with_boxes(launchers=[{"position": [100, 200], "velocity": [200, 0]}])
    left, top, right, bottom = extent(drawn(scenes([NOTHING] * 60, level)[-1]), colours.ORANGE)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((300, 200), abs=1)


def test_solids_that_touch_look_like_one():
    halves = with_boxes(*(box("solid", x, y, 80, 80) for x in (180, 260) for y in (180, 260)))
    whole = with_boxes(box("solid", 180, 180, 160, 160))
    assert np.array_equal(drawn(scenes([], halves)[0]), drawn(scenes([], whole)[0]))


def test_lives_the_outcome_and_the_overlay_show():
    scene = scenes([], with_boxes(lives=3))[0]
    hearts = [extent(drawn(dataclasses.replace(scene, lives=n)), colours.RED) for n in (1, 3)]
    assert hearts[1][2] - hearts[0][2] == 2 * 26
    assert extent(drawn(scene), colours.GREEN) is None
    assert extent(drawn(dataclasses.replace(scene, outcome="goal")), colours.GREEN)
    idle, running = (drawn(scenes([action])[-1], overlay=True) for action in (NOTHING, RIGHT))
    assert extent(idle, colours.GOLD) is None
    assert extent(running, colours.GOLD)


@pytest.mark.parametrize("seed", range(12))
def test_any_level_gives_frames_of_one_size_with_the_player_in_view(seed):
    chance = np.random.default_rng(seed)
    width, height = np.exp(chance.uniform(np.log(200), np.log(1e6), 2)).round().tolist()
    x, floor = width * chance.uniform(), max(round(height * chance.uniform()), 150)
    level = {
        "size": [width, height],
        "tile_size": float(chance.choice([1, 8, 16, 70, 1024])),
        "spawn": [x, floor],
        "ceiling": bool(seed % 2),
        "boxes": [
            box("solid", -1000, floor, 1e6, 0.1),
            box("solid", 1e6 - 1000, floor, 1000, 0.1),
            box("hazard", 0, floor + 5, 1e6, 1e6),
            box("goal", 0, floor + 3, 1e6, 1),
            box("hazard", 0, floor + 2, width - 9, 1, path=[[9, 0]]),
        ],
    }
    level["size"][1] = min(height + 10, 1e6)
    actions = np.repeat(chance.choice([RIGHT, RIGHT_JUMP, JUMP, LEFT], 8), 20).tolist()
    viewer, camera = Viewer("rgb_array", overlay=True), None
    for scene in scenes(actions, level, run_speed=40, jump_speed=30)[::16]:
        frame, camera = viewer.render(scene), follow(scene, camera)
        assert (frame.shape, frame.dtype) == ((HEIGHT, WIDTH, 3), np.uint8)
        assert pygame.Rect(0, 0, WIDTH, HEIGHT).collidepoint(camera.point(centre(scene)))


def test_text_shows_the_tiles_around_the_player():
    level = {"map": "...==.G\nS..^...\n#######"}
    text = Viewer("ansi").render(scenes([RIGHT] * 8, level)[-1])
    assert text.splitlines()[:3] == ["...==.G", ".@.^...", "#######"]
    assert "x 40.0" in text
    lines = Viewer("ansi").render(scenes([], room(size=[40_000, 1200]))[0]).splitlines()[:-1]
    assert (len(lines), len(lines[0]), "".join(lines).count("@")) == (24, 80, 1)


def test_drawing_survives_other_code_shutting_pygame_down():
    viewer, walk = Viewer("rgb_array"), scenes([RIGHT] * 30)
    viewer.render(walk[0])
    pygame.quit()
    assert np.array_equal(viewer.render(walk[-1]), drawn(walk[-1]))


def test_importing_prints_nothing():
    command = [sys.executable, "-c", "import platform_env.render"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == b""
