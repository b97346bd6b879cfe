"""The changes that the lab thinks of, and how it chooses among them."""

import json
import math
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tactics.generate.generate import generate
from tactics.lab import advice, trial
from tactics.lab.advice import Counsel, advise
from tactics.lab.changes import free_all_round, ladders
from tactics.lab.findings import findings
from tactics.lab.ground import regions
from tactics.model.kit import Stowed
from tests.boards import scene, source, walls
from tests.lab.test_sides import IN_THE_SHED, SHED, SIDES


def chance(board):
    """That blue wins, in a world where only health counts."""
    blue, red = (sum(f.health for f in board.figures if f.side == s) for s in ("blue", "red"))
    return 1 / (1 + math.exp(2.5 - 4 * math.log(blue / red)))


def pretend(monkeypatch, odds=chance, loser="red"):
    """Games become weighted coins, so the truth is known. Gives the scene and seed of each."""
    played = []

    def play(board, _players, seed, stopped):
        stopped()
        played.append((board, seed))
        won = random.Random(seed).random() < odds(board)
        return SimpleNamespace(result=SimpleNamespace(winner="blue" if won else loser))

    monkeypatch.setattr(trial, "play", play)
    monkeypatch.setattr(trial.compiled, "load", bool)
    monkeypatch.setattr(
        trial.workers,
        "run_in_processes",
        lambda work, tasks, _jobs, _stop: (work(t) for t in tasks),
    )
    return played


def test_it_finds_the_change_that_works_and_measures_it_on_other_seeds(monkeypatch):
    played, board = pretend(monkeypatch), scene(SHED, IN_THE_SHED)
    found = advise(board)
    best = found.offers[0]
    changed = best.change.applied(board)
    assert chance(board) < 0.1 < 0.35 < chance(changed) < 0.65
    assert len({seed for _board, seed in played}) == len(played) == found.games
    last = [seed for b, seed in played[-advice.OFFERS * advice.GAMES :] if b == changed]
    wins = sum(random.Random(seed).random() < chance(changed) for seed in last)
    assert (best.measured.games, best.measured.rates["blue"].count) == (len(last), wins)
    search = [chance(b) > 0.1 for b, _seed in played[found.before.games : -3 * advice.GAMES]]
    assert sum(search[-24:]) > sum(search[:24])


@pytest.mark.parametrize(
    ("odds", "loser", "counsel"),
    [(0.5, "red", Counsel.EVEN), (0, "red", Counsel.NOTHING_HELPED), (0, None, Counsel.DRAWN)],
)
def test_it_offers_nothing_that_did_not_help(monkeypatch, odds, loser, counsel):
    pretend(monkeypatch, lambda _board: odds, loser)
    found = advise(scene(SHED, IN_THE_SHED), games=200)
    assert (found.counsel, found.offers) == (counsel, ())


def test_a_change_that_barely_helped_is_not_offered_beside_one_that_works(monkeypatch):
    board = scene(SHED, IN_THE_SHED)
    usual = sum(f.health for f in board.figures)

    def odds(changed):
        same = len(changed.figures) == len(board.figures)
        return 0.5 if same and sum(f.health for f in changed.figures) != usual else 0.03

    pretend(monkeypatch, odds)
    offers = [offer for games in range(36, 44) for offer in advise(board, games=games).offers]
    assert offers
    assert min(offer.measured.rates["blue"].share for offer in offers) > 0.12


@pytest.mark.parametrize(("best", "warns"), [(0.25, True), (0.5, False)])
def test_it_says_so_if_no_offer_is_enough(monkeypatch, best, warns):
    board = scene(SHED, IN_THE_SHED)
    pretend(monkeypatch, lambda changed: 0 if changed == board else best)
    found = advise(board, games=200)
    assert ("None came out even" in advice.conclusion(found)) == warns


def test_progress_only_grows_and_cancels(monkeypatch):
    played, shares = pretend(monkeypatch), []

    def progress(done, total):
        shares.append(done / total)
        if done == 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        advise(scene(SHED, IN_THE_SHED), progress)
    assert (len(played), shares) == (50, sorted(shares))


