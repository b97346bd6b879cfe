"""The wheel carries everything, and runs with no checkout near it."""

import json
import os
import re
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.places import ROOT


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def python(unpacked, cwd, *arguments):
    """Run Python with the wheel ahead of any editable install, and return what it printed."""
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(unpacked)},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("source", ["maps", "assets", "tactics/data"])
def test_the_wheel_carries_every_bundled_file(unpacked, source):
    expected = files_in(ROOT / source)
    assert expected
    assert files_in(unpacked / "tactics" / Path(source).name) == expected


def test_the_wheel_carries_the_page(unpacked):
    page = Path("tactics/web/page")
    assert Path("main.js") in files_in(unpacked / page) == files_in(ROOT / page)


def test_the_wheel_finds_its_own_maps_and_art(unpacked, tmp_path):
    code = "from tactics.system.bundled import ASSETS, MAPS; print(ASSETS); print(MAPS)"
    found = map(Path, python(unpacked, tmp_path, "-c", code).splitlines())
    assert [path.parent for path in found] == [unpacked.resolve() / "tactics"] * 2


def test_the_wheel_checks_a_bundled_scenario_by_name(unpacked, tmp_path):
    report = json.loads(python(unpacked, tmp_path, "-m", "tactics", "check", "street", "--json"))
    assert report["passed"] > 0
    assert report["failed"] == 0


def test_the_wheel_renders_a_picture(unpacked, tmp_path):
    command = ["render", "house-corner", "-o", "out.png", "--from", "S", "--to", "B"]
    python(unpacked, tmp_path, "-m", "tactics", *command)
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_a_class_name_has_one_meaning():
    sources = (path.read_text(encoding="utf-8") for path in ROOT.glob("tactics/**/*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, count in names.items() if count > 1] == []
