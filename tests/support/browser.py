"""Reports in the system's Chromium."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, report, width=1280, height=800):
    """The page, which must raise no error and ask for nothing else."""
    page, faults = browser.new_page(viewport={"width": width, "height": height}), []
    address = report.absolute().as_uri()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(address) or faults.append(asked.url))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def view_box(page):
    """The left, top, right and bottom of what the picture shows, in the level's pixels."""
    x, y, width, height = map(float, page.get_attribute(".view[viewBox]", "viewBox").split())
    return x, y, x + width, y + height


def is_in_view(page, x, y):
    left, top, right, bottom = view_box(page)
    return left < x < right and top < y < bottom


def is_on_screen(locator):
    return locator.evaluate("""element => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      return top >= -1 && left >= -1 && bottom <= innerHeight + 1 && right <= innerWidth + 1;
    }""")


def feet(page):
    """Of the player in the picture."""
    player = page.locator(".view .player")
    x, y, width, height = (float(player.get_attribute(n)) for n in ("x", "y", "width", "height"))
    return x + width / 2, y + height


def rows(page, table):
    return page.locator(f"{table} tbody tr").evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    )


def figures(page):
    names, values = (page.locator(f".figures {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True))