def test_scenes_that_share_a_batch_play_as_they_do_alone(monkeypatch):
    monkeypatch.setattr(trial.compiled, "load", bool)
    one, other = scene("S..A", SIDES), scene("S..A", SIDES + "health = 40\n")
    entries = [(one, range(4)), (other, range(4, 7))]
    alone = [trial.trial(*entry) for entry in entries]
    assert trial.trials(entries, lambda *_counts: None) == alone


def test_every_kind_of_change_is_thought_of_and_none_parts_the_ground():
    board = generate(1)
    found = [change for ladder in ladders(board, "blue", "red") for change in ladder]
    assert {c.kind for c in found} == {"cover", "zone", "start", "clock", "kit", "squad"}
    for change in found:
        after = change.applied(board)
        assert after != board
        assert regions(after.board).max() <= regions(board.board).max()
        assert all(
            after.mission.deployment_zone(f.side).contains(f.body)
            for f in after.figures
            if f.mark in board.by_mark
        )


def test_cover_is_never_put_where_it_would_shut_a_way():
    yard = scene(".......\n.......\n.......\n.......\n...#...").board
    assert free_all_round(yard, (3, 2))
    assert not free_all_round(yard, (3, 2), size=2)
    assert not free_all_round(yard, (3, 3))
    assert not free_all_round(yard, (0, 2))
    fenced = scene("....... " * 5, walls([(3, 0), (3, 2)])).board
    assert not free_all_round(fenced, (3, 2))


def test_no_start_is_moved_into_the_enemys_line_of_fire():
    board = scene(SHED, IN_THE_SHED)
    moves = [c for ladder in ladders(board, "blue", "red") for c in ladder if c.kind == "start"]
    assert moves
    for change in moves:
        kinds = [f.kind for f in findings(change.applied(board))[0]]
        assert "deployment_line" not in kinds


def test_the_grenades_that_tip_a_fight_can_be_taken_away():
    board = scene(SHED, IN_THE_SHED)
    armed = board.with_figure(replace(board.by_mark["A"], carries=(Stowed("frag_grenade"),) * 2))
    found = {c.text: c for ladder in ladders(armed, "blue", "red") for c in ladder}
    assert found["Take 2 grenades from red."].applied(armed) == board
    assert len(found["Give blue 2 more grenades."].applied(armed).by_mark["S"].carries) == 2


def test_a_better_squad_can_be_brought_down_to_the_other():
    board = scene(SHED, IN_THE_SHED)
    usual = board.by_mark["A"]
    better = replace(usual, skill=usual.skill + 4, armour=usual.armour + 1, health=usual.health + 8)

    def lowering(changed):
        found = (c for ladder in ladders(changed, "blue", "red") for c in ladder)
        return {c.text: c.applied(changed) for c in found if "lower" in c.text}

    assert not lowering(board)
    found = lowering(board.with_figure(better))
    assert found["For each figure of red, lower skill by 4, armour by 1 and health by 8."] == board
    assert "For each figure of red, lower skill by 1, armour by 1 and health by 2." in found
    wounded = board.with_figure(replace(better, wounds=better.health - 3))
    assert {each.by_mark["A"].health_left for each in lowering(wounded).values()} == {1}


def test_analyze_advises_when_asked(monkeypatch, run, tmp_path):
    pretend(monkeypatch)
    path = tmp_path / "shed.toml"
    path.write_text(source(SHED, IN_THE_SHED))
    answer = json.loads(run("analyze", path, "--advise", "--json").out)
    data = answer["advice"]
    assert answer["played"]["rates"] == data["before"]["rates"]
    assert "--games" in run("analyze", path, "--advise", "--games", "0").err
    best = data["offers"][0]
    assert data["before"]["rates"]["blue"]["high"] < best["rates"]["blue"]["share"]
    page = tmp_path / "shed.html"
    said = run("analyze", path, "--advise", "-o", page).out
    assert best["change"] in page.read_text(encoding="utf-8")
    assert f"1. {best['change']} Blue won {best['rates']['blue']['count']} of 40 games" in said
    path.write_text(source("S...."))
    refused = run("analyze", path, "--advise")
    assert (refused.status, "shed.toml" in refused.err) == (2, True)
