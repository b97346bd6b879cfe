"""Commands whose writes fail, or that are killed in the middle of one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.places import ROOT

ODDS = ["odds", "person-in-line", "S", "C"]


def tactics(*arguments, **how):
    command = [sys.executable, "-m", "tactics", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, check=False, **how)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [ODDS, ["--help"]])
def test_output_to_a_full_device_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        ran = tactics(*arguments, stdout=full)
    line = "tactics: standard output: it cannot be written: the disk is full.\n"
    assert (ran.returncode, ran.stderr) == (2, line)


def test_output_to_a_closed_pipe_is_one_line():
    reading, writing = os.pipe()
    os.close(reading)
    ran = tactics(*ODDS, "--json", stdout=writing)
    os.close(writing)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "standard output" in ran.stderr


def test_a_write_that_is_cut_short_leaves_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    (out := tmp_path / "out.svg").write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    ran = tactics("render", "person-in-line", "-o", out, preexec_fn=limit, env=quiet)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert (out.read_text(), list(tmp_path.iterdir())) == ("old", [out])


@pytest.mark.parametrize(("command", "name"), [("render", "out.svg"), ("convert", "out.toml")])
def test_a_protected_output_is_not_replaced(run, tmp_path, command, name):
    (out := tmp_path / name).write_text("old")
    out.chmod(0o444)
    ran = run(command, "person-in-line", "-o", out)
    assert ran.status == 2
    assert "write-protected" in ran.err
    assert (out.read_text(), list(tmp_path.iterdir())) == ("old", [out])


def test_a_killed_saves_leftovers_are_cleared_but_not_a_running_ones(tmp_path):
    code = """import os, pathlib, sys
from tactics.formats.files import write_atomically
os.fsync = lambda file: input("writing\\n")
write_atomically(pathlib.Path(sys.argv[1]), "text")"""
    command = [sys.executable, "-c", code, tmp_path / "slow.txt"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    foreign = tmp_path / ".notes.tmp"
    with subprocess.Popen(command, cwd=ROOT, **pipes) as slow:
        slow.stdout.readline()
        live = set(tmp_path.glob(".*"))
        foreign.touch()
        tactics("convert", "person-in-line", "-o", tmp_path / "one.toml")
        assert live
        assert set(tmp_path.glob(".*")) == {*live, foreign}
        slow.kill()
    tactics("convert", "person-in-line", "-o", tmp_path / "two.toml")
    assert list(tmp_path.glob(".*")) == [foreign]
