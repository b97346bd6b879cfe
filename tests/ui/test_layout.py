"""The board gets the window's room, and nothing else lies on it or is cut short."""

import pytest

from tactics import bundled, i18n
from tactics.ui.toolkit.canvas import Canvas
from tests.ui.driver import Driver
from tests.ui.test_skirmish import PEOPLE, fight


def grid(width, height):
    return " ".join(["S" + "." * (width - 2) + "A", *["." * width] * (height - 1)])


@pytest.fixture
def written(monkeypatch):
    """Each line of text that is drawn: where it stands, and whether it had its room."""
    lines, text = {}, Canvas.text

    def noted(ui, line, at, size=14, *more, **options):
        wanted = ui.width_of(line, size, options.get("bold", False))
        place = text(ui, line, at, size, *more, **options)
        lines[line] = ui.pixels(place), wanted <= options.get("width", wanted)
        return place

    monkeypatch.setattr(Canvas, "text", noted)
    return lines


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
