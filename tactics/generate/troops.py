"""Two squads that differ only in their names."""

from dataclasses import replace

from tactics.formats.roster import creatures
from tactics.generate.luck import Luck
from tactics.generate.plan import Box, Plan
from tactics.model.figure import Figure
from tactics.model.kit import Stowed
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon
from tactics.system import bundled

# Each has its own initial, which is the figure's mark.
_NAMES = (
    "Ada Anton Asta, Bea Boris Bruno, Cato Cleo Cora, Dana Dario Dirk, Edda Elin Emil, "
    "Falk Fenna Finn, Gero Greta Gwen, Hanna Hedy Hugo, Ida Ilka Ivo, Jana Jonas Juno, "
    "Kai Kira Knut, Lars Lena Lio, Mara Milo Mona, Nadia Nils Nora, Olga Omar Oskar, "
    "Paula Piet Pia, Rafa Rhea Rune, Sana Silas Sven, Tara Theo Tove, Udo Ulla Uma, "
    "Vera Vito Viggo, Wanda Wim Wren, Yara Yuri Yves, Zeno Zita Zora"
)
NAMES = tuple(_NAMES.replace(",", "").split())
# A squad has one from each row, the leader first: the weapon in hand, then what is carried.
_GUNS = (
    ("assault_rifle pistol", "laser_carbine pistol", "rifle revolver"),
    ("rifle frag_grenade", "assault_rifle frag_grenade"),
    ("shotgun pistol frag_grenade", "submachine_gun frag_grenade", "smart_pistol frag_grenade"),
    ("machine_gun pistol", "sniper_rifle pistol", "laser_carbine smoke_grenade"),
    ("rifle smoke_grenade", "shotgun revolver", "submachine_gun smoke_grenade"),
)
_BOWS = (
    ("crossbow sword", "bow sword", "flintlock_pistol sword"),
    ("bow fire_pot", "crossbow fire_pot"),
    ("sling hand_axe fire_pot", "javelin hand_axe fire_pot"),
    ("longbow dagger", "musket dagger"),
    ("bow smoke_grenade", "crossbow dagger"),
)


OWN = bundled.game_data("troops")
CREATURES = {rules: data["rows"] for rules, data in OWN.items()}
"""For the games whose squads are of their own creatures: those of each place in a squad."""


def _kitted(luck: Luck, scene: Scene, *, modern: bool, night: bool) -> list[Figure]:
    kits = [luck.pick(row).split() for row in (_GUNS if modern else _BOWS)[: luck.between(4, 5)]]
    if night:
        kits[0].append("flare")
    plain = scene.stand_in((0, 0))
    leader, *others = (
        replace(plain, weapon=weapon, carries=tuple(map(Stowed, carried)))
        for weapon, *carried in kits
    )
    return [replace(leader, skill=6, armour=2, health=16), *others]


def dealt(
    luck: Luck, scene: Scene, *, modern: bool, night: bool
) -> tuple[list[Figure], dict[str, Weapon]]:
    """A squad with its leader first, and the weapons that the scene must learn for it."""
    weapons: dict[str, Weapon] = {}
    if rows := CREATURES.get(scene.rules):
        hired = [creatures(scene.rules)[luck.pick(row)] for row in rows[: luck.between(4, 5)]]
        squad = [replace(each.figure, character="") for each in hired]
        known = scene.weapons
        weapons = {w.name: w for each in hired for w in each.weapons if w != known.get(w.name)}
    else:
        squad = _kitted(luck, scene, modern=modern, night=night)
        if not modern:  # the grenade of those who shoot with bows
            weapons["fire_pot"] = replace(scene.weapons["frag_grenade"], name="fire_pot")
    return squad, weapons


def shuffled_names(luck: Luck) -> list[str]:
    """One for each initial."""
    return [luck.pick(alike.split()) for alike in luck.shuffled(_NAMES.split(","))]


def manned(luck: Luck, scene: Scene, plan: Plan, *, modern: bool, night: bool) -> Scene:
    """With blue and then red, each with its leader first."""
    squad, weapons = dealt(luck, scene, modern=modern, night=night)
    names = shuffled_names(luck)
    places = [Box(x, y) for x, y in luck.shuffled(plan.home.squares) if (x + y) % 2]
    figures = []
    for side in ("blue", "red"):
        for n, figure in enumerate(squad):
            name, place = names.pop(), places[n] if side == "blue" else plan.twin(places[n])
            at = plan.shown(place).middle
            figures.append(replace(figure, mark=name[0], at=at, name=name, side=side))
    return replace(scene, figures=tuple(figures), own_weapons=weapons)
