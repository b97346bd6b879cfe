import pytest

from tactics.ai import instinct


@pytest.fixture
def by_plan(monkeypatch):
    """`tactical` as it plays for a zone or in the dark, on a board that needs neither."""
    monkeypatch.setattr(instinct, "is_trained_for", lambda view, figure: False)
