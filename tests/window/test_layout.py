"""The board gets the window's room, and nothing else lies on it or is cut short."""

import pygame
import pytest

from tactics.system import bundled, i18n
from tests.window.driver import Driver
from tests.window.test_skirmish import PEOPLE, fight


def grid(width, height):
    return " ".join(["S" + "." * (width - 2) + "A", *["." * width] * (height - 1)])


def test_the_log_takes_only_the_room_that_the_map_leaves(window):
    tall, flat = (window(grid(30, height)).screen.view for height in (24, 6))
    assert tall.rect.height > 0.83 * 720
    assert flat.rect.height < tall.rect.height - 60
    assert flat.camera.zoom * 30 > 0.93 * flat.rect.width


def test_the_name_of_the_square_pointed_at_is_off_the_board(window, written):
    w = window(grid(30, 20))
    w.point((3, 19))
    assert not written["(3, 19) · floor"][0].colliderect(w.screen.view.rect)


def test_the_words_on_the_bar_give_way_to_the_title(written):
    w = Driver(bundled.MAPS / "warehouse.toml")
    assert written[w.screen.title][1]


def test_the_board_keeps_its_size_under_a_second_row_of_names():
    few, many = (fight(row, PEOPLE, fog=False).screen for row in ("S...a", "STUVW.abcde"))
    assert len({place.y for place in many.order_strip.places.values()}) == 2
    assert few.view.rect.top == many.view.rect.top


def test_no_german_is_cut_off_in_the_help(written):
    with i18n.speaking("de"):
        w = Driver(bundled.MAPS / "street.toml")
        written.clear()
        w.keys("f1")
    meanings = {meaning for key, meaning in w.dialog.keys if key}
    assert [
        line for line, (_place, whole) in written.items() if line in meanings and not whole
    ] == []


def test_the_log_stays_at_its_end_after_the_lab_and_a_resize(window, written):
    w = window(grid(30, 24))
    w.click("tool:figure", *((x, 5) for x in range(3, 12)))
    last = w.stage.log()[-1][0]
    for leave in (lambda: w.keys("ctrl+l", "escape"), lambda: w.resize((1920, 1080))):
        leave()
        written.clear()
        w.frame()
        assert last in written


def test_an_earlier_notice_does_not_cover_a_dialog(window, written):
    w = window("S#.A")
    w.click("tool:figure", (1, 0))
    assert w.app.notice in written
    w.keys("f1")
    written.clear()
    w.frame()
    assert written
    assert w.app.notice not in written


@pytest.mark.parametrize(("enemy", "kept"), [(4, True), (59, False)])
def test_a_fight_keeps_a_zoom_that_shows_every_figure(window, enemy, kept):
    rows = ["." * 60] * 40
    rows[20] = ("..S".ljust(enemy, ".") + "A").ljust(60, ".")
    sides = '[figures]\nS = { side = "blue", initiative = 90 }\nA = { side = "red" }'
    w = window(" ".join(rows), sides)
    whole = w.screen.view.camera.zoom
    w.point((3, 20))
    w.post(pygame.MOUSEWHEEL, x=0, y=6)
    w.keys("ctrl+f", "return")
    view = w.screen.view
    assert w.screen.referee.round == 1
    assert (view.camera.zoom > 2 * whole) == kept
    assert all(view.rect.collidepoint(w.pixel(figure.at)) for figure in w.scene.figures)
