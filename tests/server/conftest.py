import logging

import pytest

from tests.server.table import Table


@pytest.fixture(autouse=True)
def _own_data(monkeypatch, tmp_path):
    monkeypatch.setenv("TACTICS_DATA", str(tmp_path / "data"))


@pytest.fixture
def serving(caplog):
    """Serves a referee on loopback. The host hides its own faults from pages, but not from us."""
    tables = []

    def serve(source, **options):
        tables.append(Table(source, **options))
        return tables[-1]

    yield serve
    for table in tables:
        table.close()
    assert [
        r.exc_text or r.message for r in caplog.get_records("call") if r.levelno >= logging.ERROR
    ] == []
