"""What the figures of one side see and feel from where they stand."""

from collections.abc import Container, Iterable
from functools import cached_property, lru_cache, reduce
from itertools import chain
from operator import attrgetter, ior

import numpy as np

from tactics.engine.footing import has_curtains, steps_from
from tactics.engine.skirmish.movement import can_step
from tactics.games import game_of
from tactics.model.board import Board, Light, Mask, remembered
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import STEPS, Body, Square
from tactics.model.heights import ORDINARY_M
from tactics.model.kit import Burning
from tactics.model.scene import Scene
from tactics.model.weapon import GrenadeEffect
from tactics.sight.field import field_of_fire
from tactics.sight.index import where
from tactics.sight.light import light_levels
from tactics.sight.line import is_blocked, line_of_fire
from tactics.sight.slope import heights_matter
from tactics.sight.smoke import reached
from tactics.sight.taken import behind_cover_of

_POST = attrgetter("at", "squares", "in_cover")
_SQUAD = 8  # watchers whose joint sight is kept, since most stay put from one move to the next


@lru_cache(maxsize=1024)
def ring(square: Square) -> frozenset[Square]:
    """It and its neighbours."""
    return frozenset([square, *((square[0] + dx, square[1] + dy) for dx, dy in STEPS)])


@lru_cache(maxsize=64)
def around(squares: frozenset[Square]) -> frozenset[Square]:
    return frozenset[Square]().union(*map(ring, squares))


def squares_of(figures: Iterable[Figure]) -> frozenset[Square]:
    return frozenset([s for f in figures for s in ((f.at,) if f.squares == 1 else f.body.squares)])


def sees_otherwise(board: Board, figure: Figure) -> bool:
    """Whether it may see, and be seen, where an ordinary figure on its squares could not.

    A low one may too: a top that its line passes below hides only the width that it covers.
    """
    if board.is_flat:
        return figure.height_m > ORDINARY_M
    return figure.squares > 1 or figure.height_m != ORDINARY_M or figure.stance != Stance.STANDING


def stands_out(board: Board, figure: Figure) -> bool:
    """It may show though its square is out of sight."""
    return figure.squares > 1 or sees_otherwise(board, figure)


def _within_reach(board: Board, post: Square, square: Square) -> bool:
    """Of a neighbour on the plan. The far end of a ladder can be walked into as well."""
    if not board.heights or post == square:
        return True
    return board.adjacent(Body(post), Body(square)) or can_step(board, post, square)


