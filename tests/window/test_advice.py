import multiprocessing

from tests.lab.test_advice import chance, pretend
from tests.lab.test_sides import IN_THE_SHED, SHED
from tests.window.test_lab import until


def advised(window):
    w = window(SHED, IN_THE_SHED)
    editor = w.screen
    w.click("lab", "tool:advice", "run")
    until(w, lambda: w.screen.tool.found)
    return w, editor


def test_a_click_applies_advice_and_another_undoes_it(window, monkeypatch):
    pretend(monkeypatch)
    w, editor = advised(window)
    before, offers, preview = editor.truth, w.screen.tool.offers, w.board()
    w.click("offer:None")
    assert (w.board() != preview, editor.truth) == (True, before)
    w.click("apply:0")
    assert editor.truth == offers[0].change.applied(before)
    assert chance(w.screen.subject) > 0.35
    w.click("undo")
    assert (editor.truth, w.screen.tool.offers, w.screen.tool.marked) == (before, offers, None)


def test_a_moved_start_is_one_step_of_the_editors_history(window, monkeypatch):
    pretend(monkeypatch, lambda board: min(0.5, 0.15 * (board.by_mark["S"].at[0] - 1)))
    w, editor = advised(window)
    before = editor.truth
    w.click("apply:0", "back")
    assert editor.truth.by_mark["S"].at != before.by_mark["S"].at
    assert editor.document.unsaved
    w.keys("ctrl+z")
    assert editor.truth == before


def test_an_uneven_finding_leads_to_the_advice(window, monkeypatch):
    pretend(monkeypatch)
    w = window(SHED, IN_THE_SHED)
    w.click("lab", "tool:findings")
    until(w, lambda: w.screen.tool.found)
    w.click("mend")
    until(w, lambda: w.screen.tool.offers)
    assert w.screen.tool.id == "advice"


def test_advice_waits_in_the_lab_until_the_map_is_as_it_was(window, monkeypatch):
    pretend(monkeypatch)
    w, _editor = advised(window)
    offers = w.screen.tool.offers
    w.click("back", "lab")
    assert w.screen.tool.offers == offers
    w.click("apply:0", "back", "lab")
    assert (w.screen.tool.offers, w.screen.tool.applied) == ((), None)
    w.click("back")
    w.keys("ctrl+z")
    w.click("lab")
    assert w.screen.tool.offers == offers


def test_the_findings_count_the_games_that_advice_played(window, monkeypatch):
    pretend(monkeypatch)
    w, _editor = advised(window)
    played = w.screen.tool.found.before
    w.click("tool:findings")
    until(w, lambda: w.screen.tool.found)
    assert w.screen.tool.found.trial == played


def test_stopping_ends_the_workers(window):
    w = window(SHED, IN_THE_SHED)
    w.click("lab", "tool:advice", "run")
    until(w, multiprocessing.active_children)
    w.click("run")
    until(w, lambda: not multiprocessing.active_children())
    assert (w.screen.tool.busy, w.screen.tool.found) == (False, None)
