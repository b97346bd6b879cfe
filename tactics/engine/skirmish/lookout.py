"""What the figures of one side see and feel from where they stand."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from tactics.model.board import Light, Mask, remembered
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Square
from tactics.model.kit import Burning
from tactics.model.scene import Edition, Scene
from tactics.model.weapon import GrenadeEffect
from tactics.rules import game_of
from tactics.sight.field import field_of_fire
from tactics.sight.index import where
from tactics.sight.light import light_levels
from tactics.sight.line import is_blocked
from tactics.sight.smoke import reached
from tactics.sight.taken import behind_cover_of

_AROUND = ((0, 0), *STEPS)


@lru_cache(maxsize=32)
def _around(posts: frozenset[Square]) -> set[Square]:
    return {(x + dx, y + dy) for x, y in posts for dx, dy in _AROUND}


def squares_of(figures: Iterable[Figure]) -> frozenset[Square]:
    return frozenset([s for f in figures for s in ([f.at] if f.squares == 1 else f.body.squares)])


class Lookout:
    """The figures of one side that are on their feet."""

    def __init__(self, scene: Scene, side: str, mover: str | None) -> None:
        self.scene, self.side, self.game = scene, side, game_of(scene)
        self.watchers = {f.mark: f for f in scene.figures if f.side == side and not f.down}
        self.posts = squares_of(self.watchers.values())
        self.others = [f for f in scene.figures if f.side != side and not f.hidden]
        self.mover = self.watchers.get(mover or "")
        moving = squares_of([self.mover] if self.mover else [])
        self.near = _around(self.posts - moving) | _around(moving)

    def _with(self, seen: Mask, watchers: list[Figure]) -> Mask:
        for watcher in watchers:
            for post in watcher.body.squares:
                sight = self.game.sight(self.scene, post)
                seen |= sight & ~behind_cover_of(self.scene, post) if watcher.ducking else sight
                seen[post[1], post[0]] = True
        return seen

    def visible(self) -> Mask:
        scene, still = self.scene, [w for w in self.watchers.values() if w is not self.mover]

        def together() -> Mask:
            return self._with(np.zeros(scene.board.terrain.shape, bool), still)

        # Those who stand still see the same at every step of a move.
        key = (scene.rules, scene.air, *((w.at, w.squares, w.in_cover) for w in still))
        seen = remembered(scene.board, key, together)
        return self._with(seen.copy(), [self.mover]) if self.mover else seen

    def beside(self, figure: Figure, posts: frozenset[Square]) -> bool:
        return any(
            not is_blocked(self.scene.board, post, (x, y))
            for x, y in figure.body.squares
            for post in posts.intersection([(x + dx, y + dy) for dx, dy in _AROUND])
        )

    def next_to(self, figure: Figure) -> bool:
        return (figure.at in self.near or figure.squares > 1) and self.beside(figure, self.posts)

    def felt(self) -> set[str]:
        """Whoever could be walked into is noticed even in the dark, and even behind a body."""
        felt, links, around = set[str](), self.posts, self.near
        others = self.others
        if self.scene.edition >= Edition.MUZZLE_FLASH:  # before that, not behind a friend's body
            others = others + [f for f in self.scene.figures if f.side == self.side and f.down]
        while links:
            near = [figure for figure in others if figure.at in around or figure.squares > 1]
            found = [f for f in near if f.mark not in felt and self.beside(f, links)]
            felt.update(f.mark for f in found)
            links = squares_of(f for f in found if f.down or f.side is None)
            around = _around(links)
        return {mark for mark in felt if self.scene.by_mark[mark].side != self.side}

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
