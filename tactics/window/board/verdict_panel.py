"""A verdict in the side panel: the headline, the reason, each modifier, and the odds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from tactics.games import game_of, games
from tactics.games.common import light_on
from tactics.games.contest import harms
from tactics.games.game import choice_of_line
from tactics.games.odds import odds
from tactics.games.verdict import Attack, Call, Glimpse, Shot, Standing, Verdict
from tactics.model.board import Light
from tactics.model.dice import Roll
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.evidence import colour_of
from tactics.picture.raster import art
from tactics.picture.shapes import Colour
from tactics.sight.line import Cover
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Canvas, Column, split
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names, reasons, shots

_ICONS = {Cover.NONE: "check", Cover.PARTIAL: "shield", Cover.FULL: "close"}
_POSE_HEIGHT = {"standing": 1, "crouching": 40 / 64, "prone": 20 / 64}  # as the art is drawn
_LIT = {Light.BRIGHT: (255, 255, 255), Light.DIM: (140, 140, 180), Light.DARK: (26, 28, 52)}
_INSET = 84


def banner(ui: Canvas, rect: pygame.Rect, colour: Colour, icon: str, text: str, aside: str) -> None:
    ui.plate(rect, palette.faded(colour, 42), 6)
    ui.icon(icon, (rect.x + 17, rect.centery), 17, colour)
    end = ui.text(aside, (rect.right - 10, rect.centery), 13, anchor="midright").left
    ui.text(text, (rect.x + 33, rect.centery), 16, colour, bold=True, width=end - rect.x - 37)


def _headline(ui: Canvas, rect: pygame.Rect, verdict: Verdict, aside: str) -> None:
    icon = "blind" if verdict.blind else _ICONS[verdict.cover] if verdict.allowed else "close"
    banner(ui, rect, colour_of(verdict), icon, shots.headline(verdict), aside)


def _inset(ui: Canvas, rect: pygame.Rect, scene: Scene, verdict: Verdict, glimpse: Glimpse) -> None:
    """The target as the shooter sees it, with what is hidden shaded."""
    size, target = ui.pixels(rect).width, verdict.target
    view = pygame.Surface((size, size))
    view.fill((196, 214, 226))
    tall: float = 1
    if isinstance(target, Figure):
        colour, tall = palette.side_colour(scene, target.side), _POSE_HEIGHT[target.stance]
        view.blit(art.drawing(f"tokens/front_{target.stance}", size, colour), (0, 0))
    else:
        view.blit(art.drawing(f"tiles/{target.terrain.key}", size), (0, 0))
    light = light_on(scene, Shot(verdict.shooter, target), verdict.line)
    view.fill(_LIT[light], special_flags=pygame.BLEND_RGB_MULT)
    shade = pygame.Surface((size, size), pygame.SRCALPHA)
    shade.fill((24, 28, 40, 205))
    for x in range(-size, size, ui.px(8)):
        pygame.draw.aaline(shade, (120, 130, 152, 255), (x, size), (x + size, 0))
    top = size * (1 - tall * (1 - glimpse.height))
    for left, right in glimpse.width.open:
        start = round((left + 0.5) * size)
        shade.fill((0, 0, 0, 0), (start, 0, round((right + 0.5) * size) - start, round(top)))
    view.blit(shade, (0, 0))
    ui.image(view, rect.topleft, "topleft")
    caption = _("{share} visible").format(share=names.share(glimpse.share))
    caption = _("in the dark") if light is Light.DARK else caption
    ui.text(caption, (rect.centerx, rect.bottom + 9), 11, palette.MUTED, anchor="center")


def _plus(roll: Roll | None, bonus: int) -> str:
    return f"{roll.label} {names.signed(bonus)}" if roll else str(bonus)


def modifiers(
    ui: Widgets,
    column: Column,
    scene: Scene,
    attack: Attack,
    strike: Callable[[str], object] | None,
) -> None:
    written = game_of(scene).written
    for n, modifier in enumerate(attack.modifiers, 1):
        row = column.take(22)
        rule = Action(
            f"rule:{modifier.key}", _("Show the rule"), partial(ui.explain, scene, modifier)
        )
        ui.button(rule, row.move_to(width=row.width - 22 * bool(strike)), "flat", "none")
        if strike:
            label = _("Restore this modifier") if modifier.struck else _("Strike for this shot")
            icon = "undo" if modifier.struck else "close"
            action = Action(
                f"strike:{modifier.key}", label, partial(strike, modifier.key), f"ctrl+{n}", icon
            )
            ui.button(action, row.move_to(width=22).move_to(right=row.right), "flat", "icon")
        ink = palette.FAINT if modifier.struck else palette.TEXT
        tone = ink if modifier.struck else palette.FREE if modifier.value > 0 else palette.PARTIAL
        ui.text(
            written(modifier.value),
            (row.x + 34, row.centery),
            14,
            tone,
            bold=True,
            anchor="midright",
        )
        left = (
            ui.text(reasons.term(scene, modifier.key), (row.x + 44, row.centery), 13, ink).right + 7
        )
        right = row.right - (26 if strike else 4)
        if modifier.standing is Standing.HOUSE:
            tag = pygame.Rect(0, 0, ui.width_of(_("house"), 10) + 12, 16).move_to(
                midright=(right, row.centery)
            )
            ui.plate(tag, palette.faded(palette.COOL, 45), 8)
            ui.text(_("house"), tag.center, 10, palette.COOL, anchor="center")
            right = tag.left - 4
        ui.text(
            reasons.why(scene, modifier), (left, row.centery), 12, palette.MUTED, width=right - left
        )
        if modifier.struck:
            ui.fill(pygame.Rect(row.x + 8, row.centery, right - row.x - 8, 1), palette.MUTED)
    row = column.take(24, 4)
    ui.fill(row.move_to(height=1), palette.RAISED)
    ui.text(written(attack.total), (row.x + 34, row.centery), 14, bold=True, anchor="midright")
    label = _("Total") if attack.modifiers else _("No modifiers")
    ui.text(label, (row.x + 44, row.centery), 13)
    contest = attack.contest
    roll = _plus(contest.roll, attack.bonus)
    if len(attack.defenders) == 1 and attack.defenders[0].explicit and not attack.closed:
        dodge = attack.defenders[0].dodge
        other = _plus(None if dodge is None else contest.dodge_roll, dodge or 0)
        roll = reasons.explained(scene, "contest", {"attack": roll, "dodge": other})
    ui.text(roll, (row.right - 2, row.centery), 12, palette.MUTED, anchor="midright")


def card_button(ui: Widgets, column: Column, scene: Scene, key: str) -> None:
    """For a house rule that has no modifier to click."""
    rule = Action(f"rule:{key}", _("Show the rule"), partial(ui.explain, scene, key), icon="rules")
    ui.button(rule, column.take(24, 4))


def _chances(ui: Canvas, column: Column, verdict: Verdict) -> None:
    chances = odds(verdict)
    falls = _("to down") if isinstance(verdict.target, Figure) else _("to destroy")
    harm = harms(verdict.contest, verdict.weapon.damage, verdict.defenders[0].armour)
    spread = f"{min(harm)}–{max(harm)}" if len(harm) > 1 else str(max(harm))
    figures = (
        (names.percent(chances.hit), _("to hit"), colour_of(verdict)),
        (names.percent(chances.down), falls, palette.TEXT),
        (spread, _("damage"), palette.TEXT),
    )
    for (value, label, colour), rect in zip(figures, split(column.take(52, 6), 3), strict=True):
        ui.plate(rect, palette.BACKDROP, 6)
        ui.text(
            value,
            (rect.centerx, rect.y + 19),
            21,
            colour,
            bold=True,
            anchor="center",
            width=rect.width,
        )
        ui.text(label, (rect.centerx, rect.y + 40), 11, palette.MUTED, anchor="center")


def verdict_panel(
    ui: Widgets,
    column: Column,
    scene: Scene,
    verdict: Verdict,
    strike: Callable[[str], object] | None,
) -> None:
    metres = _("{metres} m").format(metres=names.decimal(verdict.line.distance))
    _headline(ui, column.take(32, 7), verdict, metres)
    refusal = reasons.sentence(verdict.refusal) if verdict.refusal else ""
    if refusal and verdict.cover is not Cover.FULL:
        ui.paragraph(refusal, column, 14, palette.BLOCKED)  # it is the reason, so it comes first
    text = Column(column.take(0))
    if verdict.glimpse:
        inset = pygame.Rect(column.x + column.width - _INSET, column.y, _INSET, _INSET)
        _inset(ui, inset, scene, verdict, verdict.glimpse)
        text.width, column.y = text.width - _INSET - 10, inset.bottom + 22
    ui.paragraph(shots.about_cover(scene, verdict), text, 13 if verdict.glimpse else 14)
    column.y = max(column.y, text.y)
    if refusal and verdict.cover is Cover.FULL:
        ui.paragraph(refusal, column, 14, palette.BLOCKED)
    elif not refusal:
        if verdict.closed:
            ui.paragraph(
                _("The sheets are closed, so the odds are unknown."), column, 13, palette.MUTED
            )
        else:
            _chances(ui, column, verdict)
        modifiers(ui, column, scene, verdict, strike)
    for remark in game_of(scene).remarks(scene, verdict):
        ui.paragraph(reasons.sentence(remark), column, 12, palette.COOL, 4)
    if verdict.line.veiled:
        card_button(ui, column, scene, "smoke_grenades")
    elif choice_of_line(verdict.shooter, verdict.target, verdict.line):
        card_button(ui, column, scene, "large_figures")
    elif verdict.closed:
        card_button(ui, column, scene, "closed_sheets")


def comparison(ui: Canvas, rect: pygame.Rect, scene: Scene, shot: Shot) -> None:
    """The same shot under every game, side by side."""
    for key, part in zip(games(), split(rect, len(games()), 20), strict=True):
        each, column = replace(scene, rules=key), Column(part)
        # The game master's call is made in one game's terms, so the others go without it.
        asked = shot if key == scene.rules else replace(shot, call=Call())
        game = game_of(each)
        verdict = game.assess(each, asked)
        ui.heading(f"{_(game.name)} · {names.weapon_name(verdict.weapon)}", column)
        chance = shots.to_hit(verdict)
        _headline(ui, column.take(30, 4), verdict, chance if verdict.allowed else "")
        terms = [
            f"{reasons.term(each, m.key)} {game.written(m.value)}"
            for m in verdict.modifiers
            if not m.struck
        ]
        more = " · ".join(terms)
        if verdict.refusal:
            why = "" if verdict.cover is Cover.FULL else reasons.sentence(verdict.refusal)
            more = f"{why} {shots.blind_prospect(each, asked)}".strip()
        texts = ((shots.about_cover(each, verdict), palette.MUTED), (more, palette.TEXT))
        for text, ink in texts:
            first, *rest = ui.wrap(text, part.width, 12)
            for line in filter(None, (first, " ".join(rest))):
                ui.text(line, column.take(16).midleft, 12, ink, width=part.width)
