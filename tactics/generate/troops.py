"""Two squads that differ only in their names."""

from dataclasses import replace

from tactics.generate.luck import Luck
from tactics.generate.plan import Box, Plan
from tactics.model.figure import Figure
from tactics.model.house import House
from tactics.model.kit import Stowed
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon

# Each has its own initial, which is the figure's mark.
_NAMES = (
    "Ada Anton Asta, Bea Boris Bruno, Cato Cleo Cora, Dana Dario Dirk, Edda Elin Emil, "
    "Falk Fenna Finn, Gero Greta Gwen, Hanna Hedy Hugo, Ida Ilka Ivo, Jana Jonas Juno, "
    "Kai Kira Knut, Lars Lena Lio, Mara Milo Mona, Nadia Nils Nora, Olga Omar Oskar, "
    "Paula Piet Pia, Rafa Rhea Rune, Sana Silas Sven, Tara Theo Tove, Udo Ulla Uma, "
    "Vera Vito Viggo, Wanda Wim Wren, Yara Yuri Yves, Zeno Zita Zora"
)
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


def fire_pot(house: House) -> dict[str, Weapon]:
    """The grenade of those who shoot with bows."""
    return {"fire_pot": replace(house.weapons["frag_grenade"], name="fire_pot")}


def squads(luck: Luck, scene: Scene, plan: Plan, *, modern: bool, night: bool) -> list[Figure]:
    """Blue and then red, each with its leader first."""
    kits = [luck.pick(row).split() for row in (_GUNS if modern else _BOWS)[: luck.between(4, 5)]]
    if night:
        kits[0].append("flare")
    names = [luck.pick(alike.split()) for alike in luck.shuffled(_NAMES.split(","))]
    places = [Box(x, y) for x, y in luck.shuffled(plan.home.squares) if (x + y) % 2]
    figures = []
    for side in ("blue", "red"):
        for n, (weapon, *carried) in enumerate(kits):
            name, place = names.pop(), places[n] if side == "blue" else plan.twin(places[n])
            figure = replace(
                scene.stand_in(plan.shown(place).middle, name[0]),
                name=name,
                side=side,
                weapon=weapon,
                carries=tuple(map(Stowed, carried)),
            )
            figures.append(figure if n else replace(figure, skill=6, armour=2, health=16))
    return figures
