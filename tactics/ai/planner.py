"""One figure's turn, searched order by order. The game says what each costs and what it does.

A plan is worth the harm that it does, less the fire that its last square draws, plus the ground
that it gains. Only its first order is given; the rest is found again, with whatever was learnt.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np

from tactics.ai import (
    attacks,
    belief,
    blasts,
    budget,
    endings,
    estimate,
    foes,
    kit,
    stakes,
    vantage,
    waiting,
)
from tactics.ai.attacks import AttackOption
from tactics.ai.choice import because, legal
from tactics.ai.places import Places
from tactics.ai.plans import Moment, TurnPlan
from tactics.ai.weights import USUAL, Priorities
from tactics.engine.skirmish import commands, movement
from tactics.engine.skirmish.check import act_of
from tactics.engine.skirmish.view import View
from tactics.games.common import cannot_fire, carried, drawn, rounds_left
from tactics.games.grenades import on_belt
from tactics.games.turns import Act, Turn
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.weapon import GrenadeEffect
from tactics.referee.referee import Choice
from tactics.sight.directions import Array

_ATTACKS = 4, 2, 1  # that are tried as a plan's first, second and any later one
_DEEDS = 5  # in a plan
_VERDICTS = 6  # targets that get exact verdicts, where it stands
_SHORTLIST = 3  # firing places that get exact verdicts
_TARGETS = 2  # from each of them
_RETREATS = 24  # the best squares to end on, which a firing place is hoped to be near
_STRIKING = {Act.ATTACK, Act.AREA, Act.AREA_FIRE, Act.THROW}


def _value(plans: Iterable[TurnPlan]) -> float:
    return max((plan.value for plan in plans), default=-np.inf)


class _Search:
    def __init__(self, places: Places) -> None:
        self.places, self.scene, self.weights = places, places.scene, places.weights
        self.rules = places.game.turns
        self._options: dict[Hashable, list[AttackOption]] = {}
        self._targets = {0: places.view.enemies}

    def plans(self, moment: Moment) -> list[TurnPlan]:
        """Every way to go on: to end the turn, to do something, or to walk and do it there."""
        found = [*endings.endings(self.places, moment), *self._deeds(moment)]
        if not (moment.place or _STRIKING.intersection(moment.done)):
            found += self._stops(moment, _value(found))
        if moment.is_now:
            found += self._throwing_places(moment, _value(found))
        return found

    def _then(self, moment: Moment, act: Act, left: Turn, **changes: Any) -> Moment:
        return replace(moment, turn=left, done=(*moment.done, act), **changes)

    def _deeds(self, moment: Moment) -> Iterator[TurnPlan]:
        if len(moment.done) < _DEEDS:
            yield from self._attacks(moment)
            yield from self._reloading(moment)
            if not moment.place:
                yield from self._kit(moment)
            if moment.is_now:
                yield from self._readying(moment)

    def _attack_options(self, moment: Moment) -> list[AttackOption]:
        scene, figure, turn = self.scene, moment.figure, moment.turn
        acts = frozenset(act for act in _STRIKING if budget.affords(scene, figure, turn, act))
        posture = figure.weapon, figure.stance, figure.in_cover, figure.attacks_made
        key = moment.place, acts, posture, attacks.loaded(scene, figure)
        if key not in self._options:
            there = scene if moment.is_now else scene.with_figure(figure)
            targets = attacks.noticed(
                there, figure, self._targets[moment.place], self.weights.targets
            )
            self._options[key] = attacks.options(there, figure, self._likeliest(targets), turn)
        return self._options[key]

    def _likeliest(self, targets: list[Figure]) -> list[Figure]:
        """In a crowd, only those who are near or matter most get exact verdicts."""
        if len(targets) <= _VERDICTS:
            return targets
        view, at = self.places.view, self.places.figure.at
        ranked = sorted(targets, key=lambda f: math.dist(at, f.at) / stakes.of_enemy(view, f))
        return ranked[:_VERDICTS]

    def _harm(self, moment: Moment, option: AttackOption) -> tuple[float, dict[str, Array]]:
        worth, losses = 0.0, dict(moment.losses)
        for target, odds in option.enemies:
            added, losses[target.mark] = moment.struck(target, odds, self.weights.downing)
            worth += added * stakes.of_enemy(self.places.view, target)
        return self.places.eagerness * worth - option.harm_to_others, losses

    def _attacks(self, moment: Moment) -> Iterator[TurnPlan]:
        places, figure = self.places, moment.figure
        made = sum(act in _STRIKING for act in moment.done)
        danger = places.danger_at(moment.place, figure)
        rated = []
        for option in self._attack_options(moment):
            worth, losses = self._harm(moment, option)
            relief = -replace(moment, losses=losses).standing(places) @ danger
            rated += [(worth + relief, worth, losses, option)] if worth > 0 else []
        rated.sort(key=lambda each: -each[0])
        if moment.is_now and len(self._targets[0]) > _ATTACKS[0] <= len(rated):
            best = (each[3].enemies for each in rated[: _ATTACKS[0]])
            self._targets[0] = [*{f.mark: f for f, _odds in chain(*best)}.values()]
        width = _ATTACKS[min(made + bool(moment.place), len(_ATTACKS) - 1)]
        for _rank, worth, losses, option in rated[:width]:
            target, odds = option.enemies[0]
            # If an earlier attack has downed the target, this one goes to the next best.
            others = (each[1] for each in rated if each[3].enemies[0][0].mark != target.mark)
            spare = moment.down(target.mark) * min(worth, max(others, default=0))
            cost = self.rules.cost(self.scene, figure, moment.turn, option.act, option.weapon)
            after = attacks.having_made(self.scene, figure, option)
            later = self._then(moment, option.act, cost.left, figure=after, losses=losses)
            then = max(self.plans(later), key=lambda plan: plan.value)
            key = "finish" if target.wounds and odds.down else "shoot"
            if moment.is_now and isinstance(then.order, commands.Move) and then.order.path:
                hides = self._drawn_at(then.order.path[-1]) < danger.sum()
                key = "shoot_and_hide" if hides else key
            value = (worth + spare) * estimate.paid_share(moment.turn, cost) + then.value
            yield TurnPlan(value, option.order, option.why(key))

    def _drawn_at(self, square: tuple[int, int]) -> float:
        places = self.places
        place = ((places.x == square[0]) & (places.y == square[1])).argmax()
        return float(places.danger(places.moved)[:, place].sum())

    def _reloading(self, moment: Moment) -> Iterator[TurnPlan]:
        scene, places, figure, weights = self.scene, self.places, moment.figure, self.weights
        weapon = carried(scene, figure)
        rounds = rounds_left(figure, weapon)
        if rounds is None or rounds == weapon.magazine or figure.reloads == 0:
            return
        if (left := budget.after(scene, figure, moment.turn, Act.RELOAD, weapon)) is None:
            return
        hidden = not (places.noticed[moment.place] and places.danger_at(moment.place, figure).any())
        if empty := not attacks.loaded(scene, figure):
            # One that this plan has emptied holds nobody up yet.
            delay = 0 if moment.losses else places.aim.drive * movement.pace(scene, figure)
            need = weights.loaded + delay + hidden * weights.effort
        elif moment.is_now:
            burst = weapon.area if self.rules.offers(Act.AREA_FIRE) else None
            low = 3 * rounds <= (weapon.magazine or 0)
            low |= bool(burst and cannot_fire(figure, weapon, burst.shots))
            need = (weights.topped_up if low and hidden else 0) + weights.effort / 2
            if not (low or belief.is_a_race(places.view)):
                left = replace(left, halves=0, stride=0)  # topping up can wait until after a move
        else:
            return
        later = self._then(moment, Act.RELOAD, left, figure=replace(figure, ammo=None))
        # A weapon that is emptied again was loaded only for the sake of that shot.
        ends = need + _value(endings.endings(places, later))
        shoots = _value(self._attacks(later)) + (need if weapon.magazine != 1 else 0)
        value = max(ends, shoots) if empty else ends
        yield TurnPlan(value, commands.Reload(), because("reload_hidden" if hidden else "reload"))

    def _kit(self, moment: Moment) -> Iterator[TurnPlan]:
        """At most one piece in a plan, since each is priced as things stand now."""
        scene, places, figure = self.scene, self.places, moment.figure
        if not (moment.is_now and budget.affords(scene, figure, moment.turn, Act.ATTACK)):
            return
        onward = places.aim.path and places.aim.drive and attacks.loaded(scene, figure)
        for use in sorted(kit.uses(places.view, figure, places.foes), key=lambda u: -u.worth)[:3]:
            act = act_of(use.order)
            left = budget.after(scene, figure, moment.turn, act, carried(scene, figure))
            if left is None or (onward and act is Act.DOOR):  # that door is the way in
                continue
            later = self._then(moment, act, left)
            then = _value(endings.endings(places, later) if use.screens else self.plans(later))
            if budget.affords(scene, figure, left, act):
                then = max(then, later.rest(places) + self.weights.kit_again * use.worth)
            yield TurnPlan(use.worth + then, use.order, use.why)

    def _readying(self, moment: Moment) -> Iterator[TurnPlan]:
        """Changing the weapon, getting up, or coming out of cover."""
        scene, places, figure, turn = self.scene, self.places, moment.figure, moment.turn
        if left := budget.after(scene, figure, turn, Act.DRAW):
            for use in kit.sidearms(scene, figure, places.foes):
                assert isinstance(use.order, commands.Draw)
                armed = drawn(scene, figure, use.order.weapon)
                then = _value(self.plans(self._then(moment, Act.DRAW, left, figure=armed)))
                yield TurnPlan(use.worth + then, use.order, use.why)
        lying = figure.stance == Stance.PRONE and places.foes
        if lying and (left := budget.after(scene, figure, turn, Act.STAND)):
            later = self._then(moment, Act.STAND, left, figure=places.moved)
            value = _value(self._attacks(later)) - self.weights.effort
            yield TurnPlan(value, commands.ChangeStance(Stance.STANDING), because("stand"))
        if foes.ducked(scene, figure) and (
            left := budget.after(scene, figure, turn, Act.LEAVE_COVER)
        ):
            risen, across = replace(figure, in_cover=False), foes.across_cover(scene, figure.at)
            x, y = places.x[:1], places.y[:1]
            # Those across the cover are out of sight until it rises.
            beyond = (foe for foe in places.foes if across[foe.figure.at[::-1]])
            gain = max((foes.openings(places.view, f, risen, x, y)[0] for f in beyond), default=0)
            if budget.affords(scene, figure, left, Act.ATTACK):
                yield TurnPlan(moment.rest(places, risen) + gain, commands.Rise(), because("rise"))

    def _hopes(self, moment: Moment, offence: Array, rest: Array) -> Array:
        """Roughly, what a turn is worth that attacks from each place."""
        scene, places, figure = self.scene, self.places, moment.figure
        length, hopes = places.length, np.full(len(rest), -np.inf)
        ends = np.argsort(-rest, kind="stable")[:_RETREATS]
        for walk in reversed(budget.walks(scene, figure, moment.turn)[1:]):
            if not (left := budget.after(scene, figure, walk.left, Act.ATTACK)):
                continue
            able = np.flatnonzero((length <= walk.length) & (length > 0) & (offence > 0))
            count = estimate.attacks_in(
                scene, figure, walk.left, blows=not attacks.loaded(scene, figure)
            )
            hopes[able] = offence[able] * count + rest[able]
            if self.rules.moves_take_actions:
                count, onward = 1, np.full(len(able), budget.furthest(scene, figure, left))
            else:
                onward = walk.length - length[able]
            if onward.any():
                dx, dy = (np.abs(each[able, None] - each[ends]) for each in (places.x, places.y))
                near = places.game.measure.count(dx, dy) <= onward[:, None]
                retreat = np.where(near, rest[ends], -np.inf).max(axis=1)
                hopes[able] = np.maximum(hopes[able], offence[able] * count + retreat)
        leg = places.leg(0)
        return np.asarray(hopes - leg.toll - (0 if moment.turn.disengaged else leg.blows))

    def _stops(self, moment: Moment, to_beat: float) -> Iterator[TurnPlan]:
        """The few places that it may be worth walking to, with something left to do there."""
        scene, places, figure, view = self.scene, self.places, moment.figure, self.places.view
        if not places.foes:
            return
        danger, rows = places.danger(figure), places.openings
        if figure.weapon != places.figure.weapon:
            rows = vantage.openings(view, places.foes, figure, places.x, places.y)
        rest = places.worth - danger.sum(axis=0)
        hopes = self._hopes(moment, places.eagerness * reduce(np.maximum, rows), rest)
        for rank, place in enumerate(np.argsort(-hopes, kind="stable")[:_SHORTLIST].tolist()):
            # The estimate leaves out that a downed foe does not shoot back, and the best place
            # gets the benefit of that doubt. The others matter only if it disappoints.
            if hopes[place] + (0 if rank else danger[:, place].max()) <= to_beat:
                break
            ranked = sorted(zip(places.foes, rows, strict=True), key=lambda pair: -pair[1][place])
            if (foe := ranked[0][0]).belief < 1:
                there = replace(places.moved, at=places.square(place))
                if not vantage.exact_shot(view, foe, there) and attacks.loaded(scene, figure):
                    continue
                why = because("go_in" if foe.settled else "advance")
                yield TurnPlan(hopes[place], commands.Move(places.path(place)), why)
                break
            seen = [foe.figure for foe, row in ranked if foe.belief == 1 and row[place]]
            plan = self._at(moment, place, seen[:_TARGETS])
            to_beat = max(to_beat, plan.value)
            yield plan
        # And the safest, to reload or take cover there.
        for walk in budget.walks(scene, figure, moment.turn)[1:]:
            if walk.left.actions and moment.is_now:
                near = np.where(places.length <= walk.length, rest - places.leg(0).toll, -np.inf)
                if place := int(near.argmax()):
                    yield self._at(moment, place, [])

    def _throwing_places(self, moment: Moment, to_beat: float) -> Iterator[TurnPlan]:
        """For each kind of grenade that does harm, the best place to walk to and throw it from."""
        scene, places, figure = self.scene, self.places, moment.figure
        walks = budget.walks(scene, figure, moment.turn)
        able = [w.length for w in walks if budget.affords(scene, figure, w.left, Act.THROW)]
        if not (any(able) and any(foe.there for foe in places.foes)):
            return
        leg = places.leg(0)
        rest = places.worth - places.danger(figure).sum(axis=0) - leg.toll - leg.blows
        for grenade in dict.fromkeys(on_belt(scene, figure)):
            if grenade.effect is not GrenadeEffect.BLAST:
                continue
            rough = blasts.from_each(scene, figure, grenade, places.foes, places.x, places.y)
            near = (rough > 0) & (places.length > 0) & (places.length <= max(able))
            hopes = np.where(near, rest + rough - kit.SPENT, -np.inf)
            if hopes[place := int(hopes.argmax())] <= to_beat:
                continue
            there = replace(places.moved, at=places.square(place))
            uses = kit.blast_throws(scene.with_figure(there), there, grenade, places.foes)
            if use := max(uses, key=lambda use: use.worth, default=None):
                why = replace(use.why, key="throwing_place")
                yield TurnPlan(rest[place] + use.worth, commands.Move(places.path(place)), why)

    def _at(self, moment: Moment, place: int, targets: list[Figure]) -> TurnPlan:
        scene, places, leg = self.scene, self.places, self.places.leg(0)
        self._targets.setdefault(place, targets)
        cost = self.rules.move(scene, moment.figure, moment.turn, places.length.item(place))
        figure = replace(estimate.standing(moment.figure), at=places.square(place))
        there = replace(moment, figure=figure, turn=cost.left, place=place)
        plans = chain(endings.on_the_spot(places, there), self._deeds(there))
        then = max(plans, key=lambda plan: plan.value)
        value = then.value - leg.toll[place] - (0 if moment.turn.disengaged else leg.blows[place])
        why = endings.why_there(places, place)
        if isinstance(then.order, commands.Fire | commands.Strike):
            across = foes.across_cover(scene, scene.by_mark[str(then.order.target)].at)
            flank = across[moment.figure.at[::-1]] and not across[figure.at[::-1]]
            why = replace(then.why, key="flank" if flank else "firing_place")
        return TurnPlan(value, commands.Move(places.path(place)), why)


def planned(view: View, figure: Figure, turn: Turn, weights: Priorities = USUAL) -> Choice:
    if figure.mark in view.watches:
        return commands.EndTurn(), because("done")
    places, now = Places(view, figure, turn, weights), Moment(figure, turn)
    plans = [*_Search(places).plans(now), *waiting.doors(places, now.rest(places))]
    plans += waiting.watches(places, now.rest(places), _value(plans))
    # Rounded, since machines differ in the order in which they add.
    plans.sort(key=lambda plan: -round(float(plan.value), 6))
    return next((plan.order, plan.why) for plan in plans if legal(view, plan.order))
