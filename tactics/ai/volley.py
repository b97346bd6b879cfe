"""Sharing out squares among a squad, for the most fire given and the least drawn.

An enemy has only so many shots, so the fire drawn from it is that on the most exposed friend, and
no sum. That is why a squad shows itself all together or not at all.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from tactics.ai import estimate
from tactics.ai.front import Front
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import HALVES, Turn
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.scene import Scene
from tactics.sight.directions import Array
from tactics.sight.taken import cover_beside

ALSO = 0.12  # of the fire that a friend draws anyway, the share that still counts
NEXT_TURN = 0.9  # how much of a shot it is worth to have a line already
IN_LINE = 0.4  # the share of its fire that is lost by standing in line with a friend
_STEP = 0.01
_TARGETS = 4  # enemies that the squad thinks of setting on


@dataclass(frozen=True)
class Gambits:
    """The squares that one figure could take. The first is its own."""

    figure: Figure
    keys: Array
    offer: Array  # a row for each foe: the worth of one shot
    shots: Array  # how many the square is good for
    bonus: Array
    drawn: Array  # the rows of `Front.threat`, and then those of `Front.watched`


class SharedFire:
    """A choice is a list with the index of an option for each figure."""

    def __init__(self, front: Front, options: list[Gambits], caution: float) -> None:
        self.front, self.options, self.caution = front, options, caution
        self.worth = [each.offer.max(axis=0) for each in options]
        self.target = [each.offer.argmax(axis=0) for each in options]
        self.alone = [each.drawn.sum(axis=0) for each in options]
        self._enemies = np.array([complex(*foe.figure.at) for foe in front.foes])
        self._places = [front.x[each.keys] + 1j * front.y[each.keys] for each in options]

    def _clear(self, n: int, choice: dict[int, int], among: slice) -> Array:
        """The worth of a shot, given where the friends stand; -inf on their very squares."""
        worth, place = self.worth[n][among], self._places[n][among]
        others = [(m, pick) for m, pick in choice.items() if m != n]
        if not others:
            return np.asarray(worth)
        there = np.array([[self._places[m][pick]] for m, pick in others])
        enemy = self._enemies[self.target[n][among]]
        own, theirs = place - enemy, there - enemy
        turned = own * theirs.conj()
        in_line = (turned.real > 0) & (abs(turned.imag) < 0.55 * np.maximum(abs(own), abs(theirs)))
        in_line &= np.array([[self.worth[m][pick] > 0] for m, pick in others])
        return np.where((place == there).any(0), -1e3, worth * (1 - IN_LINE * in_line.any(0)))

    def level(self, choice: dict[int, int], but: int = -1) -> Array:
        """For each row, the most that anybody draws."""
        rows = [self.options[n].drawn[:, pick] for n, pick in choice.items() if n != but]
        worst: Array = np.max(rows, 0) if rows else np.zeros(len(self.options[0].drawn))
        return worst

    def shot(self, n: int, choice: dict[int, int]) -> float:
        return max(0.0, self._clear(n, choice, slice(choice[n], choice[n] + 1)).item())

    def _gain(self, n: int, choice: dict[int, int]) -> Array:
        each, worth = self.options[n], self._clear(n, choice, slice(None))
        gain: Array = np.where(worth < 0, worth, worth * each.shots) + each.bonus
        return gain

    def _improved(self, choice: dict[int, int]) -> dict[int, int]:
        choice = dict(choice)
        for n, each in enumerate(self.options):
            more = np.maximum(0, each.drawn - self.level(choice, n)[:, None]).sum(axis=0)
            drawn = ALSO * self.alone[n] + (1 - ALSO) * more
            choice[n] = int((self._gain(n, choice) - self.caution * drawn).argmax())
        return choice

    def _begun(self, share: float, target: int | None = None) -> dict[int, int]:
        """Each for itself, bearing a share of the fire that it draws."""
        choice: dict[int, int] = {}
        for n, each in enumerate(self.options):
            value = self._gain(n, choice) - self.caution * share * self.alone[n]
            if target is not None:
                value -= 100 * (each.offer[target] == 0)
            choice[n] = int(value.argmax())
        return choice

    def choices(self) -> Iterator[dict[int, int]]:
        """A few that nobody can much better alone."""
        share = 1 / len(self.options)
        starts = [self._begun(4), self._begun(share)]
        targets = [n for n, foe in enumerate(self.front.foes) if foe.there][:_TARGETS]
        starts += [self._begun(max(share, 0.6), target) for target in targets]
        for start in {tuple(each.values()): each for each in starts}.values():
            yield start
            if (better := self._improved(start)) != start:
                yield better


@dataclass(frozen=True)
class Salvo:
    """The coming round, as it bears on the figure whose turn it is."""

    key: int  # its square
    threat: Array  # for each row of the front, the fire that the squad puts up with
    watched: Array
    firing: bool  # whether anybody ends the round with a line


def standing(figure: Figure) -> Figure:
    return replace(figure, stance=Stance.STANDING, in_cover=False, invisible=False)


def free(scene: Scene, figure: Figure, keys: Array) -> Array:
    """The entries on which it could stop; the first always."""
    taken = np.zeros(scene.board.terrain.size, bool)
    taken[[y * scene.board.width + x for x, y in movement.occupied(scene, figure)]] = True
    taken[keys[0]] = False
    return np.flatnonzero(~taken[keys])


def _this_round(front: Front, figure: Figure, turn: Turn) -> Gambits:
    scene, pace = front.scene, movement.pace(front.scene, figure)
    limit = min(15, turn.stride + pace * max(1, turn.halves - 1) * bool(turn.halves))
    barred = movement.blockers(scene, figure)
    ways = paths.ways(
        scene.board, [figure.at], limit * (not movement.pinned(figure)), barred, size=figure.squares
    )
    entries = free(scene, figure, ways.keys)
    keys, lengths = ways.keys[entries], ways.lengths[entries]
    offer, threat = front.offer(figure).take(keys, 1), front.threat(standing(figure)).take(keys, 1)
    threat[:, 0] = front.threat(figure)[:, keys[0]]
    drawn = np.vstack([threat, front.on_the_way(figure, ways).take(entries, 1)])
    moved = lengths > turn.stride + paths.SLACK
    if turn.halves and (figure.ducking or cover_beside(scene, figure.at)):
        # Ducking or rising is one more option, which like a move takes a half action.
        other = np.zeros((len(drawn), 1))
        other[: len(threat), 0] = front.threat(replace(figure, in_cover=not figure.in_cover))[
            :, keys[0]
        ]
        drawn, offer = np.hstack([drawn, other]), np.hstack([offer, offer[:, :1]])
        keys, lengths, moved = (
            np.append(keys, keys[0]),
            np.append(lengths, 1),
            np.append(moved, True),
        )
        offer[:, 0 if figure.ducking else -1] = 0
    spare = np.minimum(turn.halves - moved, max(1, estimate.shots_in(scene, figure, HALVES)))
    worth = offer.max(axis=0)
    # It fires before it moves, if the line is better from where it is.
    bonus = spare * np.maximum(0, worth[0] - worth) - _STEP * lengths
    return Gambits(figure, keys, offer, spare + NEXT_TURN, bonus, drawn)


def _value(sharing: SharedFire, choice: dict[int, int], due: dict[str, int]) -> float:
    """If each takes its square in turn, and fires and leaves it a round later."""
    front, options, rows = sharing.front, sharing.options, len(sharing.front.foes) + 1
    shots = [sharing.shot(n, choice) for n in choice]
    targets = [sharing.target[n][pick] for n, pick in choice.items()]
    counts = [options[n].shots[pick] for n, pick in choice.items()]
    drawn = [options[n].drawn[:, pick].tolist() for n, pick in choice.items()]
    now = [each.drawn[:, 0].tolist() for each in options]
    turns = [due[each.figure.mark] for each in options]
    given = sum(
        shot * count + each.bonus[choice[n]]
        for n, (shot, count, each) in enumerate(zip(shots, counts, options, strict=True))
    )
    harm = steady = 0.0
    for row, foe in enumerate([*front.foes, None]):
        when = due.get(foe.figure.mark, len(due)) if foe else (max(turns) + 1) // 2
        first = max(drawn[n][row] if turns[n] < when else now[n][row] for n in choice)
        second = max(drawn[n][row] * (turns[n] >= when) for n in choice)
        mine = [n for n in choice if targets[n] == row]
        early = sum(shots[n] * (counts[n] - NEXT_TURN) for n in mine if turns[n] < when)
        late = sum(shots[n] * (counts[n] - (turns[n] >= when)) for n in mine)
        whole = estimate.DOWN + foe.figure.health_left if foe else 1
        first_up, second_up = (math.exp(-1.4 * (done / whole) ** 1.5) for done in (early, late))
        harm += first * first_up + second * second_up + max(each[rows + row] for each in drawn)
        steady += max(each[row] for each in drawn) * (1 + second_up) / 2
    harm += ALSO / 2 * sum(map(sum, drawn))
    staying = max(0, HALVES * sum(shots) - sharing.caution * steady)
    return float(given - sharing.caution * harm + staying)


def order_from(front: Front, figure: Figure) -> dict[str, int]:
    """How many turns after this figure's each one's comes."""
    marks = [mark for mark, _total in front.view.initiative]
    return {mark: (n - marks.index(figure.mark)) % len(marks) for n, mark in enumerate(marks)}


def plan(front: Front, turn: Turn, caution: float, posts: Mapping[str, int]) -> Salvo:
    """The first of the front's squad is to act. With `posts`, holding back is not considered."""
    due = order_from(front, front.squad[0])
    squad = sorted(front.squad, key=lambda friend: due[friend.mark])
    options = [_this_round(front, f, Turn(f.mark) if n else turn) for n, f in enumerate(squad)]
    sharing = SharedFire(front, options, caution)

    def firing(choice: dict[int, int]) -> int:
        return sum(sharing.worth[n][pick] > 0 for n, pick in choice.items())

    choices = [*sharing.choices()]
    if posts:
        at_posts = (
            (each.keys == posts.get(each.figure.mark)) * each.offer.any(0) for each in options
        )
        choices.append({n: int(there.argmax()) for n, there in enumerate(at_posts)})
    least = firing(choices[-1]) * bool(posts)
    choice = max(choices, key=lambda each: (firing(each) >= least, _value(sharing, each, due)))
    threat, watched = np.split(sharing.level(choice), 2)
    return Salvo(int(options[0].keys[choice[0]]), threat, watched, bool(firing(choice)))
