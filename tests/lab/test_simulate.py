"""`simulate` and `replay`."""

import csv
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.arenas import anything
from benchmarks.players import any_game
from tactics.ai import routes
from tactics.cli.batches import csv_text
from tactics.engine.skirmish import paths
from tactics.engine.skirmish.swapping import swapped
from tactics.lab.simulate import Batch, PlayedGame
from tactics.lab.statistics import compare, rate, sign_test, summarize
from tactics.model.mission import Mission, Objective, Zone
from tactics.referee.saves import fight_text, save_fight
from tactics.sight import compiled
from tactics.words.batches import comparison_lines, conclusions
from tests.boards import scene
from tests.fights import Table
from tests.places import ROOT

DUEL = scene("S....A")


@pytest.fixture
def tactics(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.txt").write_text("S....A\n")
    Path("apart.txt").write_text("S#A\n")
    Path("alone.txt").write_text("S..\n")
    Path("three.txt").write_text("S.A.B\n")
    return lambda line: run(*line.split())


def test_every_side_is_listed(tactics):
    tally = tactics("simulate apart.txt --games 1 --ai S=greedy --json").json
    assert (tally["games"], tally["wins"], tally["draws"]) == (1, {"S": 0, "A": 0}, 1)


def test_the_number_of_processes_changes_nothing(tactics):
    line = "simulate duel.txt --games 8 --seed 3 --ai A=random --json --jobs "
    assert tactics(line + "1").json == tactics(line + "2").json


def test_a_saved_game_replays_to_the_same_winner(tactics):
    wins = tactics("simulate duel.txt --games 1 --seed 7 --save-dir out --json").json["wins"]
    replayed = tactics("replay out/game-7.fight --json").json
    assert wins[replayed["winner"]] == 1
    assert replayed["rounds"] >= 1


def test_an_unfinished_fight_says_so(tactics):
    save_fight(Table(scene("S..A"), {}, 1, fog=True), Path("early.fight"))
    assert tactics("replay early.fight --json").json["winner"] is None
    assert "not over" in tactics("replay early.fight").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate duel.txt --games 0", "--games"),
        ("simulate duel.txt --games 1 --jobs 0", "--jobs"),
        ("simulate duel.txt --games 1 --ai greedy", "SIDE=LEVEL"),
        ("simulate duel.txt --games 1 --ai S=gredy", "greedy"),
        ("simulate duel.txt --games 1 --ai Q=greedy", "'Q'"),
        ("simulate duel.txt --games 1 --save-dir duel.txt", "folder"),
        ("simulate three.txt --games 1 --swap", "two sides"),
        ("simulate duel.txt --games 1 --against three.txt", "same sides"),
        ("simulate duel.txt --games 1 --against alone.txt", "alone.txt"),
        ("simulate duel.txt --games 1 --csv duel.txt", "being read"),
        ("simulate duel.txt --games 1 --csv nowhere/out.csv", "folder"),
        ("simulate duel.txt --games 1 --maps out.jpg", ".png"),
        ("simulate alone.txt --games 1", "two sides"),
        ("replay duel.txt", "not a saved fight"),
        ("replay missing.fight", "missing.fight"),
    ],
)
def test_bad_input(tactics, line, cause):
    ran = tactics(line)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def games(winners, *, swapped=False):
    return [PlayedGame(n, swapped, w.strip() or None, 1, (), (), ()) for n, w in enumerate(winners)]


