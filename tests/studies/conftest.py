import pytest
from support.studies import LEAP, toml_of


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def leap(tmp_path):
    """The flags for a quick study of LEAP."""
    (tmp_path / "leap.toml").write_text(toml_of(LEAP))
    return ["--level=leap.toml", "--agent=solver", "--episodes=200", "--workers=1"]
