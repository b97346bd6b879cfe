"""Names in other scripts."""

import subprocess
import sys

import pygame
import pytest
from hypothesis import given, settings, strategies

from tactics.picture.raster import lettering
from tests.places import ROOT

WHITE = (255, 255, 255)


def pixels(text, bold=False):
    return pygame.image.tobytes(lettering.line(text, 20, WHITE, bold), "RGBA")


def from_the_left(text):
    spans = lettering.spans(text, 20)
    return "".join(text[n] for n in sorted(range(len(text)), key=lambda n: sum(spans[n])))


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("letters", ["花子", "战门", "はな", "민수", "רת", "عم", "ნო", "रम", "ЖΩ"])
def test_no_letter_is_a_box(letters, bold):
    assert len({pixels(letter, bold) for letter in letters + "\u0e01"}) == 3


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("אבג", "גבא"),
        ("אב גד hits הו: 12 (3, 4)", "דג בא hits וה: 12 (3, 4)"),
        ("אב 12.5 גד", "דג 12.5 בא"),
        ("אב 12", "12 בא"),
    ],
)
def test_hebrew_reads_from_the_right_and_numbers_keep_their_place(text, shown):
    assert from_the_left(text) == shown


def test_the_first_hebrew_letter_is_drawn_at_the_right():
    ink = pygame.mask.from_surface(lettering.line("לםםם", 40, WHITE))
    tallest = min(ink.get_bounding_rects(), key=lambda rect: rect.top)
    assert tallest.left > ink.get_size()[0] * 0.6


def test_arabic_letters_join():
    ink = pygame.mask.from_surface(lettering.line("محمد", 40, WHITE))
    assert len(ink.connected_components()) == 1


@settings(derandomize=True, deadline=None, max_examples=150)
@given(strategies.text("aW 1.(\0\u200b\u0301\u05b8אمح花민😀\ud800", max_size=20))
def test_any_text_is_drawn_as_wide_as_it_measures(text):
    assert lettering.line(text, 14, WHITE).width == lettering.width(text, 14)
    assert len(lettering.spans(text, 14)) == len(text)
    assert all(lettering.width(row, 14) <= 40 for row in lettering.wrapped(text, 14, False, 40))


def test_an_exported_picture_tells_names_apart(tmp_path):
    def exported(title):
        path = tmp_path / "scene.toml"
        path.write_text(f'title = "{title}"\n[map]\ngrid = "S..A"', encoding="utf-8")
        command = [sys.executable, "-m", "tactics", "render", path, "-o", tmp_path / "out.png"]
        subprocess.run(command, cwd=ROOT, check=True)
        return (tmp_path / "out.png").read_bytes()

    assert exported("花") != exported("子")
