import json
from collections import Counter

import pytest

from tactics.school.lessons import bundled_lessons
from tactics.system import settings
from tactics.window.school.lesson import screen_for
from tactics.window.start.screen import StartScreen
from tests.window.driver import Driver

LESSONS = {lesson.key: lesson for lesson in bundled_lessons()}


def learning(key):
    window = Driver()
    window.app.show(screen_for(window.app, LESSONS[key]))
    window.frame()
    return window


def until(window, condition):
    for _frame in range(80):
        if condition():
            return
        window.frame(0.5)
    pytest.fail("it never happened")


def test_a_lesson_is_done_with_the_mouse_and_leads_on():
    window = learning("person-in-line")
    window.drag((5, 1), (4, 1))
    assert not window.screen.guide.praise
    window.drag((4, 1), (5, 2))
    assert "−4" in window.screen.guide.praise
    assert window.screen.board.aiming.attack.target.mark == "A"
    window.click("lesson:next")
    window.drag((6, 4), (6, 2))
    window.click("lesson:next")
    assert not settings.current().lessons_done
    window.drag((3, 2), (4, 2))
    stored = json.loads((settings.data_folder() / "settings.json").read_text())
    assert stored["lessons_done"] == ["person-in-line"]
    window.click("lesson:next")
    assert window.screen.title == "One corner"


def test_the_keyboard_is_enough():
    window = learning("one-corner")
    window.keys("right")
    while window.screen.board.view.square != (2, 5):
        window.keys("left")
    window.keys(*["shift+right"] * 5)
    window.let_go_of_shift()
    assert window.screen.guide.praise
    window.keys("w")
    assert window.screen.board.aiming.walk
    window.keys("ctrl+r")
    assert window.scene.by_mark["A"].at == (2, 5)
    window.keys("n", "n", "backspace")
    assert window.screen.guide.number == 1
    window.keys("ctrl+w")
    assert isinstance(window.screen, StartScreen)
    assert not window.dialog


def test_dead_ground_is_found_by_hand_and_its_verdict_opens_the_card():
    window = learning("dead-ground")
    window.drag((11, 2), (6, 2))
    assert "dead ground" in window.screen.guide.praise
    window.click("lesson:next")
    window.drag((6, 2), (7, 2))
    assert "74%" in window.screen.guide.praise
    window.click("rule:heights")
    assert window.dialog.card.title == "Heights"


def test_the_roof_is_climbed_by_hand():
    window = learning("high-ground")
    window.click((3, 1))
    until(window, lambda: window.screen.guide.praise)
    window.click("lesson:next", (6, 1))
    until(window, lambda: window.screen.guide.praise)
    assert "47.5% to hit, where he had 30%" in window.screen.guide.praise


def test_the_ambush_is_done_by_hand():
    window = learning("ambush")
    window.click((10, 3), "lesson:next")
    window.drag((6, 2), (8, 4))
    window.click("lesson:next", (8, 1), (9, 3), "lesson:next", "fire")
    assert settings.current().lessons_done == ["ambush"]


def test_the_first_turn_is_done_by_hand_and_leaves_no_save():
    window = learning("first-turn")
    window.click((4, 4))
    window.keys("n")
    window.click((11, 2), (11, 2))
    window.keys("n", "c")
    window.wait(8)
    assert window.screen.guide.praise
    assert settings.current().lessons_done == ["first-turn"]
    window.keys("n")
    assert window.screen.title == "Large figures"
    assert not list(settings.data_folder().rglob("*.fight"))


@pytest.mark.parametrize("key", LESSONS)
def test_show_me_solves_every_step(key):
    window = learning(key)
    for _step in LESSONS[key].steps:
        assert not window.screen.guide.praise
        keys = Counter(k for action in window.screen.actions() for k in action.keys.split())
        assert [keys[action.keys] for action in window.screen.guide.actions()] == [1] * 4
        window.keys("h")
        until(window, lambda: window.screen.guide.praise)
        window.keys("n")
    assert settings.current().lessons_done == [key]


def test_a_lesson_goes_on_without_its_figures():
    window = learning("ambush")
    window.keys("n", "e")
    window.click("remove")
    window.click((8, 1))
    window.keys("ctrl+r")
    assert "S" in window.scene.by_mark


def test_home_leads_back_to_the_school():
    w = Driver()
    w.keys("l", "1", "ctrl+w")
    assert w.screen.tab == "school"
