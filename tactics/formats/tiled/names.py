"""What the words in a map mean: classes, properties and the names of layers."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from tactics.formats.tiled.node import Node
from tactics.formats.tiled.notes import Notes
from tactics.model.terrain import GLYPHS, Terrain

Meaning: TypeAlias = Terrain | Literal["figure", "lamp"] | None

_WORDS: dict[Meaning, str] = {
    Terrain.FLOOR: "floor ground bridge boden boeden fussboden bruecke",
    Terrain.WALL: "wall collision collider collidable solid obstacle blocker blocked blocking "
    "fullcover wand waende wande mauer kollision hindernis hindernisse",
    Terrain.DOOR: "door closeddoor doorclosed gate tuer tur tor",
    Terrain.OPEN_DOOR: "opendoor dooropen offenetuer",
    Terrain.CUPBOARD: "cupboard schrank schraenke",
    Terrain.WAIST_HIGH: "waisthigh lowwall lowcover halfcover halfwall fence huefthoch "
    "niedrigemauer zaun zaeune",
    Terrain.CHEST_HIGH: "chesthigh brusthoch",
    Terrain.WINDOW: "window fenster",
    Terrain.WATER: "water wasser",
    Terrain.SMOKE: "smoke rauch",
    "figure": "figure figur",
    "lamp": "lamp lampe",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
# A map from Tiled is flat, and one that has a use of its own for < keeps it.
_GLYPHS = {glyph: terrain for glyph, terrain in GLYPHS.items() if terrain is not Terrain.LADDER}
_FILLERS = re.compile(r"(layer|tile|object|shape|ebene|objekte?|copy|kopie|of|von)s?|.")
# "Above walls" tells where a layer is drawn, not what is on it.
_DENIALS = re.compile(r"no|non|not|above|over|below|under|behind|on|keine?|ueber|unter|hinter")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_SOLID = ("collides", "collision", "collidable", "solid", "blocked")


@lru_cache(maxsize=1024)
def of_name(name: str) -> Meaning:
    """The last words count: stone walls are walls, but wall shadows are not."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold().translate(_UMLAUTS)
    words = [word for word in re.findall(r"[^\W\d_]+", spaced) if not _FILLERS.fullmatch(word)]
    if any(map(_DENIALS.fullmatch, words)):
        return None
    for phrase in ("".join(words[-2:]), "".join(words[-1:])):
        for ending in ("", "s", "en", "n", "e"):
            if (meaning := _MEANINGS.get(phrase.removesuffix(ending))) is not None:
                return meaning
    return None


def _of_class(name: str) -> Meaning:
    meaning = Terrain.WAIST_HIGH if name.casefold() == "low" else of_name(name)
    # A game's own "simple_figure" is not asked to stand where it may not.
    return None if isinstance(meaning, str) and not name.isalpha() else meaning


def passable(node: Node) -> bool:
    """Whether it says that it does not collide, which is more than saying nothing."""
    said = [node.properties.switch(key) for key in _SOLID if key in node.properties]
    return bool(said) and not any(said)


def stated(node: Node, notes: Notes, *, by_class: bool = True) -> Meaning:
    """What a tile, object or layer says that it is."""
    properties = node.properties
    if word := properties.text("terrain"):
        meaning = _GLYPHS.get(word, _of_class(word))
        if meaning is not None:
            return meaning
        notes.unknown_terrain[word] = None
    for owner, key in (
        (node, "class"),
        (node, "type"),
        (properties, "class"),
        (properties, "type"),
    )[0 if by_class else 2 :]:
        if key in owner and (meaning := _of_class(owner.text(key))) is not None:
            return meaning
    return Terrain.WALL if any(map(properties.switch, _SOLID)) else None


def inherited(meaning: Meaning, heir: Node) -> Meaning:
    return None if meaning is Terrain.WALL and passable(heir) else meaning


def first(*meanings: Meaning) -> Meaning:
    # Floor is 0, so `or` would pass over it.
    return next((meaning for meaning in meanings if meaning is not None), None)