def test_intervals_and_tests_give_the_textbook_values():
    assert (rate(81, 263).low, rate(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (rate(0, 20).low, rate(0, 20).high) == pytest.approx((0, 0.1611), abs=1e-4)
    assert sign_test([1] * 8 + [-1] * 2 + [0] * 50) == pytest.approx(112 / 1024)
    assert sign_test([]) == 1


def test_no_games_is_no_error():
    assert conclusions(summarize(DUEL, [])) == ["No game was finished."]


@pytest.mark.parametrize(("after", "place", "squad"), [("A", "S", None), ("S", None, "S")])
def test_a_swap_tells_the_map_from_the_squads(after, place, squad):
    swap = summarize(DUEL, games("S" * 11) + games(after * 10, swapped=True)).swap
    assert (swap.seeds, swap.places.leader, swap.squads.leader) == (10, place, squad)


def test_a_swap_moves_figures_zones_and_objectives():
    before = scene("AB....C.")
    figures = tuple(replace(f, side="red" if f.mark == "C" else "blue") for f in before.figures)
    goals = (Objective("blue", "down", target="C"),)
    mission = Mission(zones={"west": Zone((0, 0), (2, 1))}, deploy={"blue": "west"})
    after = swapped(replace(before, figures=figures, mission=replace(mission, objectives=goals)))
    assert [after.by_mark[mark].at for mark in "AC"] == [(6, 0), (0, 0)]
    assert after.by_mark["B"].at in ((5, 0), (7, 0))
    assert after.mission.deploy == {"red": "west"}
    assert after.mission.objectives == (Objective("red", "down", target="A"),)


def test_only_seeds_that_differ_are_evidence():
    few = compare(DUEL, games("SSS" + "SA" * 50), games("AAA" + "SA" * 50))
    many = compare(DUEL, games("S" * 8 + "SA" * 50), games("A" * 8 + "SA" * 50))
    assert (few.changes["S"].p, many.changes["S"].p) == pytest.approx((2 / 8, 2 / 256))
    assert "no more than chance" in comparison_lines(few)[0]
    assert comparison_lines(many)[0] == "The difference is more than chance."


@pytest.mark.parametrize(("other", "real"), [("duel.txt", False), ("apart.txt", True)])
def test_two_versions(tactics, other, real):
    found = tactics(f"simulate duel.txt --games 8 --jobs 1 --against {other} --json").json
    assert (found["games"], found["against"]["games"]) == (8, 8)
    assert found["comparison"]["more_than_chance"] is real


def test_the_table_and_the_maps_agree_with_the_answer(tactics):
    found = tactics("simulate duel.txt --games 3 --swap --csv o.csv --maps m.png --json").json
    rows = list(csv.DictReader(Path("o.csv").read_text().splitlines()))
    assert [row["seed"] + row["swapped"] for row in rows] == ["00", "01", "10", "11", "20", "21"]
    assert sum(row["winner"] == "S" for row in rows) == found["wins"]["S"]
    assert sum(place["count"] for place in found["fell"]) == 6 - found["draws"]
    assert sum(p["count"] for p in found["fired"]) == sum(int(row["fired"]) for row in rows) > 0
    assert found["survival"]["S"] == (found["wins"]["S"] + found["draws"]) / 6
    assert all(Path(name).read_bytes()[1:4] == b"PNG" for name in ("m.png", "m-fired.png"))


def test_names_are_not_formulas():
    text = csv_text([PlayedGame(-1, False, "=1+1", 2, ("@",), (), ())], ("+a.toml", ""))
    assert list(csv.reader(text.splitlines()))[1][:6] == ["'+a.toml", "-1", "0", "'=1+1", "2", "'@"]


def test_a_game_from_a_worker_replays_as_it_was_saved(tmp_path):
    batch = Batch(DUEL, {}, range(1), swap=True, folder=tmp_path, in_process=False)
    for game in batch:
        saved = (tmp_path / game.file_name).read_text()
        assert saved == fight_text(batch.replayed(game))
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("in_process", [True, False])
def test_another_thread_can_cancel(in_process):
    batch, count = Batch(DUEL, {}, range(10**6), jobs=1, in_process=in_process), 0
    for count, _game in enumerate(batch, 1):
        if count == 1:
            threading.Thread(target=batch.cancel).start()
    assert 1 <= count < batch.total
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("interrupt", [True, False])
def test_ctrl_c_keeps_what_is_finished_and_no_worker_is_left(tactics, interrupt):
    line = "-m tactics simulate duel.txt --games 1000000 --jobs 2 --json --csv o.csv --save-dir out"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        start_new_session=True,
    ) as child:
        try:
            while child.poll() is None and not any(Path().glob("out/*.fight")):
                time.sleep(0.02)
            if interrupt:
                os.killpg(child.pid, signal.SIGINT)  # as a terminal does: workers get it too
            else:
                child.kill()
            out, err = child.communicate(timeout=120)  # a worker left behind holds the pipes open
        finally:
            child.kill()
    assert b"Traceback" not in err
    if interrupt:
        found, rows = json.loads(out), Path("o.csv").read_text().splitlines()
        assert (child.returncode, found["interrupted"]) == (130, True)
        assert found["games"] == len(rows) - 1 == len(list(Path("out").iterdir()))


@pytest.mark.parametrize("seed", range(6))
def test_the_compiled_ways_change_nothing(seed, monkeypatch):
    if not compiled.load():
        pytest.skip("numba cannot run here")
    found = anything(seed)
    one, *others = (figure.at for figure in found.figures)

    def answers():
        floods = [paths.ways(found.board, [one], limit, others) for limit in (0, 4.5, 99)]
        floods.append(paths.ways(found.board, others * 2))
        ranks = [routes.ranked(found.board, [(x, 2)]) for x in range(found.board.width)]
        return (
            [(ways.squares, ways.lengths.tolist(), ways.previous.tolist()) for ways in floods],
            [routes.route(found, found.figures[0], rank, or_near=True) for rank in ranks],
            fight_text(any_game(seed)),
        )

    quick = answers()
    monkeypatch.setattr(compiled, "kernels", None)
    assert answers() == quick
