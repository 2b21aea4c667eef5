import json
import re

import pytest
from support.browser import (
    chromium,
    feet,
    figures,
    is_in_view,
    is_on_screen,
    opened,
    rows,
    view_box,
)
from support.studies import LEAP, QUICK, WALK

from platform_env import load_level
from platform_env.agents import compare, sweep, tune
from platform_env.agents.studies.report.wording import percent
from platform_env.replay import Replay
from platform_env.sim.world.level_sets import DEFAULT_TUNING
from platform_env.tuning import Tuning

NAME = "</script><script>alert(1)</script>"
VARY = {"gravity": [0, 0.45, 0.5], "jump_speed": [10, 11.5, 12, 13]}
UNPLAYED = {"gravity": [0]}  # an invalid cell needs no search, and still shows its level
BOUNDS = """paths => paths.map((path) => path.getBBox())
    .map(({ x, y, width, height }) => [x, y, x + width, y + height])"""
SHOWN = ".places [aria-current=true]"
IN_FILL = "(path, points) => points.map((point) => path.isPointInFill(point))"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def two_levels(tmp_path_factory):
    levels = ["gaps", LEAP | {"name": NAME}]
    return sweep(VARY, **QUICK | {"level": levels}, out=tmp_path_factory.mktemp("sweep")).report


def cells_of(report):
    return json.loads(report.with_name("result.json").read_text())["cells"]


def check_against_result(page, report, level, ms):
    """The menus, the answer, the map, the tables, the picture and the film."""
    cells = [cell for cell in cells_of(report) if cell["level"] == level]
    rates = [
        next((rate for rate in cell["rates"] if rate["timing_error_ms"] == ms), None)
        for cell in cells
    ]
    assert page.input_value("[name=level]") == level
    assert page.input_value("[name=error]") == f"{ms} ms"
    answer = page.inner_text("#answer")
    assert answer.startswith(f"On {level} with gravity 0.5, at {ms} ms of timing error, it is imp")
    assert page.locator(".map .word").all_inner_texts() == [
        percent(rate["success_rate"]) if rate else cell["mark"] or "impossible"
        for cell, rate in zip(cells, rates, strict=True)
    ]
    lowest = min(rate["success_rate"] for rate in rates if rate)
    assert re.search(rf"The hardest .*?\({percent(lowest)}\), and", page.inner_text("#findings"))

    pressed = [each.get_attribute("aria-pressed") for each in page.locator(".cell").all()]
    cell, rate = cells[pressed.index("true")], rates[pressed.index("true")]
    assert page.inner_text(".selected").startswith(f"{level}: gravity")
    assert figures(page)[f"wins at {ms} ms"].startswith(percent(rate["success_rate"]) + " (")
    deaths = [jump["deaths_by_error"][str(ms)] for jump in cell["jumps"]]
    names = [f"jump from {jump['place']}" for jump in cell["jumps"]]
    assert {row[0]: row[2] for row in rows(page, ".losses") if row[0] in names} == {
        name: percent(share) for name, share in zip(names, deaths, strict=True) if share
    }

    killer = deaths.index(max(deaths))
    assert page.inner_text(SHOWN) == names[killer]
    assert is_in_view(page, cell["jumps"][killer]["x"], cell["jumps"][killer]["y"])
    drawn = page.locator(".view .death:not(.other)").all()
    assert {spot.get_attribute("data-jump") for spot in drawn} == {str(killer)}
    count = sum(int(spot.get_attribute("data-count")) for spot in drawn)
    assert count == round(max(deaths) * rate["episodes"])
    assert page.input_value(".films") == "a fall"


def test_everything_follows_both_menus_and_back(browser, two_levels):
    with opened(browser, two_levels) as page:
        check_against_result(page, two_levels, "gaps", 36)
        page.select_option("[name=error]", "61 ms")
        check_against_result(page, two_levels, "gaps", 61)
        page.select_option("[name=level]", index=1)
        page.locator(".cell").nth(10).click()
        check_against_result(page, two_levels, NAME, 61)
        page.goto("about:blank")
        page.go_back()
        check_against_result(page, two_levels, NAME, 61)
        assert page.inner_text(".selected").endswith("gravity 0.5, jump_speed 12")
        page.go_back()
        check_against_result(page, two_levels, "gaps", 61)
        page.go_back()
        check_against_result(page, two_levels, "gaps", 36)


def test_arrow_keys_move_between_cells(browser, two_levels):
    with opened(browser, two_levels) as page:
        page.locator(".cell").first.click()
        visited = []
        for key in ("Left", "Up", "Down", "Right", "Down", "Down", "Left"):
            page.keyboard.press(f"Arrow{key}")
            visited.append(re.findall(r"[\d.]+", page.inner_text(".selected")))
        assert [" ".join(values) for values in visited] == (
            ["0 10", "0 10", "0.45 10", "0.45 11.5", "0.5 11.5", "0.5 11.5", "0.5 10"]
        )


