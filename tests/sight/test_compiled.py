"""Compiled code gives the same answers as plain, and nobody notices when it cannot be had."""

import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tactics.model.board import Board
from tactics.sight import compiled, shadowcast
from tactics.sight.field import field_of_fire
from tests.places import ROOT

ASK = """
import hashlib
import numpy as np
from benchmarks.towns import town
from tactics.engine.skirmish.paths import ways
from tactics.sight import compiled, field
from tactics.sight.exposure import exposure
from tactics.sight.view import visible_widths

board = town(48, seed=3).board
field.speed_up(board, wait=True)
goals, barred = np.zeros((48, 48), bool), [(1, 1), (0, 5), (99, 99)]
goals[40:, 40:] = True
floods = [
    ways(board, [(0, 0), (47, 0)], 20, barred),
    ways(board, []),
    ways(board, [(0, 0)], barred=barred, goals=goals),
    ways(board, [(0, 0)], goals=goals, most=300, towards=(44, 44)),
]
answers = [field.field_of_fire(board, (0, 0)).tolist(), exposure(board, 20).tolist()]
answers.append(visible_widths(board, (0, 0), ~goals).round(9).tolist())
answers += [(f.squares, f.lengths.tolist(), f.previous.tolist(), f.goal) for f in floods]
hits = sum(sum(kernel.stats.cache_hits.values()) for kernel in (compiled.kernels or {}).values())
print(hashlib.sha256(repr(answers).encode()).hexdigest(), hits if compiled.kernels else "plain")
"""
NO_NUMBA = "import sys; sys.modules['numba'] = None"
DISK_FULL = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
"""
# Each of these compiles afresh, which takes seconds.
thorough = pytest.mark.skipif("TACTICS_BOARDS" not in os.environ, reason="slow: set TACTICS_BOARDS")


def ask(cache, prelude="", **variables):
    """A digest of the answers, and how many kernels came from the cache."""
    env = {**os.environ, "NUMBA_CACHE_DIR": str(cache), **variables}
    command = [sys.executable, "-B", "-c", prelude + ASK]
    ran = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout.split()


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    answers, path = ask(tmp_path_factory.mktemp("cache"), NO_NUMBA)
    assert path == "plain"
    return answers


@pytest.fixture
def cache(tmp_path):
    """A copy of this process's sound cache, where NUMBA_CACHE_DIR will find it."""
    pytest.importorskip("numba")
    from numba.core.caching import UserProvidedCacheLocator  # noqa: PLC0415

    name = UserProvidedCacheLocator.get_suitable_cache_subpath(compiled.__file__)
    shutil.copytree(Path(compiled.load()[shadowcast.cast].stats.cache_path), tmp_path / name)
    return tmp_path


def zeroed(data):
    """It still unpickles, so numba itself would hand it to the linker."""
    return data[:1000] + bytes(2000) + data[3000:]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        pytest.param("*.nbc", zeroed, id="code zeroed"),
        pytest.param("*.nbc", lambda data: data[:99], id="code truncated", marks=thorough),
        pytest.param("*.nbi", lambda data: b"", id="index emptied", marks=thorough),
        pytest.param("*.nb[ci]", lambda data: data[::-1], id="garbage", marks=thorough),
        pytest.param("*.sha256", lambda data: b"", id="seal emptied", marks=thorough),
    ],
)
def test_a_damaged_cache_is_made_anew(cache, expected, pattern, damage):
    files = list(cache.rglob(pattern))
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert ask(cache) == [expected, "0"]
    assert ask(cache) == [expected, "4"]


@thorough
def test_a_damaged_cache_that_cannot_be_cleared_is_not_used(cache, expected):
    for file in list(cache.rglob("*.nbc")):
        file.write_bytes(zeroed(file.read_bytes()))
    (file.parent / "a folder.nbc").mkdir()
    assert ask(cache) == [expected, "0"]


def test_plain_python_asks_for_compiled_code_once_it_has_cost_as_much(monkeypatch):
    compiled.load()
    asked, clock = [], count(step=compiled._LOADING_TAKES * 0.4)
    monkeypatch.setattr(compiled, "kernels", None)
    monkeypatch.setattr(compiled, "_spent_in_python", 0.0)
    monkeypatch.setattr(compiled, "time", SimpleNamespace(thread_time=clock.__next__))
    monkeypatch.setattr(compiled, "load_in_background", lambda: asked.append(True))
    board = Board(np.zeros((3, 3), np.uint8))
    for expected in ([], [], [True]):
        assert field_of_fire(board, (0, 0)).all()
        assert asked == expected


def test_a_numba_that_is_switched_off_changes_nothing(tmp_path, expected):
    assert ask(tmp_path, NUMBA_DISABLE_JIT="1") == [expected, "plain"]


@thorough
def test_a_full_disk_changes_nothing(tmp_path, expected):
    pytest.importorskip("resource")
    assert ask(tmp_path, DISK_FULL)[0] == expected


@thorough
def test_nowhere_to_keep_a_cache_changes_nothing(tmp_path, expected):
    (tmp_path / "file").touch()
    only_there = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    assert ask(tmp_path / "file" / "cache", **only_there)[0] == expected


def test_a_numba_that_fails_on_import_changes_nothing(tmp_path, expected):
    (tmp_path / "numba.py").write_text("raise OSError('no shared library')")
    assert ask(tmp_path, PYTHONPATH=str(tmp_path)) == [expected, "plain"]
