"""The window and the page both draw what the presenter gives, and know nothing of it."""

import pytest

from tactics.engine.skirmish import commands
from tactics.model.figure import Stance
from tactics.present import cards, deeds
from tactics.present.presenter import Presenter
from tactics.web.messages import AimAt
from tactics.web.seat import SeatPage
from tactics.window.toolkit.canvas import Canvas
from tests.window.test_sharing import guests, mastered  # noqa: F401
from tests.window.test_skirmish import PEOPLE, fight, settle


def written(w, monkeypatch):
    """All the text of one frame."""
    found, text = [], Canvas.text
    with monkeypatch.context() as patch:
        patch.setattr(
            Canvas, "text", lambda ui, t, *a, **k: found.append(t) or text(ui, t, *a, **k)
        )
        w.point("tool:act")
    return " ".join(found)


def test_a_new_order_and_a_new_line_on_a_card_need_the_presenter_alone(monkeypatch):
    def dive(seat):
        yield seat.button("dive", "Dive", "stance", commands.ChangeStance(Stance.PRONE), "x")

    lines = cards._lines
    monkeypatch.setattr(deeds, "DEEDS", [*deeds.DEEDS, dive])
    monkeypatch.setattr(
        cards, "_lines", lambda *a, **k: [*lines(*a, **k), cards.CardLine("flag", "morale 7")]
    )
    w = fight("S....a", PEOPLE, fog=False, rules="steps")
    page = SeatPage(Presenter(w.screen.referee, w.screen.role, None))
    turn = page.state.data["turn"]
    assert "Dive" in [button["label"] for button in turn["buttons"]]
    assert "morale 7" in turn["figure"]["facts"]
    assert (
        "morale 7" in page.preview(AimAt(t="aim", tool="act", at=(5.5, 0.5))).data["card"]["facts"]
    )
    assert "morale 7" in written(w, monkeypatch)
    w.click("dive")
    assert w.screen.truth.by_mark["S"].stance is Stance.PRONE


def test_the_mission_stays_beside_a_target_and_the_news_until_dismissed(monkeypatch):
    w = fight("S....a", PEOPLE, fog=False, S={"health": 99})
    referee = w.screen.referee
    for order in (commands.EndTurn(), commands.Fire("a", "S"), commands.EndTurn()):
        referee.submit(w.screen._role_of(None), order)
    settle(w)
    shown = written(w, monkeypatch)
    assert all(text in shown for text in ("TARGET", "Down every enemy", "SINCE YOUR LAST TURN"))
    w.click("dismiss")
    assert "SINCE YOUR LAST TURN" not in written(w, monkeypatch)


def test_a_question_is_asked_while_the_computer_has_the_turn():
    w = fight("S.T..a", fog=False)
    for control in ("master", "end", "end"):
        w.click(control)
        settle(w)
    assert w.screen.referee.to_act == "red"
    before = len(w.screen.referee.entries)
    w.keys("a")
    w.click((5, 0), (0, 0))
    assert w.screen.caption()[0] == "a to S: Partial cover"
    w.keys("l")
    w.click("shape:circle")
    w.drag((0, 0), (2, 0))
    assert w.screen.caption()[:2] == ["Circle · 2 m", "Inside: S and T."]
    assert len(w.screen.referee.entries) == before


def test_the_game_master_puts_an_answer_on_the_television(window, guests):  # noqa: F811
    w = mastered(window, guests, fog=False)
    screen = guests.open("blue", "screen")
    w.keys("l")
    w.drag((0, 0), (2, 0))
    assert not screen.catch_up().get("answer")
    w.click("televise")
    assert screen.catch_up()["answer"]["title"] == w.screen.caption()[0]
    w.keys("1")
    assert screen.catch_up()["answer"] is None


@pytest.mark.parametrize("tool", "al")
@pytest.mark.parametrize("ends", [[(9, 2), (0, 0)], [(0, 0), (9, 2)]])
def test_the_television_gives_no_unseen_figure_away(window, guests, tool, ends):  # noqa: F811
    w = mastered(window, guests)
    blue = guests.open("blue", "screen")
    w.keys(tool)
    w.click("televise", (0, 0), (3, 1))
    assert blue.catch_up()["answer"]["places"] == [[0.5, 0.5], [3.5, 1.5]]
    w.click(*ends)
    assert blue.catch_up()["answer"] is None
    assert w.screen.tool.hint() == "Not shown to blue, since it would give a figure away."


def test_the_television_does_not_follow_the_game_masters_pointer(window, guests):  # noqa: F811
    w = mastered(window, guests)
    blue = guests.open("blue", "screen")
    w.keys("a")
    w.click("televise", (0, 0))
    shown = blue.catch_up()["answer"]
    assert shown["title"] == "The field of fire of Ada"
    assert "free" in [entry["text"] for entry in shown["legend"]]
    for square in ((8, 2), (9, 2)):
        w.point(square)
        assert blue.catch_up()["answer"] == shown
