"""The games. Each puts a price on what `sight` found, and owns its dice and its traits.

Besides `key`, `name` and `assess`, a game may give these, which `game` and `seeing` explain:

- `turns`, a `TurnRules` with the orders that it offers, their `costs`, and a `diagonal`'s length.
- Its dice, as `contest`, `save` and `assess_blow`. A `Contest`'s `result` names each outcome and
  its share of the damage.
- `house` values, unless `house.toml` has them: at least `weapon`, `roll` and `damage_roll`.
- `traits`, its own values on a figure. Each `Trait` gives a key in files, a field in the window,
  and what other sides are told.
- `measure` (of distance), `cover_grades`, `areas`, `sight`, `sees`, `shows_to`, `alike`,
  `blind_fire`, `figures_hide`, `options`, `names` and `phrases`.

Its folder may hold `weapons.toml`, `figures.roster` (ready figures) and `troops.toml` (those that
make a generated squad, and `siege_rounds`).
A game that ships also needs rule cards in `data/cards.toml`, and German.
A new key on weapons goes into `model/weapon.py` and `formats/schema.py`.
"""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any

from tactics.games.game import Game
from tactics.model import house
from tactics.model.copying import replace
from tactics.model.figure import SHEET, Figure, Trait
from tactics.model.scene import Scene
from tactics.model.variants import in_force


@cache
def games() -> dict[str, Game]:
    """Each folder here is one, and defines a GAME."""
    names = [f"{__name__}.{m.name}" for m in pkgutil.iter_modules(__path__) if m.ispkg]
    found: list[Game] = [importlib.import_module(name).GAME for name in names]
    for game in found:
        house.DEFAULTS.setdefault(game.key, dict(game.house))
    return {game.key: game for game in found}


def game_of(scene: Scene) -> Game:
    return in_force(games()[scene.rules])


def under(scene: Scene, rules: str) -> Scene:
    """The scene in another game, whose squares and values count where the scene gives none."""
    usual = games()[rules].measure.usual_square(scene.house)
    if scene.unscaled and usual != scene.board.metres_per_square:
        scene = replace(scene, board=scene.board.changed(metres_per_square=usual))
    old, new = scene.house.figure(scene.rules), scene.house.figure(rules)
    if keys := [key for key in old if old[key] != new[key]]:
        figures = (
            replace(f, **{key: new[key] for key in keys if getattr(f, key) == old[key]})
            for f in scene.figures
        )
        scene = replace(scene, figures=tuple(figures))
    return replace(scene, rules=rules)


@cache
def traits() -> dict[str, Trait[Any]]:
    """Of all games, since a figure keeps its values when the game is switched."""
    return SHEET | {trait.key: trait for game in games().values() for trait in game.traits}


def changed(figure: Figure, values: Mapping[str, Any]) -> Figure:
    """`values` are fields of the figure and traits of any game, by their keys."""
    fields = {key: value for key, value in values.items() if key in Figure.__dataclass_fields__}
    own = dict(figure.traits) | {key: values[key] for key in values.keys() - fields.keys()}
    unusual = sorted(item for item in own.items() if item[1] != traits()[item[0]].default)
    return replace(figure, **fields, traits=tuple(unusual))
