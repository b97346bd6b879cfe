"""The cards of house rules that hold in every game, whether or not they give a modifier."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tactics.games import game_of
from tactics.games.game import Rolls
from tactics.games.grenades import assess_throw
from tactics.games.odds import odds
from tactics.games.verdict import Shot, ThrowVerdict, Verdict
from tactics.model.scene import Scene
from tactics.school.cards import diagram, filled, worded
from tactics.system import bundled
from tactics.words import names


@dataclass(frozen=True)
class HouseCard:
    title: str
    text: str
    scene: Scene  # of the diagram
    attack: Verdict | ThrowVerdict
    caption: str


def house_deck() -> Mapping[str, Mapping[str, Any]]:
    return bundled.data("cards/house")


def house_titles() -> dict[str, str]:
    return {key: worded(table["title"]) for key, table in house_deck().items()}


def house_card(scene: Scene, key: str) -> HouseCard:
    """Under the scene's game and dice. The diagram keeps all other values as they are bundled."""
    table, game = house_deck()[key], game_of(scene)
    plain, rolls = diagram(scene.rules, table["scenario"]), scene.house.table(game.key, Rolls)
    known = {"roll": rolls.roll.label, "damage_roll": rolls.damage_roll.label}
    if key == "closed_sheets":
        plain = plain.with_figure(replace(plain.by_mark["A"], closed=True))
    shooter = plain.by_mark["S"]
    attack: Verdict | ThrowVerdict
    if throw := table.get("throw"):
        attack = assess_throw(plain, shooter, plain.weapons[throw["weapon"]], tuple(throw["at"]))
    else:
        attack = game.assess(plain, Shot(shooter, plain.by_mark["A"]))
        attack = replace(attack, contest=game.contest(scene, attack.weapon))
        known |= {"A": game.written(attack.total), "A.hit": names.percent(odds(attack).hit)}
    text, caption = (filled(worded(table[part]), scene, known) for part in ("house", "example"))
    return HouseCard(worded(table["title"]), text, plain, attack, caption)
