"""The report of a check, in a browser."""

import re
from pathlib import Path

import pytest
from support.browser import chromium, feet, figures, is_in_view, is_on_screen, opened, rows
from support.checking import EASY, HARSH, QUICK, TOO_WIDE, pits

from platform_env import load_level
from platform_env.agents import check
from platform_env.agents.studies.check import Check
from platform_env.agents.studies.check.report import write_report
from platform_env.agents.studies.check.results import CheckedLevel
from platform_env.agents.studies.report.wording import percent
from platform_env.agents.studies.store import Store
from platform_env.expert.blame import IN_WORDS

MARKUP = "</script><img src=x onerror=alert(1)>"
EXAMPLE = Path(__file__).parents[3] / "examples" / "godot" / "levels" / "level_1.tscn"
# Each stretch of text that names a jump, with the link that it is in.
MENTIONS = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (texts.nextNode()) {
    const { data: text, parentElement: parent } = texts.currentNode;
    if (text.includes("jump from") && !parent.closest("script, noscript")) {
      found.push([text, parent.closest("a")?.getAttribute("href")]);
    }
  }
  return found;
}"""
RECTS = "all => all.map((each) => each.getBBox()).map((r) => [r.x, r.y, r.width, r.height])"
IS_FILLED = """figure => {
  const box = figure.querySelector(".changed").getBBox();
  const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
  return [...figure.querySelectorAll("path.solid")].some((ground) => ground.isPointInFill(middle));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    levels = [
        "missing.tmx",
        {"name": MARKUP, "map": pits(EASY)},
        {"name": "harsh", "map": pits(EASY, HARSH, marks="C")},
    ]
    return check(levels, target=0.9, out=tmp_path_factory.mktemp("check"), **QUICK)


@pytest.mark.parametrize("width", [375, 1280])
def test_it_opens_on_the_advice_drawn_before_and_after(browser, result, width):
    edit = result.levels[2].edits[0]
    with opened(browser, result.report, width) as page:
        first = page.locator(".edit").first
        assert edit.description in first.inner_text()
        before, after = (first.locator("figure").nth(index) for index in (0, 1))
        for figure in (before, after):
            whole, changed = figure.bounding_box(), figure.locator(".changed").bounding_box()
            assert whole["x"] < changed["x"] < whole["x"] + whole["width"] - changed["width"]
            assert whole["y"] < changed["y"] < whole["y"] + whole["height"] - changed["height"]
        assert [figure.evaluate(IS_FILLED) for figure in (before, after)] == [False, True]
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_table_has_every_level_and_section_and_leads_to_each(browser, result):
    with opened(browser, result.report) as page:
        names = [row[0].strip() for row in rows(page, ".levels")]
        sections = ["spawn to checkpoint 1", "checkpoint 1 to goal"]
        assert names == ["missing.tmx", MARKUP, "harsh", *sections]
        page.get_by_role("button", name=MARKUP).click()
        assert page.inner_text("#details .selected") == MARKUP
        assert page.locator(".edit").count() == 0
        page.keyboard.press("ArrowUp")
        assert result.levels[0].reason in page.inner_text("#details")


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """A long game, in which the last level's second pit was widened."""
    same = [{"name": f"easy {number}", "map": pits(EASY)} for number in range(30)]
    same.append({"name": "barred", "map": pits(EASY, TOO_WIDE, TOO_WIDE)})
    old, new = ([*same, {"name": "cave", "map": pits(EASY, pit)}] for pit in (EASY, HARSH))
    return check(new, against=old, out=tmp_path_factory.mktemp("against"), **QUICK)


def test_against_opens_on_what_changed_and_says_how_its_attempts_die(browser, edited):
    cave = edited.levels[-1]
    jump = cave.jumps[1]
    with opened(browser, edited.report) as page:
        assert page.inner_text("#answer") == cave.before.description
        assert page.inner_text(".selected") == "cave"  # though another is harder
        assert "The change is -" in page.inner_text(".difference")
        caption = page.inner_text(".caption")
        assert caption.startswith(f"The jump from {jump.place} has a window")
        assert jump.causes
        for cause, share in jump.causes.items():
            assert f"{percent(share)} {IN_WORDS[cause]}" in caption
        assert figures(page)["first try"] == percent(cave.first_try_rate)
        danger = cave.first_try_places[0]
        assert rows(page, ".dangers")[0] == [f"gap at {danger.place}", percent(danger.deaths)]


def test_each_mention_of_a_jump_is_a_link_to_it_by_its_one_name(browser, edited):
    with opened(browser, edited.report) as page:
        mentions = page.evaluate(MENTIONS)
        assert len(mentions) > len(edited.levels)
        for text, address in mentions:
            level, place = map(int, re.fullmatch(r"#level=(\d+)&place=(\d+)", address).groups())
            assert text.split(":")[0] == f"jump from {edited.levels[level].jumps[place].place}"
        first, second = edited.levels[-1].jumps
        page.get_by_label("Show it all").click()
        page.locator(".view .place:not(.shown) .take-off").click()
        assert first.place in page.inner_text(".caption")
        page.go_back()
        assert second.place in page.inner_text(".caption")


def test_a_fall_and_a_win_start_just_before_the_jump_and_can_be_slowed(browser, edited):
    jump = edited.levels[-1].jumps[1]
    with opened(browser, edited.report) as page:
        page.clock.install()
        page.clock.pause_at("2100-01-01")
        for film in ("a win", "a fall"):
            gone = []
            for speed in ("full speed", "¼ speed"):
                page.select_option(".speed", speed)
                page.select_option(".films", film)  # which plays it from its start
                x, y = feet(page)
                assert 2 * 40 < jump.x - x < 6 * 40
                assert is_in_view(page, x, y)
                page.clock.run_for(300)
                gone.append(feet(page)[0] - x)
            assert gone[0] == pytest.approx(4 * gone[1], rel=0.2)
            assert gone[1] > 0


def test_a_level_with_no_route_leads_to_the_first_thing_in_its_way(browser, edited):
    with opened(browser, edited.report) as page:
        page.locator(".levels").get_by_text("the ledge at column 22, row 7").click()
        assert page.inner_text(".selected") == "barred"
        assert is_in_view(page, 21 * 40, 6 * 40)
        assert not is_in_view(page, 34 * 40, 6 * 40)
        assert page.locator(".view .arc").count() == 1


@pytest.mark.parametrize("width", [375, 1280])
def test_the_table_hides_no_row_and_the_focus_stays_in_view(browser, edited, width):
    with opened(browser, edited.report, width, 667) as page:
        table = page.locator(".table:has(.levels)")
        assert table.evaluate(
            "t => [t.scrollHeight - t.clientHeight, t.scrollWidth - t.clientWidth]"
        ) == [0, 0]
        page.locator(".levels [aria-current=true]").focus()
        for key in [*["ArrowUp"] * 16, "Tab", "Enter", *["Tab"] * 9, "Enter"]:
            page.keyboard.press(key)
            assert is_on_screen(page.locator(":focus")), key
            assert width < 1280 or is_on_screen(page.locator(".view")), key


def with_floored_pit(width):
    """The pit is too deep to leave."""
    ground = ("#" * 4 + "." * width).ljust(15, "#")
    return {"map": "\n".join(["." * 15] * 3 + [".S" + "." * 12 + "G", *[ground] * 5, "#" * 15])}


def test_trapped_attempts_lead_to_the_jump_that_they_missed(browser, tmp_path):
    result = check(with_floored_pit(HARSH), out=tmp_path, **QUICK)
    (level,) = result.levels
    with opened(browser, result.report) as page:
        assert page.inner_text(".caption").startswith("The timeouts while trapped end")
        page.locator(".caption").get_by_text(level.jumps[0].place).click()
        assert f"traps {percent(level.causes['trapped'])} of the" in page.inner_text(".caption")


def test_a_small_level_opens_whole_with_no_jump_drawn_from_the_foot_of_its_pit(browser, tmp_path):
    result = check(with_floored_pit(7), out=tmp_path, **QUICK)
    with opened(browser, result.report) as page:
        assert is_in_view(page, 1, 10 * 40) and is_in_view(page, 599, 3 * 40)
        assert page.locator(".view .cross").count() == 1
        assert not page.locator(".arc").count()


def test_a_row_says_whether_its_route_won_in_the_game(browser, tmp_path):
    levels = [
        CheckedLevel(name=str(won), file=None, verdict="beatable", reason="", confirmed=won)
        for won in (True, False, None)
    ]
    settings = {"timing_error_ms": 36, "target": None, "episodes": 1}
    report = tmp_path / "report.html"
    result = Check(levels, None, summary=["-"], notes=[], settings=settings, report=report)
    write_report(Store(tmp_path, {}), "-", result, {})
    with opened(browser, report) as page:
        marks = [row[-1] for row in rows(page, ".levels")]
        assert marks == ["✓ The route wins in Godot.", "The route lost in Godot.", ""]


def test_places_in_godot_are_the_scenes_own(browser, tmp_path):
    result = check(EXAMPLE, out=tmp_path, **QUICK)
    left, top = load_level(EXAMPLE).ruler.origin
    assert left and top
    with opened(browser, result.report) as page:
        names = page.locator(".places a").all_inner_texts()
        for jump in result.levels[0].jumps:
            assert f"jump from ({jump.x - left:.0f}, {jump.y - top:.0f}) in the editor" in names
        tick = page.locator(".rulers .across").first
        assert float(tick.get_attribute("x")) == int(tick.text_content()) + left


@pytest.fixture(scope="module")
def doubted(tmp_path_factory):
    """Maps with an unknown tile aside, on the floor and across the way, and one with no tuning."""
    folder, sky = tmp_path_factory.mktemp("doubts"), ["0" * 10] * 3
    maps = {
        "aside": ["7" + "0" * 9, *sky],
        "floor": [*sky, "0077770000"],
        "across": ["0000700000"] * 4,
        "untuned": [*sky, "0" * 10],
    }
    jump = {"base": "classic", "jump_height": 110, "apex_frames": 24, "run_speed": 5.4}
    known = {"spawn": [20, 160], "goal": [380, 160], "solid": [1], "empty": [0]}
    own = {"across": {"tuning": jump, "ceiling": True}, "untuned": {}}
    levels = []
    for name, lines in maps.items():
        source = folder / f"{name}.csv"
        source.write_text("\n".join(",".join(line) for line in [*lines, "1" * 10]))
        keys = known | own.get(name, {"tuning": jump})
        levels.append({"name": name, "source": str(source), **keys})
    return check(levels, out=folder / "check", **QUICK)


def test_a_doubt_stands_beside_its_verdict_and_leads_to_its_place(browser, doubted):
    _, floor, across, _ = doubted.levels
    with opened(browser, doubted.report, 375, 667) as page:
        assert "The answer for floor and across rests on" in page.inner_text("#answer")
        rates = map(percent, (floor.success_rate, floor.doubts[0].success_rate))
        assert [row[1] for row in rows(page, ".levels")][1:3] == [" or ".join(rates), "unknown"]
        for level in (floor, across):
            (doubt,) = level.doubts
            page.locator(".levels").get_by_text(f"doubt at {doubt.place}").click()
            assert page.inner_text(".selected") == level.name
            assert f"{doubt.what} {doubt.effect}" in page.inner_text(".doubt")
            assert page.inner_text(".doubt code") == doubt.fix
            drawn = page.locator(".view .shown .doubted").evaluate_all(RECTS)
            assert drawn == list(map(list, doubt.rects))
            assert is_on_screen(page.locator(".view")) and is_in_view(page, doubt.x, doubt.y + 1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_level_that_cannot_be_played_yet_is_drawn_with_its_doubt(browser, doubted):
    with opened(browser, doubted.report) as page:
        page.locator(".levels").get_by_role("link", name="doubt", exact=True).click()
        assert page.inner_text(".doubt code") == doubted.levels[3].doubts[0].fix
        assert page.locator(".view .solid").is_visible()


def test_a_harmless_guess_is_folded_away_and_still_drawn(browser, doubted):
    with opened(browser, doubted.report) as page:
        page.get_by_role("button", name="aside").click()
        assert not page.locator("#details .caution").count()
        assert page.locator(".view .ignored").is_visible()
        note = page.get_by_text("Not simulated: tile 7 at")
        assert note.is_hidden()
        page.locator(".guesses summary").press("Enter")
        assert note.is_visible()