def test_the_picture_opens_on_the_miss_and_zooms(browser, two_levels):
    def width():
        left, _, right, _ = view_box(page)
        return right - left

    with opened(browser, two_levels) as page:
        page.click(".cell[title^='gravity 0.5, jump_speed 10:']")
        ledge = re.search(r"the ledge at column (\d+), row (\d+)", page.inner_text(".reason"))
        assert is_in_view(page, *(40 * (int(number) - 1) for number in ledge.groups()))
        assert not is_in_view(page, *load_level("gaps").spawn)
        before = width()
        page.get_by_label("Zoom in").click()
        assert width() < before
        page.get_by_label("Show it all").click()
        assert view_box(page)[2] == pytest.approx(load_level("gaps").size[0])
        ruler = page.locator(".rulers .down").first
        assert 2 * float(ruler.get_attribute("x")) == pytest.approx(view_box(page)[0])  # ends at 0


def test_the_picture_opens_on_what_was_left_out_too(browser, tmp_path):
    rows = ["." * 59 + "G", *["." * 50 + "#" * 10] * 8, "S" + "." * 49 + "#" * 10, "#" * 60]
    spring = {"what": "spring", "rect": [200, 280, 40, 40]}
    level = {"map": "\n".join(rows), "tile_size": 32, "ignored": [spring]}
    result = sweep({"jump_speed": [12]}, level=level, workers=1, out=tmp_path)
    with opened(browser, result.report) as page:
        assert is_in_view(page, 200, 280)
        assert is_in_view(page, 240, 320)


def test_a_film_plays_and_a_click_on_a_jump_shows_it(browser, two_levels):
    with opened(browser, two_levels) as page:
        first = cells_of(two_levels)[10]["jumps"][0]
        page.locator(".cell").nth(10).click()
        page.locator(".places").get_by_role("link", name=f"jump from {first['place']}").click()
        x, y = first["x"], first["y"]
        assert is_in_view(page, x, y)
        assert not is_in_view(page, 1800, 320)
        page.select_option(".films", "a win")
        places = {page.get_attribute(".view .player", "x")}
        while len(places) < 3:
            assert page.inner_text(".play") == "Pause"
            places.add(page.get_attribute(".view .player", "x"))
        page.locator("[type=range]").press("End")
        assert page.inner_text(".play") == "Play"
        assert is_in_view(page, 1800, 320)


def test_it_fits_a_phone_and_a_laptop_shows_the_map_beside_the_picture(browser):
    vary = {"gravity": "0.6:0.9:4", "jump_speed": "6:12:13"}
    report = sweep(vary, **QUICK | {"tuning": {"base": "classic", "run_speed": 6.5}}).report
    with opened(browser, report, 375, 667) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        for part in (".map", ".figures", ".controls", ".table:has(.losses)"):
            assert page.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")
        answer, menus = (page.locator(part).bounding_box()["y"] for part in ("#answer", "#menus"))
        assert answer < min(menus, 50)
        assert is_on_screen(page.locator(".map"))
    with opened(browser, report) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        for part in (".map", ".chart-key", ".picture"):
            box = page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= 800
        assert "fair: 50% to 94%" in page.inner_text(".chart-key")


def test_a_section_is_shown_without_the_rest_of_the_level(browser):
    section = load_level("gaps", spawn=[1060, 320], goal=[1340, 240])
    report = sweep({"jump_speed": [12, 13]}, **QUICK | {"level": section}).report
    with opened(browser, report) as page:
        assert len(re.findall("M", page.get_attribute(".view .solid", "d"))) == 2
        page.get_by_label("Show it all").click()
        assert not is_in_view(page, 500, 320)


