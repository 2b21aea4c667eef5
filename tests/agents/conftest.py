import pytest

from platform_env.agents.training import trainer


@pytest.fixture(autouse=True)
def no_keepsakes(monkeypatch):
    """Drawing takes longer than these runs do. The tests of `demo` look at the pictures."""
    monkeypatch.setattr(trainer, "draw_curve", lambda *_: None)
    monkeypatch.setattr(trainer, "film_learning", lambda *_: None)
