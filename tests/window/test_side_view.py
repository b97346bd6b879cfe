"""Heights in the panel, the status line and the presentation."""

import pygame
import pytest

from tactics.picture import side_view
from tactics.window.board.rows import RowPainter

ROOF = 'heights = "4 4 4 0 0 0 0 0"'


def sky():
    """The box round all that has the colour of a side view's sky."""
    surface = pygame.display.get_surface()
    boxes = pygame.mask.from_threshold(surface, side_view._SKY, (1, 1, 1)).get_bounding_rects()
    large = [box for box in boxes if box.width > 40]
    return large[0].unionall(large)


def test_the_side_view_stands_in_the_panel_and_larger_in_a_presentation(window, written):
    w = window(".S...A..", ROOF)
    w.point((2, 0))
    assert "(2, 0) · floor · +4 m" in written
    w.point((5, 0))
    assert sky().left > w.stage.view.rect.right
    assert sky().width == side_view.SIZE[0]
    w.keys("f5")
    w.point((5, 0))
    assert sky().top > w.stage.view.rect.bottom
    assert sky().width > 440


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_the_side_view_never_pushes_the_odds_out_of_sight(window, monkeypatch, rules):
    sides = '[figures]\nS = { side = "blue", initiative = 99 }\nA = { side = "red" }'
    w = window("..S..A..", f"{ROOF}\n{sides}", top=f'rules = "{rules}"')
    w.keys("ctrl+f", "return")
    w.wait(1)
    if w.dialog:
        w.keys("return")
    w.keys("ctrl+g")
    shown, numbers = [], RowPainter._numbers

    def watched(painter, rows):
        numbers(painter, rows)
        shown.append(painter.ui.px(painter.column.y - 6) <= painter.ui.surface.get_clip().bottom)

    monkeypatch.setattr(RowPainter, "_numbers", watched)
    w.point((5, 0))
    assert w.screen.tool.preview.side_view
    assert set(shown) == {True}
