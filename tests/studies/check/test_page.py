"""The report of a check, in a browser."""

import pytest
from support.browser import chromium, opened, rows
from support.checking import EASY, HARSH, QUICK, pits

from platform_env.agents import check

MARKUP = "</script><img src=x onerror=alert(1)>"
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
