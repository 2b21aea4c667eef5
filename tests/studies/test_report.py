import csv
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.studies import LEAP, QUICK

from platform_env.agents import compare, sweep

NAME = "</script><script>alert(1)</script>"
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --dump-dom"
)
LISTENER = """<script>
const seen = { errors: [], clicked: [] };
addEventListener("error", (event) => seen.errors.push(event.message), true);
addEventListener("securitypolicyviolation", (event) => seen.errors.push(event.blockedURI));
</script>"""
CLICKER = """<script>
addEventListener("load", () => {
  for (const button of document.querySelectorAll("button.cell")) {
    button.click();
    if (!byId("controls").hidden) byId("play").click();
    seen.clicked.push({
      heading: byId("selected").textContent,
      pressed: button === document.querySelector("[aria-pressed=true]"),
      drawn: ["route", "arc", "death", "player"]
        .filter((kind) => byId("stage").querySelector("." + kind)),
    });
  }
  seen.requests = performance.getEntriesByType("resource").map((entry) => entry.name);
  document.body.textContent = JSON.stringify(seen);
});
</script>"""


def clicked_through(report):
    """What the page showed for each cell. It must raise no error and ask for nothing."""
    browser = shutil.which("chromium") or pytest.skip("needs chromium")
    page = Path("probed.html").absolute()
    text = report.read_text(encoding="utf-8").replace("<title>", LISTENER + "<title>", 1)
    page.write_text(text.replace("</body>", CLICKER + "</body>"), encoding="utf-8")
    command = [browser, *FLAGS.split(), f"--user-data-dir={page.parent / 'profile'}"]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    done = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=120)
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", done.stdout, re.S)[1]))
    assert seen["errors"] == seen["requests"] == []
    assert all(click["pressed"] for click in seen["clicked"])
    return seen["clicked"]


def test_a_click_on_the_heat_map_selects_a_cell():
    vary = {"gravity": [0, 0.5], "jump_speed": [11, 12]}
    clicks = clicked_through(sweep(vary, **QUICK | {"level": LEAP | {"name": NAME}}).report)
    assert clicks[3]["heading"] == f"{NAME}: gravity 0.5, jump_speed 12"
    drawn = [click["drawn"] for click in clicks]
    assert drawn == [[], [], ["arc", "player"], ["route", "arc", "death", "player"]]


def test_a_curve_shows_each_cell():
    clicks = clicked_through(sweep({"jump_speed": [11, 12]}, **QUICK).report)
    assert [click["heading"] for click in clicks] == ["leap: jump_speed 11", "leap: jump_speed 12"]


def test_a_comparison_shows_both_tunings_and_each_change():
    clicks = clicked_through(compare("classic", "short-hop", **QUICK).report)
    labels = ["classic", "short-hop", "classic with jump_speed 12 to 10"]
    assert [click["heading"] for click in clicks] == [f"leap: {label}" for label in labels]


def test_names_stay_text():
    levels = [LEAP | {"name": name} for name in (NAME, "=1+1")]
    report = sweep({"gravity": [0.5]}, **QUICK | {"level": levels}).report
    assert "<script>alert" not in report.read_text(encoding="utf-8")
    rows = csv.DictReader(report.with_name("cells.csv").read_text().splitlines())
    assert [row["level"] for row in rows] == [NAME, "'=1+1"]
