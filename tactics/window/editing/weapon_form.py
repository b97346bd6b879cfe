"""The form for a weapon, with every key that a scenario can give one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from tactics.formats.figures import weapon_table
from tactics.formats.schema import WeaponTable
from tactics.formats.values import Count, DiceText, Metres, OneLine, Positive, Signed
from tactics.model.weapon import TARGETING, GrenadeEffect, Weapon, WeaponKind
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _
from tactics.window.board.forms import EFFECTS
from tactics.window.toolkit.dialogs import Option
from tactics.window.toolkit.form import Field, Form, whole
from tactics.window.toolkit.shell import Shell
from tactics.words import names

_KINDS = {
    WeaponKind.FIREARM: N_("Firearm"),
    WeaponKind.BOW: N_("Bow"),
    WeaponKind.SLING: N_("Sling"),
    WeaponKind.THROWN: N_("Thrown"),
    WeaponKind.MELEE: N_("Melee weapon"),
    WeaponKind.GRENADE: N_("Grenade"),
}
_AIDS = {"smartlink": N_("Smartlink"), "glasses": N_("Targeting glasses"), "laser": N_("Laser")}
_BURSTS = {
    "area": (N_("Area fire: targets"), N_("Area fire: shots")),
    "sustained": (N_("Sustained fire: targets"), N_("Sustained fire: shots")),
}


def _grenade(values: Mapping[str, Any]) -> bool:
    return values["kind"] is WeaponKind.GRENADE


def _held(values: Mapping[str, Any]) -> bool:
    return not _grenade(values)


def _melee(values: Mapping[str, Any]) -> bool:
    return values["kind"] is WeaponKind.MELEE


def _harms(values: Mapping[str, Any]) -> bool:
    return _held(values) or values["effect"] is GrenadeEffect.BLAST


def _fields(weapon: Weapon) -> list[Field]:
    table, none, usual = weapon_table(weapon), "–", _("as usual")

    def spare(key: str, label: str, kind: object, blank: str, **more: Any) -> Field:
        return Field(key, label, table.get(key), kind, blank=blank, **{"applies": _held, **more})

    kinds = [Option(kind, _(label)) for kind, label in _KINDS.items()]
    effects = [Option(effect, _(label)) for effect, label in EFFECTS.items()]
    effect, converted = weapon.effect or GrenadeEffect.BLAST, _("worked out")
    return [
        Field("name", _("Name"), names.weapon_name(weapon), OneLine, span=4),
        Field("kind", _("Kind"), weapon.kind, options=kinds, span=4),
        Field("effect", _("Effect"), effect, options=effects, span=4, applies=_grenade),
        Field("damage", _("Damage"), weapon.damage, Count, applies=_harms),
        spare("damage_roll", _("Dice added to it"), DiceText, _("the game's")),
        spare("magazine", _("Magazine"), Count, _("never runs out")),
        Field("throwable", _("Can be thrown"), weapon.throwable, applies=_melee),
        spare("range_m", _("Range in metres"), Metres, usual, applies=_grenade),
        spare("radius_m", _("Radius in metres"), Metres, usual, applies=_grenade),
        spare(
            "rounds", _("Rounds that it lasts"), Positive, usual, applies=lambda v: not _harms(v)
        ),
        spare(
            "normal_m", _("Normal range in metres"), Metres, converted, span=2, heading="Entaria"
        ),
        spare("extreme_m", _("Extreme range in metres"), Metres, converted, span=2),
        *(
            Field(f"{key}_{part}", _(label), table.get(key, {}).get(part), kind, (), 1, _held, none)
            for key, labels in _BURSTS.items()
            for part, kind, label in zip(
                ("targets", "shots"), (Count, Positive), labels, strict=True
            )
        ),
        *(Field(aid, _(_AIDS[aid]), aid in weapon.targeting, applies=_held) for aid in TARGETING),
        spare("range_m", _("Range in metres"), Metres, converted, heading=_("Steps")),
        Field("attack", _("Attack bonus"), weapon.attack, Signed, applies=_held),
        Field("delay", _("Half actions to attack"), weapon.delay, whole(1, 100), applies=_held),
    ]


def _weapon(values: dict[str, Any]) -> Weapon:
    if not (name := values.pop("name")):
        raise TacticsError(_("A weapon needs a name."))
    values["targeting"] = [aid for aid in TARGETING if values.pop(aid, False)]
    for key, labels in _BURSTS.items():
        burst = {part: values.pop(f"{key}_{part}", None) for part in ("targets", "shots")}
        if None not in burst.values():
            values[key] = burst
        elif set(burst.values()) != {None}:
            text = _("Fill in both “{one}” and “{other}”, or neither.")
            raise TacticsError(text.format(one=_(labels[0]), other=_(labels[1])))
    table = {key: value for key, value in values.items() if value is not None}
    if table.get("normal_m", 0) > table.get("extreme_m", float("inf")):
        raise TacticsError(_("The extreme range cannot be less than the normal range."))
    return Weapon.from_table(name, WeaponTable.model_validate(table).model_dump())


def weapon_form(shell: Shell, weapon: Weapon, done: Callable[[Weapon], object]) -> Form:
    def typed(values: dict[str, Any]) -> None:
        made = _weapon(values)
        # The catalogue's names are shown in translation.
        done(replace(made, name=weapon.name) if made.name == names.weapon_name(weapon) else made)

    form = Form(shell, _("Weapon"), _fields(weapon), typed)
    form.width = 720
    return form
