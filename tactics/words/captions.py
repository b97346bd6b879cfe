"""An attack in a heading and a sentence or two, for pictures and for presenting."""

from tactics.i18n import _, pgettext
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.rules import game_of
from tactics.rules.verdict import BurstVerdict, ThrowVerdict, Verdict
from tactics.sight.line import Cover
from tactics.words import kit, names, reasons, shots


def of_shot(scene: Scene, verdict: Verdict) -> list[str]:
    ends = _("{shooter} to {target}").format(
        shooter=verdict.shooter.label, target=names.target_name(verdict.target)
    )
    parts, written = [shots.about_cover(scene, verdict)], game_of(scene).written
    if verdict.allowed:
        counted = (modifier for modifier in verdict.modifiers if not modifier.struck)
        terms = [f"{reasons.term(scene, m.key)} {written(m.value)}" for m in counted]
        parts.append(" · ".join([*terms, shots.to_hit(verdict)]))
    elif verdict.refusal and verdict.cover is not Cover.FULL:
        parts.append(reasons.sentence(verdict.refusal))
    return [f"{ends}: {shots.headline(verdict)}", *parts]


def of_throw(throw: ThrowVerdict) -> list[str]:
    heading = f"{throw.shooter.label}: {names.weapon_name(throw.weapon)}"
    if throw.refusal:
        return [heading, reasons.sentence(throw.refusal)]
    caught = [each.target.label for each in throw.defenders if isinstance(each.target, Figure)]
    who = [_("In the blast: {who}.").format(who=names.listed(caught))] if caught else []
    return [heading, kit.effect(throw.weapon), *who]


def of_burst(scene: Scene, burst: BurstVerdict) -> list[str]:
    heading = f"{burst.shooter.label}: " + pgettext("heading", "Area fire")
    if burst.refusal:
        return [heading, reasons.sentence(burst.refusal)]
    inside = [
        defender.target.label for defender in burst.defenders if isinstance(defender.target, Figure)
    ]
    who = _("In the cone: {who}.").format(who=names.listed(inside))
    return [heading, who if inside else _("Nobody is in the cone.")]
