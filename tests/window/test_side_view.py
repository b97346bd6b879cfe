"""Heights in the panel, the status line and the presentation."""

import pygame

from tactics.picture import side_view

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
