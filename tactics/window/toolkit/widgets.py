"""Buttons, text entries and scrolling, declared afresh with every frame.

A screen draws from its state and never updates a widget, so no control can be out of date.
pygame_gui's text entries live on behind the declarations, and handle typing. Its buttons are not
used: they take milliseconds to make, and cannot be clipped to a list that scrolls.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeAlias
from unicodedata import normalize

import pygame
from pygame_gui import UIManager
from pygame_gui.core.surface_cache import SurfaceCache

from tactics.games.verdict import Modifier
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.system.i18n import language
from tactics.window.toolkit.actions import Action, in_latin, key_of
from tactics.window.toolkit.canvas import Blits, Canvas, Column, split
from tactics.window.toolkit.entry import TypedLine, with_stand_ins
from tactics.window.toolkit.theme import BUTTONS, theme

Style: TypeAlias = Literal["plain", "flat", "primary"]
Face: TypeAlias = Literal["label", "keyed", "icon", "stacked", "none"]


@dataclass
class _Button:
    action: Action
    drawn: tuple[object, Blits] | None = None  # with all that decides its look


@dataclass
class _TextEntry:
    element: TypedLine
    text: str  # as its owner has it
    shown: str
    changed: Callable[[str], object]


@dataclass
class _Scroll:
    rect: pygame.Rect
    offset: int = 0
    content: int = 0


class _Unpacked(SurfaceCache):
    def update(self) -> None:
        """pygame_gui would pack one look of a button into a sheet, at milliseconds to a frame."""


class Widgets(Canvas):
    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        super().__init__(surface, scale)
        self._manager = UIManager(surface.size, theme(scale), enable_live_theme_updates=False)
        self._manager.get_theme().shape_cache = _Unpacked()  # type: ignore[no-untyped-call]
        self._buttons: dict[str, _Button] = {}
        self._entries: dict[str, _TextEntry] = {}
        self._scrolls: dict[str, _Scroll] = {}
        self._scrolling: list[str] = []
        self._slider: tuple[pygame.Rect, Callable[[float], object]] | None = None
        self._sliding = False
        self._stills: dict[str, tuple[pygame.Surface, dict[str, pygame.Rect]]] = {}
        self._shown_still = False
        self.places: dict[str, pygame.Rect] = {}  # in pixels, in the order that Tab visits them
        self.pointer = (-1, -1)
        self.focus: str | None = None
        self.held: str | None = None  # the control that the left mouse button went down on
        self.tip: Action | None = None
        # Opens a modifier's rule card. It is kept here so that every panel can reach it.
        self.explain: Callable[[Scene, Modifier | str], object] = lambda _scene, _modifier: None

    def begin(self, surface: pygame.Surface, seconds: float) -> None:
        self.surface, self.places, self._scrolling, self.tip = surface, {}, [], None
        self._slider, self._shown_still = None, False
        if self._manager.window_resolution != surface.size:
            self._manager.set_window_resolution(surface.size)
        if self._entries:
            self._manager.update(seconds)

    def _under(self, pixel: tuple[int, int]) -> str | None:
        return next((name for name, at in self.places.items() if at.collidepoint(pixel)), None)

    def end(self) -> None:
        if not self._shown_still:
            self._stills.clear()
        for name in self._buttons.keys() - self.places.keys():
            del self._buttons[name]
        for name in self._entries.keys() - self.places.keys():
            self._entries.pop(name).element.kill()
        if self.focus in self._buttons:
            ring = self.places[self.focus].inflate(self.px(4), self.px(4))
            pygame.draw.rect(self.surface, palette.COOL, ring, self.px(2), self.px(8))
        elif self.focus not in self.places:
            self.focus = None

    def forget(self) -> None:
        """Start clean for another screen or dialog."""
        self.places, self.focus, self._scrolls, self._shown_still = {}, None, {}, False
        self._scrolling, self._slider, self.held = [], None, None
        self.end()

    def part(
        self,
        name: str,
        rect: pygame.Rect,
        draw: "Callable[[Widgets, pygame.Rect], object]",
        *,
        still: bool,
    ) -> None:
        """While it is `still`, a part of the window is drawn once and then shown as it was."""
        place = self.pixels(rect).clip(self.surface.get_rect())
        self._shown_still |= still
        kept = self._stills.get(name)
        if still and kept and kept[0].size == place.size:
            self.surface.blit(kept[0], place)
            self.places |= kept[1]
            return
        before = set(self.places)
        draw(self, rect)
        if still and place:
            own = {key: at for key, at in self.places.items() if key not in before}
            self._stills[name] = self.surface.subsurface(place).copy(), own

    @property
    def typing(self) -> bool:
        return self.focus in self._entries

    def button(
        self, action: Action, rect: pygame.Rect, style: Style = "plain", face: Face = "label"
    ) -> None:
        if not (place := self.pixels(rect).clip(self.surface.get_clip())):
            return
        kept = self._buttons.setdefault(action.id, _Button(action))
        kept.action, self.places[action.id] = action, place
        resting, lit, disabled = BUTTONS["on" if action.on else style]
        pointed = place.collidepoint(self.pointer)
        colour = lit if pointed and not self.held else resting
        if self.focus == action.id or (pointed and not self.focus):
            unsaid = action.why_not or face == "icon" or (action.keys and face != "keyed")
            self.tip = action if unsaid or action.told else None
        words = action.label, action.icon, action.keys, language()
        look = *rect, style, face, colour, action.enabled, action.on, *words
        if not (kept.drawn and kept.drawn[0] == look):
            ink: Colour = palette.INK if style == "primary" else palette.TEXT
            ink = palette.FAINT if not action.enabled else palette.ACCENT if action.on else ink
            with self.noting() as blits:
                self.plate(rect, colour if action.enabled else disabled, 6)
                self._face(action, rect, face, ink, bold=style == "primary")
            kept.drawn = look, blits
        self.surface.fblits(kept.drawn[1])

    def _face(
        self, action: Action, rect: pygame.Rect, face: Face, ink: Colour, *, bold: bool
    ) -> None:
        if face == "icon":
            self.icon(action.icon, rect.center, min(20, rect.height - 10), ink)
        elif face == "stacked":
            self.icon(action.icon, (rect.centerx, rect.centery - 8), 22, ink)
            at = (rect.centerx, rect.centery + 14)
            self.text(action.label, at, 11, ink, anchor="center", width=rect.width - 2)
            if len(action.key_name) < 3:  # a longer one would run into the icon; the tip has it
                self.text(action.key_name, (rect.left + 4, rect.top + 9), 10, palette.FAINT)
        elif face != "none":
            size, room = 16 if bold and rect.height > 36 else 13, rect.inflate(-12, 0)
            if face == "keyed" and action.keys:
                dim = (96, 68, 16) if bold and action.enabled else palette.MUTED
                at = (room.right - 2, room.centery)
                room.width -= self.text(action.key_name, at, 11, dim, anchor="midright").width + 5
            if self.width_of(action.label, size, bold) + size + 9 > room.width:
                size = 13
            # The words come first: they take a second line if there is room, or else the icon's.
            lines, lead = [action.label], size + 9 if action.icon else 0
            if rect.height > 36 and not self.fits(action.label, room.width - lead, size, bold):
                first, *rest = self.wrap(action.label, room.width - lead, size, bold) or ("",)
                whole = action.label.startswith(f"{first} ")
                lines = [first, " ".join(rest)] if rest and whole else lines
            widest = max(self.width_of(line, size, bold) for line in lines)
            if widest > room.width - lead:
                lead = 0
            width = min(widest, room.width - lead)
            left = room.centerx - (width + lead) // 2
            if lead:
                self.icon(action.icon, (left + size / 2 + 1, rect.centery), size + 3, ink)
            for n, line in enumerate(lines):
                at = (left + lead, rect.centery + 16 * n - 8 * (len(lines) - 1))
                self.text(line, at, size, ink, bold=bold, width=width + 2)

    def choices(self, actions: Sequence[Action], rect: pygame.Rect, face: Face = "label") -> None:
        for action, cell in zip(actions, split(rect, len(actions), 4), strict=True):
            self.button(action, cell, face=face)

    def grid(
        self,
        actions: Sequence[Action],
        column: Column,
        across: int = 1,
        height: int = 32,
        face: Face = "label",
    ) -> None:
        for first in range(0, len(actions), across):
            self.choices(actions[first : first + across], column.take(height, 5), face)

    def stepper(self, rect: pygame.Rect, less: Action, text: str, more: Action) -> None:
        self.button(less, rect.move_to(width=28), face="icon")
        self.button(more, rect.move_to(width=28).move_to(right=rect.right), face="icon")
        self.text(text, rect.center, 13, anchor="center", width=rect.width - 58)

    def slider(self, rect: pygame.Rect, share: float, changed: Callable[[float], object]) -> None:
        track = pygame.Rect(rect.x, rect.centery - 3, rect.width, 6)
        self.bar(track, share, palette.ACCENT)
        knob = pygame.Rect(0, 0, 16, 16).move_to(center=(rect.x + share * rect.width, rect.centery))
        self.plate(knob, palette.TEXT, 8)
        self._slider = self.pixels(rect), changed

    def _slid(self, event: pygame.Event) -> bool:
        if self._slider is None or event.type == pygame.MOUSEBUTTONUP:
            self._sliding = False
            return False
        place, changed = self._slider
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._sliding = place.inflate(16, 0).collidepoint(event.pos)
        if not (self._sliding and hasattr(event, "pos")):
            return False
        changed(max(0, min(1, (event.pos[0] - place.x) / place.width)))
        return True

    def entry(
        self, name: str, rect: pygame.Rect, text: str, changed: Callable[[str], object]
    ) -> None:
        """With room for several rows, the text is wrapped."""
        place, kept = self.pixels(rect), self._entries.get(name)
        if not self.shows(rect):
            return
        if kept is None or kept.element.rect.size != place.size:
            if kept:
                kept.element.kill()
            element = TypedLine(place, self._manager, initial_text=with_stand_ins(text))
            element.wraps = rect.height > 56
            element.set_text_length_limit(max(1000, len(text)))
            kept = self._entries[name] = _TextEntry(element, text, element.get_text(), changed)
        if kept.text != text:
            kept.shown = with_stand_ins(text)
            kept.element.set_text(kept.shown)
        kept.text, kept.changed = text, changed
        if self.focus == name and not kept.element.is_focused:
            self._manager.set_focus_set(kept.element)
            kept.element.select_range = [0, len(text)]
            kept.element.update(0)
        elif self.focus != name and kept.element.is_focused:
            self._manager.set_focus_set(None)
        if kept.element.rect.topleft != place.topleft:
            kept.element.set_position(place.topleft)
        self.places[name] = place.clip(self.surface.get_clip())
        if image := kept.element.image:
            self.surface.blit(image, place, special_flags=pygame.BLEND_PREMULTIPLIED)
        kept.element.draw(self.surface)
        if self.focus == name:
            pygame.draw.rect(self.surface, palette.ACCENT, place, 1)

    @contextmanager
    def scrolling(self, name: str, rect: pygame.Rect) -> Iterator[Column]:
        scroll = self._scrolls.setdefault(name, _Scroll(rect))
        scroll.rect = rect
        scroll.offset = max(0, min(scroll.offset, scroll.content - rect.height))
        self._scrolling.append(name)
        column = Column(rect.move(0, -scroll.offset))
        self.surface.set_clip(self.pixels(rect.inflate(6, 0)))
        try:
            yield column
        finally:
            self.surface.set_clip(None)
        scroll.content = column.y + scroll.offset - rect.top
        if scroll.content > rect.height + 4:
            share = rect.height / scroll.content
            thumb = pygame.Rect(rect.right + 4, rect.top, 4, max(12, rect.height * share))
            gone = min(1, scroll.offset / (scroll.content - rect.height))
            self.plate(thumb.move(0, gone * (rect.height - thumb.height)), palette.FAINT, 2)

    def reveal(self, name: str, rect: pygame.Rect, top: int, bottom: int) -> None:
        """Scroll so that a span of the content shows."""
        scroll = self._scrolls.setdefault(name, _Scroll(rect))
        scroll.content = max(scroll.content, bottom)
        scroll.offset = max(min(scroll.offset, top), bottom - rect.height)

    def remembers(self, name: str) -> bool:
        """Whether its place is known, which another screen or another scale forgets."""
        return name in self._scrolls

    def _scrolled(self, name: str, by: int) -> bool:
        self._scrolls[name].offset += by
        return True

    def _key(self, key: str) -> bool:
        if key in ("tab", "shift+tab"):
            order = [
                n for n in self.places if n in self._entries or self._buttons[n].action.enabled
            ]
            order = order if key == "tab" else order[::-1]
            after = order.index(self.focus) + 1 if self.focus in order else 0
            self.focus = order[after % len(order)] if order else None
            return True
        if key in ("page_up", "page_down") and self._scrolling:
            return self._scrolled(self._scrolling[0], 120 if key == "page_down" else -120)
        if key in ("return", "space") and self.focus in self._buttons:
            self._press(self.focus)
            return True
        return False

    def _typed(self, event: pygame.Event) -> bool:
        try:
            self._manager.process_events(event)
        except pygame.error:
            # pygame_gui cannot lay out text of no width; the next frame restores the entry.
            self._entries.pop(self.focus or "").element.kill()
            self.places.pop(self.focus or "")
        return True

    def _press(self, name: str) -> None:
        if (action := self._buttons[name].action).enabled:
            action.run()

    def _clicked(self, event: pygame.Event) -> bool:
        self.pointer, under = event.pos, self._under(event.pos)
        held, self.held = self.held, None
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.held = under if event.button == pygame.BUTTON_LEFT else None
            self.focus = under if under in self._entries else None
            # Otherwise `entry` selects all of it, as after Tab.
            if self.focus and not self._entries[self.focus].element.replaced_on_click:
                self._manager.process_events(event)
            return under is not None
        self._manager.process_events(event)
        if held not in self._buttons:
            return False
        if held == under:
            self._press(held)
        elif under is None and (dragged_off := self._buttons[held].action.dragged_off):
            dragged_off()
        return held == under

    def handle(self, event: pygame.Event) -> bool:
        """Whether the event was meant for a widget."""
        if self._slid(event):
            return True
        used = False
        if event.type == pygame.MOUSEMOTION:
            self.pointer = event.pos
        elif event.type == pygame.MOUSEWHEEL:
            return any(
                self._scrolled(name, -event.y * 44)
                for name in self._scrolling
                if self.pixels(self._scrolls[name].rect).collidepoint(self.pointer)
            )
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            used = self._clicked(event)
        elif event.type == pygame.KEYDOWN:
            key = key_of(event)
            used = self._key(key)
            if not used and self.typing and key not in ("return", "escape", "up", "down"):
                used = self._typed(in_latin(event))
        elif event.type == pygame.TEXTINPUT and self.typing:
            used = self._typed(pygame.Event(event.type, text=with_stand_ins(event.text)))
        for entry in self._entries.values():
            entry.element.follow(event)
            if (typed := entry.element.get_text()) != entry.shown:
                entry.text = normalize("NFC", entry.element.real_text)
                entry.shown = with_stand_ins(entry.text)
                if entry.shown != typed:
                    entry.element.set_text(entry.shown)
                entry.changed(entry.text)
        return used

    def draw_tip(self) -> None:
        if self.tip is None or self.tip.id not in self.places:
            return
        tip = self.tip
        text = tip.why_not or f"{tip.told or tip.label}   {tip.key_name}".strip()
        under = pygame.Rect([round(value / self.scale) for value in self.places[self.tip.id]])
        if under.bottom + 30 > self.rect.bottom:
            self.balloon([text], under.move(0, -5).midtop, "midbottom", palette.EDGE, 12)
        else:
            self.balloon([text], under.move(0, 5).midbottom, "midtop", palette.EDGE, 12)
