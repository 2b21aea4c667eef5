import io

import numpy as np
import pytest
from PIL import Image
from support.playing import box

from platform_env import InputError, load_level
from platform_env.render import Overview, colours
from platform_env.render.stills import panels

MAGENTA = (255, 0, 255)


def pixels(overview):
    return np.array(Image.open(io.BytesIO(overview.png())).convert("RGB"), int)


def places(picture, colour):
    return np.argwhere(np.abs(picture - colour).max(axis=2) <= 3)[:, ::-1]


def empty(width, height, **keys):
    return load_level({"size": [width, height], "spawn": [0, height], **keys})


@pytest.mark.parametrize(
    "size", [(800, 480), (8000, 560), (600, 9000), (1e6, 40), (1e6, 1e6), (1, 1)]
)
def test_the_panels_cover_the_level_on_a_page_of_bounded_size(size):
    layout = panels.lay_out((0, 0, *size), 40, 0)
    for share in np.linspace(0.01, 0.7, 30):
        point = (size[0] * share, size[1] * share)
        holders = [
            p
            for p in layout
            if p.place.move(-p.place.x, -p.place.y).collidepoint(p.camera.point(point))
        ]
        assert len(holders) == 1
    assert max(layout[-1].place.bottomright) < 4000


def test_a_long_level_is_cut_to_keep_its_tiles_legible():
    layout = panels.lay_out((0, 0, 400 * 16, 14 * 16), 16, 0)
    assert len(layout) > 1
    assert layout[0].camera.scale * 16 >= 16


def test_a_dot_lies_where_the_axes_say():
    overview = Overview(empty(8000, 560))
    overview.add_dots([(6400, 200)], MAGENTA)
    picture = pixels(overview)
    panel = panels.lay_out((0, 0, 8000, 560), 40, 46)[-1]
    across, down = ({n: at for at, n in axis.items()} for axis in panels.ticks(panel, 40))
    expected = (panel.place.left + across["6400"], panel.place.top + down["200"])
    assert places(picture, MAGENTA).mean(axis=0) == pytest.approx(expected, abs=1)


def test_overlapping_rectangles_are_shaded_evenly():
    whole, parts = Overview(empty(800, 480)), Overview(empty(800, 480))
    whole.add_area([(100, 100, 300, 100)])
    parts.add_area([(100, 100, 200, 100), (200, 100, 200, 100)])
    assert np.array_equal(pixels(whole), pixels(parts))
    assert not np.array_equal(pixels(whole), pixels(Overview(empty(800, 480))))


def test_labels_at_one_place_do_not_cover_each_other():
    overview = Overview(empty(800, 480))
    overview.add_label((400, 200), "first", MAGENTA)
    alone = len(places(pixels(overview), MAGENTA))
    overview.add_label((400, 200), "second", colours.GREEN)
    picture = pixels(overview)
    assert len(places(picture, MAGENTA)) > 0.9 * alone
    assert len(places(picture, colours.GREEN)) > alone


def test_a_line_above_the_open_top_is_shown_whole():
    overview = Overview(empty(800, 480))
    overview.add_line([(400, 100), (400, -200)], MAGENTA, 4)
    assert np.ptp(places(pixels(overview), MAGENTA)[:, 1]) == pytest.approx(300 * 1.1, abs=3)


def test_paths_and_ignored_things_are_marked():
    plain = pixels(Overview(empty(800, 480)))
    ferry = box("solid", 100, 100, 80, 20, path=[[400, 0]])
    moving = pixels(Overview(empty(800, 480, boxes=[ferry])))
    assert np.ptp(places(moving[:500], colours.PURPLE)[:, 0]) > 400
    ladder = [{"what": "ladder", "rect": [200, 200, 40, 120]}]
    marked = pixels(Overview(empty(800, 480, ignored=ladder)))[:500]
    assert len(places(marked, colours.GREY)) > len(places(plain[:500], colours.GREY)) + 300


def test_only_a_png_is_saved(tmp_path):
    overview = Overview(empty(80, 80))
    overview.save(tmp_path / "new" / "a.PNG")
    assert (tmp_path / "new" / "a.PNG").read_bytes() == overview.png()
    with pytest.raises(InputError, match=r"\.png"):
        overview.save(tmp_path / "a.jpg")
