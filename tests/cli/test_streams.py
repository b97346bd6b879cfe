"""Output on the code pages that Windows gives a redirected command."""

import json
import os
import subprocess
import sys

import pytest

from tests.places import ROOT

pytestmark = pytest.mark.parametrize("page", ["cp1252", "cp437", "cp850", "ascii"])


@pytest.fixture
def odds(tmp_path, page):
    path = tmp_path / "names.toml"
    names = '[figures.S]\nname = "花子"\n[figures.B]\nname = "„Őry“ 2×…"'
    path.write_text(f'[map]\ngrid = "S..B...C"\n{names}', encoding="utf-8")

    def ran(*arguments):
        command = [sys.executable, "-m", "tactics", "odds", path, "S", *arguments]
        env = os.environ | {"PYTHONIOENCODING": page}
        done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, check=False)
        return (done.stdout + done.stderr).decode(page)

    return ran


def test_signs_and_names_stay_legible(odds, page):
    said = odds("C")
    assert "-4  Total" in said
    assert "HuaZi" in said
    assert {"cp1252": "„Ory“ 2×…", "cp850": '"Ory" 2×...'}.get(page, '"Ory" 2x...') in said


def test_so_does_an_error(odds):
    assert "no-body" in odds("no−body")


def test_json_loses_nothing(odds):
    assert "花子" in json.dumps(json.loads(odds("S", "--json")), ensure_ascii=False)
