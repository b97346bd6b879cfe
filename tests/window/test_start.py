"""The start screen leads back to the latest work."""

import os

from tactics.system import folders
from tactics.window.start.recent import recent_work
from tests.window.driver import Driver
from tests.window.test_keeping import end_turn
from tests.window.test_skirmish import PEOPLE, fight


def play_to_round(w, number):
    while w.screen.referee.round < number:
        end_turn(w)
        w.screen.rescue()


def test_a_newcomer_sees_fights_and_nothing_to_continue():
    places = Driver().app.ui.places
    assert {"quick", "new", "station"} <= places.keys()
    assert not {"continue", "recent:0"} & places.keys()


def test_a_fight_is_one_row_however_often_it_is_resumed_and_its_rounds_stay_in_reach():
    play_to_round(fight("A.#.b", PEOPLE, fog=False), 2)
    w = Driver()
    w.keys("c")
    assert w.screen.referee.round == 2
    play_to_round(w, 3)

    assert [work.detail for work in recent_work()] == ["Round 3"]
    w = Driver()
    w.click("earlier:0", "row:Round 1")
    assert w.screen.referee.round == 1


def test_maps_and_fights_stand_in_the_order_in_which_they_were_last_used(tmp_path):
    for name in ("yard.txt", "gone.txt"):
        (tmp_path / name).write_text("S.A\n")
        os.utime(tmp_path / name, (1e9, 1e9))
    Driver().drop(tmp_path / "gone.txt")
    (tmp_path / "gone.txt").unlink()
    play_to_round(fight("A.#.b", PEOPLE, fog=False), 2)
    Driver().drop(tmp_path / "yard.txt")

    assert [work.path.suffix for work in recent_work()] == [".txt", ".fight"]
    w = Driver()
    w.click("continue")
    assert w.screen.title == "yard"


def test_an_older_versions_autosave_of_a_map_is_listed_and_opens():
    for second, row in enumerate(("S..A", "S.A.")):
        name = f"2024-05-01-12000{second}-000000-Old-yard-a1b2c3.toml"
        (folders.data("autosaves") / name).write_text(f'[map]\ngrid = "{row}"\n')
    assert [(work.title, len(work.earlier)) for work in recent_work()] == [("Old yard", 1)]
    w = Driver()
    w.click("recent:0")
    assert w.scene.by_mark["A"].at == (2, 0)
