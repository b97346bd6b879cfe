"""Events as lines of a log, with every sum shown."""

from dataclasses import replace

from tactics.engine.events import AreaUsed, Attacked, Event, Outcome, Thrown, defence_of
from tactics.games import game_of
from tactics.games.contest import AttackResult
from tactics.games.verdict import Attack, Blow, Effect, Modifier, Verdict
from tactics.model.dice import Rolled
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.sight.line import Cover
from tactics.system.i18n import _
from tactics.words import areas, edits, kit, names, reasons, slopes


def _plus(value: int, name: str) -> str:
    sign = names.signed(value)
    return f" {sign[0]} {sign[1:]} {name}"


def _opening(event: Attacked) -> str:
    attack = event.attack
    facts = {"shooter": attack.shooter.label, "weapon": names.weapon_name(attack.weapon)}
    if isinstance(attack, Blow):
        return _("{shooter} strikes at {target}").format(target=attack.target.label, **facts)
    if not isinstance(attack, Verdict):
        text = _("{shooter} lays area fire ({weapon}, {shots} shots)")
        return text.format(shots=attack.shots, **facts)
    text = (
        _("{shooter} fires blind at {target} ({weapon})")
        if attack.blind
        else _("{shooter} fires at {target} ({weapon})")
    )
    return text.format(target=names.target_name(attack.target), **facts)


def _rulings(scene: Scene, event: Attacked) -> list[str]:
    attack = event.attack
    lines = []
    if isinstance(attack, Verdict) and attack.overruled:
        lines.append(_("The game master overruled the cover."))
    if struck := [names.lower(reasons.term(scene, m.key)) for m in attack.modifiers if m.struck]:
        lines.append(_("The game master struck: {what}.").format(what=names.listed(struck)))
    return lines


def _modifier(scene: Scene, modifier: Modifier) -> str:
    name, worth = names.lower(reasons.term(scene, modifier.key)), reasons.worth(scene, modifier)
    return f"{name} {worth}" if modifier.effect is Effect.ROLL else f"{name} ({worth})"


def unlisted_modifiers(scene: Scene, attack: Attack) -> list[str]:
    """Where modifiers enter the roll as one number, the sum alone would not show them."""
    written, addends = game_of(scene).written, dict(attack.addends)
    unlisted = [m for m in attack.modifiers if not m.struck and m.key not in addends]
    parts = [_modifier(scene, each) for each in unlisted]
    summed = len(parts) > 1 and all(m.effect is Effect.ROLL for m in unlisted)
    total = f" = {written(attack.total)}" if summed else ""
    return [f"{names.capital(', '.join(parts))}{total}."] if parts else []


def attack_sum(scene: Scene, event: Attacked, *, short: bool = False) -> str:
    """`short` gives the modifiers as one number, for a card that lists them anyway."""
    dice = _attack_dice(event)
    if event.attack.shooter.closed or not event.roll:
        return dice
    listed = {modifier.key for modifier in event.attack.modifiers} if short else set()
    text = dice
    for key, value in event.attack.addends:
        if key not in listed:
            text += _plus(value, names.lower(reasons.term(scene, key)))
    if together := sum(value for key, value in event.attack.addends if key in listed):
        text += _plus(together, _("modifiers"))
    return f"{text} = {event.total}"


def _attack_dice(event: Attacked) -> str:
    parts = []
    if event.flat_check:
        text = _("flat check {rolled} against {dc}")
        parts.append(
            text.format(rolled=_rolled(event.flat_check), dc=event.attack.contest.flat_check)
        )
    if event.roll:
        parts.append(_rolled(event.roll, event.dropped))
    return "; ".join(parts)


def _rolled(rolled: Rolled, dropped: Rolled | None = None) -> str:
    if dropped:
        text = _("{kept} ({roll}; {dropped} is dropped)")
        return text.format(kept=rolled.total, roll=rolled.roll.label, dropped=dropped.total)
    faces = ": " + ", ".join(map(str, rolled.faces)) if rolled.roll[::2] != (1, 0) else ""
    return f"{names.signed(rolled.total).lstrip('+')} ({rolled.roll.label}{faces})"


def harm(outcome: Outcome) -> str:
    """In a word, to float over its target."""
    result = outcome.result
    if not outcome.hit:
        return _(result.name) if result else _("miss")
    if outcome.defender.closed:
        word = _("down") if outcome.felled else _("hurt") if outcome.damage else _("hit")
    else:
        word = names.signed(-outcome.damage) if outcome.damage else _("no harm")
    unusual = result and (result.critical or result.share != 1)
    return f"{_(result.name)} · {word}" if result and unusual else word


def _changed_by(result: AttackResult, outcome: Outcome, usual: int, text: str) -> str:
    """The sum of the damage, as a result that is no plain hit has it."""
    more = outcome.extra_roll.total if outcome.extra_roll else 0
    if result.share != 1:
        text = f"({text}) × {result.share}"
    if outcome.extra_roll:
        text += f" + {_rolled(outcome.extra_roll)}"
    if result.least and usual * result.share + more < result.least:
        text = _("{sum}, but at least {least}").format(sum=text, least=result.least)
    return text


