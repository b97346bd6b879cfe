import logging
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browser import FLAGS, aside
from tests.web.evening import Evening
from tests.web.table import Table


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


@pytest.fixture(scope="module")
def browser():
    if (path := shutil.which("chromium")) is None:
        stop = pytest.fail if os.environ.get("TACTICS_NEEDS_BROWSER") else pytest.skip
        stop("The browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def evening(browser, caplog):
    yield (evening := Evening(browser))
    errors = [error for visitor in evening.visitors for error in visitor.errors]
    for visitor in evening.visitors:
        visitor.context.close()
    aside(evening.table.close)
    assert [error for error in errors if not (evening.cut_off and "Failed to load" in error)] == []
    assert [record.exc_text for record in caplog.get_records("call") if record.exc_text] == []
    for visitor in evening.visitors:
        assert {url.split("/")[2] for url in visitor.requests} == {visitor.origin}