@pytest.mark.parametrize("name", ["ferry", "dodge"])
def test_moving_things_are_drawn_where_the_simulation_has_them(browser, name):
    report = sweep(UNPLAYED, **QUICK | {"level": name}).report
    level = load_level(name)
    standing = Replay(level, Tuning(level.tuning or DEFAULT_TUNING), bytes(200))
    scene = standing.last_scene()
    with opened(browser, report) as page:
        assert not page.locator(".films").count()
        assert page.locator(".view .path").count() >= page.locator(".view .thing").count() > 0
        places = page.evaluate(
            """seconds => data.levels[0].boxes.filter((box) => box.motion).flatMap(({ motion }) =>
                motion.delays.map((delay) => placeAt(motion, seconds - delay))).filter(Boolean)""",
            scene.player.frame / scene.fps,
        )
    assert sorted(places) == [
        pytest.approx(list(t.rect[:2])) for t in sorted(scene.things, key=lambda t: t.rect)
    ]


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("springs", ["spring"]),
        ("ladders", ["ladder"]),
        ("keys", ["key", "door", "checkpoint"]),
        ("stomp", ["enemy"]),
    ],
)
def test_each_kind_of_thing_is_drawn_in_its_place_and_named_in_the_key(browser, name, kinds):
    report = sweep(UNPLAYED, **QUICK | {"level": name}).report
    with opened(browser, report) as page:
        for kind in kinds:
            assert kind in page.locator(".picture-key > *").all_inner_texts()
            drawn = page.locator(f".view path.{kind}").evaluate_all(BOUNDS)
            rects = [box.rect for box in load_level(name).boxes if box.kind == kind]
            assert rects
            for x, y, width, height in rects:
                middle_x, middle_y = x + width / 2, y + height / 2
                assert any(a <= middle_x <= c and b <= middle_y <= d for a, b, c, d in drawn)


def test_a_slope_is_filled_only_under_its_surface(browser):
    slopes = [box for box in load_level("hills").boxes if box.slope]
    assert {box.slope for box in slopes} == {"up", "down"}
    report = sweep(UNPLAYED, **QUICK | {"level": "hills"}).report
    with opened(browser, report) as page:
        for box in slopes:
            x, y, width, height = box.rect
            halfway_up = [{"x": x + share * width, "y": y + height / 2} for share in (0.45, 0.55)]
            filled = page.locator(f".view path.{box.kind}").evaluate(IN_FILL, halfway_up)
            assert filled == [box.slope == "down", box.slope == "up"]


def test_keys_and_doors_go_as_the_film_takes_them(browser):
    report = sweep({"run_speed": [5]}, level="keys", episodes=20, workers=1).report
    with opened(browser, report) as page:
        page.select_option(".films", "a win")
        for key, gone in (("End", 2), ("Home", 0)):
            page.locator("[type=range]").press(key)
            assert [page.locator(f".gone .{kind}").count() for kind in ("key", "door")] == [
                gone
            ] * 2


def test_what_is_left_out_is_drawn_and_named_on_a_beatable_level_too(browser):
    coins = [{"what": NAME, "rect": [x, 0, 20, 20]} for x in (80, 120)]
    result = sweep({"run_speed": [5]}, **QUICK | {"level": WALK | {"ignored": coins}})
    assert result.cells[0].success_rate == 1
    with opened(browser, result.report) as page:
        assert page.locator(".view .ignored").evaluate_all(BOUNDS) == [[80, 0, 140, 20]]
        assert page.locator(".ignored-names text").all_text_contents() == [NAME]


def test_a_film_shows_a_trap_going_and_the_hit_point_that_it_took(browser):
    trap = {"kind": "hazard", "rect": [45, 0, 80, 80], "period_seconds": 9, "active": [[0, 0.7]]}
    level = {"map": "." * 12 + "\nS..........G\n" + "#" * 12, "boxes": [trap]}
    tuning = {"base": "classic", "hit_points": 3, "invulnerable_frames": 60}
    result = sweep({"run_speed": [5]}, **QUICK | {"level": level, "agent": "runner"}, tuning=tuning)
    with opened(browser, result.report) as page:
        for key, hearts, away in (("Home", "♥♥♥", 0), ("End", "♥♥♡", 1)):
            page.locator("[type=range]").press(key)
            assert page.text_content(".view .health") == hearts
            assert page.locator(".view .away .hazard").count() == away
        assert "comes and goes" in page.inner_text(".picture-key")
        assert "path" not in page.inner_text(".picture-key")


def with_gems(*rects):
    """A walk past some gems, to a goal that needs them."""
    gems = [{"kind": "pickup", "rect": rect, "name": NAME} for rect in rects]
    goal = {"kind": "goal", "rect": [400, 280, 40, 40], "needs": NAME}
    floor = {"kind": "solid", "rect": [0, 320, 1200, 80]}
    return {"size": [1200, 400], "spawn": [20, 320], "boxes": [floor, goal, *gems]}


def test_a_goal_opens_as_the_film_takes_its_pickups(browser):
    level = with_gems([100, 290, 20, 20], [200, 290, 20, 20])
    with opened(browser, sweep({"run_speed": [5]}, **QUICK | {"level": level}).report) as page:
        for key, left, gone, shut in (("Home", f"{NAME}: 2 left", 0, 1), ("End", "", 2, 0)):
            page.locator("[type=range]").press(key)
            assert page.text_content(".to-collect") == left
            assert page.locator(".gone .pickup").count() == gone
            assert page.locator(".shut .goal").count() == shut