def _damage(event: Attacked | None, outcome: Outcome) -> str:
    defender, extra = outcome.defender, outcome.damage_roll
    if isinstance(target := defender.target, Figure) and target.closed:
        return kit.health(replace(target, wounds=target.wounds + outcome.damage)) + "."
    if not outcome.felled:
        result = _("{left} health left").format(left=defender.target.health_left - outcome.damage)
    else:
        result = _("down") if isinstance(defender.target, Figure) else _("destroyed")
    if event is None or outcome.surprise:
        return _("{sum} damage, {result}.").format(sum=outcome.damage, result=result)
    damage = event.attack.weapon.damage
    text = f"{damage} + {_rolled(extra)}" if extra else _("flat {damage}").format(damage=damage)
    if extra and not damage:
        text = _rolled(extra)
    if extra and outcome.result:
        text = _changed_by(outcome.result, outcome, damage + extra.total, text)
    if defender.target.armour and event.attack.contest.reads_armour:
        text += _plus(-defender.target.armour, _("armour"))
    if defender.cover_armour:
        text += _plus(-defender.cover_armour, _("cover"))
    if extra is None and not defender.armour:
        return _("{sum} damage, {result}.").format(sum=text, result=result)
    return _("{sum} = {damage} damage, {result}.").format(
        sum=text, damage=outcome.damage, result=result
    )


def outcome_line(scene: Scene, event: object, outcome: Outcome) -> str:
    """Unless the `event` is an attack, only the effect is told."""
    attacked = event if isinstance(event, Attacked) else None
    defender, rolled = outcome.defender, outcome.defence_roll
    who, defence = names.target_name(defender.target), defence_of(defender, rolled)
    if not isinstance(defender.target, Figure):
        who = f"{names.capital(who)} {names.spot(defender.target.spot)}"
    parts = [f"{who}:"]
    name = reasons.defence_name(scene, defender.target, rolled=rolled is not None)
    if defence and rolled:
        added = _plus(defence.added - defender.cover_bonus, name)
        if defender.cover_bonus:
            added += _plus(defender.cover_bonus, areas.cover_name(scene, defender))
        parts.append(f"{_rolled(rolled, outcome.dropped)}{added} = {defence.total}.")
    elif defence and attacked and attacked.roll:
        parts.append(f"{name} {defence.total}.")
    if outcome.surprise:
        parts.append(_("Something unseen makes a difference."))
    result = outcome.result and names.capital(_(outcome.result.name))
    if outcome.hit:
        damage = _damage(attacked, outcome)
        parts += [f"{result}:" if result else _("Hit:"), damage] if defender.explicit else [damage]
    elif result:
        parts.append(f"{result}.")
    else:
        known = attacked and not (outcome.surprise or attacked.attack.shooter.closed)
        against = defence.total if defence else 0
        tie = attacked and known and not defender.closed and attacked.total == against
        parts.append(_("A tie misses.") if tie and (rolled or not defence) else _("Miss."))
    return " ".join(parts)


def _scenery(outcome: Outcome) -> bool:
    return not (outcome.defender.explicit or isinstance(outcome.defender.target, Figure))


def _outcome_lines(scene: Scene, event: Attacked | Thrown, *, brief: bool) -> list[str]:
    """Ten crates in a burst should not push its roll, or a figure, out of a short log."""
    told, lines = [each for each in event.outcomes if each.damage > 0 or not _scenery(each)], []
    if brief and len(scenery := list(filter(_scenery, told))) > 1:
        text = _("Objects damaged: {n}, of which destroyed: {destroyed}.")
        lines = [text.format(n=len(scenery), destroyed=sum(each.felled for each in scenery))]
        told = [each for each in told if not _scenery(each)]
    return lines + [outcome_line(scene, event, each) for each in told]


def _hidden_by_a_top(scene: Scene, attack: Attack) -> list[str]:
    """Seen from above, nothing shows why such a shot had cover."""
    if not isinstance(attack, Verdict) or attack.overruled or attack.cover is not Cover.PARTIAL:
        return []
    return slopes.hiding(scene, attack.line)


def attack_lines(
    scene: Scene, event: Attacked, *, fog: bool = False, brief: bool = True
) -> list[str]:
    nothing = _("No hit is seen.") if fog else _("Nobody and nothing is harmed.")
    return [
        f"{_opening(event)}: {attack_sum(scene, event)}.",
        *_rulings(scene, event),
        *_hidden_by_a_top(scene, event.attack),
        *unlisted_modifiers(scene, event.attack),
        *(_outcome_lines(scene, event, brief=brief) or [nothing]),
    ]


def throw_lines(scene: Scene, event: Thrown) -> list[str]:
    if isinstance(event, AreaUsed):
        rolled = next(filter(None, (outcome.damage_roll for outcome in event.outcomes)), None)
        lines = [areas.opening(scene, event)]
        if rolled:
            plus = f" {names.signed(event.weapon.damage)}" if event.weapon.damage else ""
            lines.append(_("Damage: {sum}.").format(sum=_rolled(rolled) + plus))
        return lines + _outcome_lines(scene, event, brief=True)
    facts = {"weapon": names.weapon_name(event.grenade), "square": names.spot(event.at)}
    opening = _("A {weapon} lands at {square}.").format(**facts)
    if event.mark:
        text = _("{who} throws a {weapon} to {square}.")
        opening = text.format(who=scene.by_mark[event.mark].label, **facts)
    return [opening, *_outcome_lines(scene, event, brief=True)]


def lines(scene: Scene, event: Event) -> list[str]:
    """`scene` is the one that the event happened in."""
    if isinstance(event, Attacked):
        return attack_lines(scene, event)
    return (
        throw_lines(scene, event)
        if isinstance(event, Thrown)
        else [edits.edit_line(scene, event.edit)]
    )