class Lookout:
    """The figures of one side that are on their feet."""

    def __init__(self, scene: Scene, side: str, mover: str | None) -> None:
        self.scene, self.side, self.game = scene, side, game_of(scene)
        self.watchers: dict[str, Figure] = {}
        self.fallen: dict[str, Figure] = {}
        self.others: dict[str, Figure] = {}
        for figure in scene.figures:
            if figure.side == side:
                (self.fallen if figure.down else self.watchers)[figure.mark] = figure
            elif not figure.hidden:
                self.others[figure.mark] = figure
        self.mover = self.watchers.get(mover or "")

    @cached_property
    def posts(self) -> frozenset[Square]:
        return squares_of(self.watchers.values())

    def _with(self, seen: Mask, watchers: list[Figure]) -> Mask:
        for watcher in watchers:
            for post in watcher.body.squares:
                sight = self.game.sight(self.scene, post)
                ducking = watcher.ducking and self.game.ducks
                seen |= sight & ~behind_cover_of(self.scene, post) if ducking else sight
                seen[post[1], post[0]] = True
        return seen

    def _nothing(self) -> Mask:
        return np.zeros(self.scene.board.terrain.shape, bool)

    def _squad(self, watchers: list[Figure]) -> Mask:
        scene = self.scene
        key = scene.rules, scene.air, *map(_POST, watchers)
        return remembered(scene.board, key, lambda: self._with(self._nothing(), watchers))

    @cached_property
    def _squads(self) -> list[tuple[list[Figure], Mask]]:
        """Each with its joint sight. The mover is one by itself."""
        watchers = [*self.watchers.values()]
        starts = range(0, len(watchers), _SQUAD)
        squads = [[w for w in watchers[n : n + _SQUAD] if w is not self.mover] for n in starts]
        found = [(squad, self._squad(squad)) for squad in squads]
        if self.mover:
            found.append(([self.mover], self._with(self._nothing(), [self.mover])))
        return found

    def visible(self) -> Mask:
        return reduce(ior, (sight for _squad, sight in self._squads), self._nothing())

    @cached_property
    def _unsure(self) -> list[tuple[Figure, Mask | None]]:
        """Those for whom `visible` is an estimate, with their sight if any map holds it."""
        scene, sight_of = self.scene, self.game.sight_of
        return [
            (w, None if odd else sight_of(scene, w))
            for w in self.watchers.values()
            if (odd := sees_otherwise(scene.board, w)) or w.in_cover
        ]

    def might_see(self, figure: Figure, *, on_visible_ground: bool) -> Iterable[Figure]:
        """The watchers whom it is worth asking, so that a crowd is not asked pair by pair."""
        if stands_out(self.scene.board, figure):
            return self.watchers.values()
        (x, y), squads = figure.at, self._squads if on_visible_ground else []
        unsure = [watcher for watcher, sight in self._unsure if sight is None or sight.item(y, x)]
        return chain(*(squad for squad, sight in squads if sight.item(y, x)), unsure)

    def beside(self, figure: Figure, posts: frozenset[Square]) -> bool:
        board = self.scene.board
        for square in figure.body.squares:
            for post in posts & ring(square):
                if _within_reach(board, post, square) and not is_blocked(board, post, square):
                    return True
        return False

    def through_curtains(self, marks: Iterable[str]) -> set[str]:
        """Those of them who could be walked into. Once noticed, they stay so behind a curtain."""
        board = self.scene.board
        if not has_curtains(board):
            return set()
        near = {
            square
            for watcher in self.watchers.values()
            for post in watcher.body.squares
            for square in steps_from(board, post, watcher.squares)
        }
        figures = filter(None, map(self.others.get, marks))
        return {figure.mark for figure in figures if not near.isdisjoint(figure.body.squares)}

    def felt(self, seen: Container[str]) -> set[str]:
        """Whoever could be walked into is noticed even in the dark, and even behind a body.

        Those who are `seen` anyway may be left out.
        """
        felt, links = set[str](), self.posts
        others = [*self.others.values(), *self.fallen.values()]
        others = [f for f in others if f.mark not in seen or f.down or f.side is None]
        while links:
            squares = around(links)
            near = [f for f in others if f.at in squares or f.squares > 1]
            found = [f for f in near if f.mark not in felt and self.beside(f, links)]
            felt.update(f.mark for f in found)
            links = squares_of(f for f in found if f.down or f.side is None)
        return felt.difference(self.fallen)

    def sees_flash(self, origin: Square) -> bool:
        scene, shooter = self.scene, self.scene.by_square.get(origin)
        field = field_of_fire(scene.board, origin)

        def has_line(watcher: Figure, post: Square) -> bool:
            heights = self.game.heights(watcher, shooter)
            if heights_matter(scene.board, heights):
                return not line_of_fire(scene, post, origin, heights=heights).trace.blocked
            return bool(field[post[1], post[0]])

        return any(has_line(w, post) for w in self.watchers.values() for post in w.body.squares)

    def notices(self, burning: Burning) -> bool:
        """A flare by a line to it, and smoke by a line to any of it; light or no light."""
        board = self.scene.board
        if burning.thrower in self.watchers:
            return True
        if burning.effect is GrenadeEffect.FLARE:
            field = field_of_fire(board, burning.at)
            return any(field[y, x] for x, y in self.posts)
        cloud = reached(board, burning.at, burning.radius_m)
        return any((field_of_fire(board, post) & cloud).any() for post in self.posts)

    def glow(
        self, visible: Mask, marks: set[str], burning: frozenset[object]
    ) -> frozenset[tuple[Square, Light]]:
        """The light, on ground in sight, of lamps other than those of these figures and flares."""
        scene = self.scene
        if scene.board.light is Light.BRIGHT or not scene.loose_lamps:
            return frozenset()
        known = replace(
            scene,
            figures=tuple(f for f in scene.figures if f.side == self.side or f.mark in marks),
            burning=tuple(each for each in scene.burning if each.source in burning),
        )
        levels = light_levels(scene)
        xs, ys = where(visible & (levels > light_levels(known)))
        squares = zip(xs.tolist(), ys.tolist(), strict=True)
        return frozenset(((x, y), Light(levels.item(y, x))) for x, y in squares)