def test_the_picture_opens_on_a_pickup_that_is_out_of_reach(browser):
    level = with_gems([100, 290, 20, 20], [1100, 10, 20, 20])
    with opened(browser, sweep({"run_speed": [5]}, **QUICK | {"level": level}).report) as page:
        ring = page.locator(".view .unreached")
        assert [ring.get_attribute(name) for name in ("cx", "cy")] == ["1110", "20"]
        assert is_in_view(page, 1110, 20)


def test_a_third_key_has_a_menu_that_the_answer_follows(browser):
    vary = {"run_speed": [3, 5], "gravity": [0.5], "jump_speed": [12, 13]}
    with opened(browser, sweep(vary, **QUICK).report) as page:
        assert "it is impossible with run_speed 3," in page.inner_text("#answer")
        page.select_option("[name=key0]", "5")
        assert "with run_speed 5, gravity 0.5" in page.inner_text("#answer")
        assert page.inner_text(".selected").startswith("leap: run_speed 5")


def test_a_comparison_opens_on_the_jump_that_differs_at_the_chosen_error(browser):
    result = compare("classic", Tuning("classic", jump_speed=13), **QUICK | {"level": "gaps"})
    (contrast,) = result.levels
    with opened(browser, result.report) as page:
        for ms in (36, 100):
            page.select_option("[name=error]", f"{ms} ms")
            a, b = (percent(cell.rates[ms].success_rate) for cell in (contrast.a, contrast.b))
            assert f"{b} against {a} at {ms} ms" in page.inner_text("#answer")
            assert page.locator(".strip .word").all_inner_texts() == [a, b, b]
            named = re.search("The (jump from .*?) differs most", page.inner_text("#findings"))[1]
            assert page.inner_text(SHOWN) == named
        for column, name in enumerate(result.names, start=1):
            link = page.locator(f".pairs td:nth-child({column}) a").last
            link.click()
            assert page.inner_text(".selected") == f"gaps: {name}"
            assert page.inner_text(SHOWN) == link.inner_text()


def test_tune_plays_what_it_recommends_on_the_level_that_needed_it(browser):
    result = tune({"jump_speed": [12, 14]}, 0.8, **QUICK | {"level": [WALK, LEAP]})
    speed, (_, cell) = result.changes["jump_speed"], result.recommended
    assert result.current[0].success_rate >= 0.8 > result.current[1].success_rate
    with opened(browser, result.report) as page:
        assert page.inner_text("#answer").startswith(result.summary[0])
        for ms in (36, 61):
            page.select_option("[name=error]", f"{ms} ms")
            rate = percent(cell.rates[ms].success_rate)
            advice = f"Set jump_speed to {speed:g} (now 12). On leap, at {ms} ms, it gives {rate} ("
            assert page.inner_text("#answer").startswith(advice)
            assert page.inner_text(".selected") == f"leap: recommended, jump_speed {speed:g}"
            assert figures(page)[f"wins at {ms} ms"].startswith(rate)
            assert "a win" in page.locator(".films option").all_inner_texts()


def test_deaths_at_no_jump_and_timeouts_have_a_row_a_picture_and_a_film(browser):
    level = {"map": "##########\n..........\n^..S.....G\n##########", "time_limit_seconds": 3}
    result = sweep({"run_speed": [10]}, **QUICK | {"level": level, "agent": "random"})
    (cell,) = result.cells
    assert not cell.jumps
    with opened(browser, result.report) as page:
        shares = {row[0]: row[2] for row in rows(page, ".losses")}
        for name, outcome, film, mark in (
            ("deaths at no jump", "hazard", "a death", ".death"),
            ("timeouts", "timeout", "a timeout", ".stall"),
        ):
            assert shares[name] == percent(cell.outcomes[outcome] / 200)
            page.locator(".losses").get_by_text(name).click()
            assert page.input_value(".films") == film
            assert page.text_content(".view .shown text") == f"{name}: {shares[name]}"
            spots = page.locator(f".view {mark}:not(.other)").all()
            assert (
                sum(int(spot.get_attribute("data-count")) for spot in spots)
                == cell.outcomes[outcome]
            )
            assert is_in_view(page, *feet(page))


def test_a_path_that_comes_by_twice_is_matched_at_the_right_time(browser, two_levels):
    there_and_back = [[x, 0] for x in (0, 10, 20, 30, 21, 11, 1)]
    with opened(browser, two_levels) as page:
        arguments = [there_and_back, [[30, 0], [10, 0]]]
        assert page.evaluate("([path, points]) => passesOf(path, points)", arguments) == [3, 5]
        assert page.evaluate("path => lastPass(path, [10, 0], 5)", there_and_back) == 5
