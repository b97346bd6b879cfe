"""Other people's keyboards, scripts and desktops."""

from collections import defaultdict

import pygame
import pytest

from tactics.picture.raster import lettering
from tactics.window.launch import open_window
from tactics.window.toolkit.actions import key_of

CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT


def press(char, place, mod=0, typed=""):
    return {"key": ord(char), "scancode": place, "mod": mod, "unicode": typed}


@pytest.mark.parametrize(
    ("facts", "key"),
    [
        (press("я", pygame.KSCAN_Z, CTRL), "ctrl+z"),
        (press("ζ", pygame.KSCAN_Z, CTRL | SHIFT), "ctrl+shift+z"),
        (press("φ", pygame.KSCAN_F, typed="φ"), "f"),
        (press("ю", pygame.KSCAN_PERIOD, typed="ю"), "."),
        (press("ю", pygame.KSCAN_PERIOD, SHIFT, "Ю"), ">"),
        (press("'", pygame.KSCAN_W, CTRL), "ctrl+w"),
        (press("&", pygame.KSCAN_1, typed="&"), "1"),
        (press("é", pygame.KSCAN_2, typed="é"), "2"),
        (press("&", pygame.KSCAN_1, SHIFT, "1"), "1"),
        (press("(", pygame.KSCAN_5, pygame.KMOD_RALT | CTRL, "["), "["),
        (press("z", pygame.KSCAN_W, CTRL), "ctrl+z"),  # a Latin letter goes by its label
        (press("z", pygame.KSCAN_Z, pygame.KMOD_LGUI), "ctrl+z"),  # Cmd
    ],
)
def test_shortcuts_on_other_keyboards(window, facts, key):
    window("S..A")
    assert key_of(pygame.Event(pygame.KEYDOWN, facts)) == key


@pytest.fixture
def naming(window):
    """The dialog for a new map, with the caret in its title."""
    driver = window("S..A")
    driver.keys("ctrl+w", "n")
    driver.fill(TITLE, "")
    return driver


TITLE = "title"


def title(driver):
    return driver.app.ui._entries[TITLE].text


def test_select_all_on_a_russian_keyboard(naming):
    naming.type("Двор")
    naming.post(pygame.KEYDOWN, **press("ф", pygame.KSCAN_A, CTRL))
    naming.type("Мост")
    assert title(naming) == "Мост"


@pytest.mark.parametrize("pair", ["花子", "רת", "عم"])
def test_a_text_field_shows_other_scripts(naming, pair):
    looks = set()
    for letter in pair:
        naming.fill(TITLE, letter)
        assert title(naming) == letter
        naming.keys("tab")
        looks.add(naming.pixels(naming.app.ui.places[TITLE]))
    assert len(looks) == 2


def test_a_click_puts_the_caret_between_hebrew_letters(naming):
    naming.type("אבגדה")
    naming.wait(1)
    place = naming.app.ui.places[TITLE]
    at = (place.x + 8 + lettering.spans("אבגדה", 14)[0][1], place.centery)
    naming.post(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
    naming.post(pygame.MOUSEBUTTONUP, pos=at, button=1)
    naming.type("ת")
    assert title(naming) == "אתבגדה"


@pytest.fixture
def down(monkeypatch):
    """SDL takes no notice of posted events when it says which keys are down."""
    keys = defaultdict(bool)
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: keys)
    return keys


def test_a_held_key_repeats_once_a_frame_until_it_is_let_go(naming, down):
    naming.type("abcdef")
    assert pygame.key.get_repeat()[0] == 0
    down[pygame.K_BACKSPACE] = True
    naming.keys("backspace")
    naming.frame(0.2)
    assert title(naming) == "abcde"
    naming.frame(2)
    assert title(naming) == "abcd"
    down.clear()
    naming.frame(2)
    assert title(naming) == "abcd"


def test_arrows_repeat_and_enter_does_not(window, down):
    driver = window("S........A")
    down[pygame.K_RIGHT] = down[pygame.K_RETURN] = True
    driver.keys("right")
    x = driver.stage.view.point[0]
    driver.wait(1)
    assert driver.stage.view.point[0] == x + 3
    driver.keys("return", "f1")
    driver.app.dialogs.append(driver.dialog)
    driver.keys("return")
    driver.wait(1)
    assert len(driver.app.dialogs) == 1


@pytest.mark.parametrize(
    ("desktop", "size"),
    [
        ((1280, 720), (1240, 612)),
        ((1366, 768), (1280, 660)),
        ((1920, 1080), (1600, 900)),
        ((3840, 2160), (3200, 1800)),
    ],
)
def test_the_window_fits_the_desktop(monkeypatch, desktop, size):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    open_window()
    assert pygame.display.get_surface().size == size
