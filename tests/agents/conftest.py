import pytest

from platform_env.agents import training


@pytest.fixture(autouse=True)
def no_keepsakes(monkeypatch):
    """Drawing takes longer than these runs do. The tests of `demo` look at the pictures."""
    monkeypatch.setattr(training, "draw_curve", lambda *_: None)
    monkeypatch.setattr(training, "film_learning", lambda *_: None)
