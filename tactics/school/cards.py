"""Rule cards: what a modifier means, whose rule it is, and a small scene in which it applies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from tactics.formats.load import open_text
from tactics.games import game_of
from tactics.games.verdict import Burst, BurstVerdict, Modifier, Shot, Standing, Verdict
from tactics.model.scene import Scene
from tactics.sight.share import Share
from tactics.system import bundled
from tactics.system.i18n import language
from tactics.words import names

_PLACEHOLDER = re.compile(r"\{([\w.]+)(?::(\w+))?\}")


@dataclass(frozen=True)
class Example:
    mark: str  # of the target; empty for a burst
    attack: Verdict | BurstVerdict
    modifier: Modifier


@dataclass(frozen=True)
class Card:
    paragraphs: tuple[tuple[Standing, str], ...]
    scene: Scene  # of the diagram
    examples: tuple[Example, ...]


@cache
def deck(game: str) -> Mapping[str, Mapping[str, Any]]:
    try:
        return bundled.data(f"cards/{game}")
    except FileNotFoundError:
        return {}


def diagram(game: str, scenario: str) -> Scene:
    scene = open_text(f'rules = "{game}"\n{scenario}', Path(f"{game}.toml")).scene
    sided = (replace(f, side=f.side or ("blue" if f.mark == "S" else "red")) for f in scene.figures)
    return replace(scene, figures=tuple(sided))


def _examples(scene: Scene, key: str, table: Mapping[str, Any]) -> tuple[Example, ...]:
    """Nothing, unless the modifier applies to every one of them."""
    game, shooter, marks = game_of(scene), scene.by_mark["S"], table.get("targets", ["A"])
    attacks: dict[str, Verdict | BurstVerdict] = {}
    if cone := table.get("sustained"):
        burst = Burst(shooter, tuple(cone["aim"]), Fraction(cone["length_m"]), tuple(marks), True)
        attacks[""] = game.assess_burst(scene, burst)
    else:
        for mark in marks:
            shot = Shot(shooter, scene.by_mark[mark], table.get("blind", False))
            attacks[mark] = game.assess(scene, shot)
    found = tuple(
        Example(mark, attack, modifier)
        for mark, attack in attacks.items()
        for modifier in attack.modifiers
        if modifier.key == key and attack.allowed
    )
    return found if len(found) == len(attacks) else ()


def _filled(text: str, scene: Scene, examples: tuple[Example, ...]) -> str:
    game = game_of(scene)
    known = {"limit": str(game.situation_limit(scene.house))}
    for example in examples:
        known[example.mark] = game.written(example.modifier.value)
        if isinstance(share := example.modifier.facts.get("share"), Share):
            known[f"{example.mark}.share"] = names.share(share)
        if metres := example.attack.weapon.plain_range_m:
            known["range"] = names.decimal(metres, 2)
    return filled(text, scene, known)


def filled(text: str, scene: Scene, known: Mapping[str, str]) -> str:
    """A placeholder that is not `known` names a house value."""

    def figure(match: re.Match[str]) -> str:
        name, form = match.groups()
        if name in known:
            return known[name]
        if form == "modifier":
            return game_of(scene).written(int(scene.house.named(name)))
        value = scene.house.named(name)
        return names.share(Share(value)) if form == "share" else names.decimal(value, 2)

    return _PLACEHOLDER.sub(figure, text)


def worded(texts: Mapping[str, str]) -> str:
    return texts.get(language(), texts["en"])


def card_for(scene: Scene, key: str) -> Card | None:
    """The card of a modifier in the scene's game, with the scene's house values."""
    table = deck(scene.rules).get(key)
    if table is None:
        return None
    plain = diagram(scene.rules, table["scenario"])
    # The game's own figures are read off the plain diagram, where no house value can bend them.
    official = _examples(plain, key, table)
    paragraphs = tuple(
        (standing, _filled(worded(texts), scene, official))
        for standing in Standing
        if (texts := table.get(standing))
    )
    # A house value may name one of the scene's own weapons as the default.
    local = replace(plain, house=scene.house, own_weapons={**scene.own_weapons, **plain.weapons})
    if examples := _examples(local, key, table):
        return Card(paragraphs, local, examples)
    return Card(paragraphs, plain, official)
