"""The Python in the README and the docs runs, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from platform_env import files
from platform_env.tuning.keys import KEYS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SLOW = "<!-- takes minutes -->\n"
EXAMPLE = re.compile(rf"(?<!{SLOW})^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def name(page):
    return page.name


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(example, str(page), "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{file}#{anchor}"


def test_every_tuning_key_and_preset_has_its_row():
    text = (ROOT / "docs/tunings.md").read_text("utf-8")
    assert [name for name in (*KEYS, *files.bundled("tuning")) if f"`{name}`" not in text] == []
