"""The main tool of a turn: point at the ground to move, at an enemy to shoot."""

import math
from dataclasses import replace
from functools import partial

import pygame

from tactics.engine.skirmish import commands, movement, paths, pointing
from tactics.engine.skirmish.preview import Prospect, best_first, prospects
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.common import engaged
from tactics.games.verdict import Verdict
from tactics.model.board import Spot, middle
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Point, square_at
from tactics.model.terrain import Terrain
from tactics.picture import advice, evidence, palette
from tactics.picture import fights as shapes
from tactics.picture.shapes import Layer, Shape
from tactics.picture.view import Picture
from tactics.system.i18n import N_, _
from tactics.window.aiming.drawing import changing
from tactics.window.board import forms
from tactics.window.board.cards import card, portrait
from tactics.window.board.verdict_panel import banner, verdict_panel
from tactics.window.skirmish.tool import FightTool
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.dialogs import Choose
from tactics.window.toolkit.widgets import Widgets
from tactics.words import captions, fights, names, shots


class Acting(FightTool):
    id, label, icon, key = "act", N_("Act"), "move", "1"
    zigzag = False
    _picked: str | None = None
    _reach: tuple[object, paths.Ways, Layer] | None = None
    _outlook: tuple[View, dict[commands.Move | None, list[Prospect]]] | None = None
    _best: tuple[View, list[Figure]] | None = None

    def reset(self) -> None:
        self.zigzag, self._picked = False, None

    def _ways(self) -> tuple[paths.Ways, Layer]:
        known, zigzag, figure = self.known, self.zigzag, self.figure
        key = known.scene, known.turn, self.screen.known, zigzag
        if not (self._reach and self._reach[0] == key):
            assert known.turn is not None
            ways, area = (
                movement.reach(known.scene, figure, known.turn, zigzag=zigzag),
                tuple[Shape, ...](),
            )
            if len(ways.lengths) > 1 and not known.free:
                one = movement.stride(known.turn, zigzag=zigzag)
                one += movement.pace(known.scene, figure, zigzag=zigzag)
                area = shapes.reachable(known.scene, ways, one, figure.squares)
            self._reach = key, ways, (*shapes.fog(self.screen.known), *area)
        return self._reach[1:]

    def _prospects(self, move: commands.Move | None) -> list[Prospect]:
        if self.known.free:
            return []
        if not (self._outlook and self._outlook[0] == self.known):
            self._outlook = self.known, {}
        if move not in (found := self._outlook[1]):
            for other in [*filter(None, found)]:  # the shots from where it stands are kept
                del found[other]
            found[move] = prospects(self.known, self.figure, move)
        return found[move]

    def _ranked(self) -> list[Figure]:
        """Those who can be shot at, the best shot first."""
        if not (self._best and self._best[0] == self.known):
            self._best = self.known, [each.enemy for each in best_first(self._prospects(None))]
        return self._best[1]

    def _door_at(self, point: Point | None) -> Spot | None:
        return pointing.closed_door(self.known.scene.board, self.figure, point) if point else None

    def _move_to(self, point: Point | None) -> commands.Move | None:
        path = point and pointing.path_to(self.known.scene, self.figure, self._ways()[0], point)
        return commands.Move(path, self.zigzag) if path else None

    @property
    def _enemies(self) -> list[Figure]:
        """Nobody attacks in free play."""
        return [] if self.known.free else self.known.enemies

    def _enemy_at(self, point: Point | None) -> Figure | None:
        return next((e for e in self._enemies if point and e.body.holds(square_at(point))), None)

    @property
    def target(self) -> Figure | None:
        """The enemy pointed at; else the one picked; else the best shot, or the nearest."""
        picked = (enemy for enemy in self._enemies if enemy.mark == self._picked)
        if chosen := self._enemy_at(self.screen.view.point) or next(picked, None):
            return chosen
        if found := self._ranked():
            return found[0]
        own = self.figure

        def distance(enemy: Figure) -> float:
            return math.dist(near := enemy.body.nearest(own.at), own.body.nearest(near))

        return min(filter(own.opposes, self._enemies), key=distance, default=None)

    def _shot(self) -> tuple[commands.Fire, Verdict] | None:
        if (target := self.target) is None:
            return None
        call = self.post.call_for(target.at)
        fire = commands.Fire(self.figure.mark, target.mark, call=call)
        verdict = self.post.judge(fire).attack
        return (fire, verdict) if isinstance(verdict, Verdict) else None

    def _next_target(self) -> None:
        best, target = self._ranked(), self.target
        enemies = [*best, *(enemy for enemy in self.known.enemies if enemy not in best)]
        if target:
            self._picked = enemies[(enemies.index(target) + 1) % len(enemies)].mark
            self.screen.view.point = None
            self.screen.follower.look(self.known.scene.by_mark[self._picked].body.middle)
            self.screen.playback.stop()

    def _choose_stance(self) -> None:
        others = forms.keywords(stance for stance in Stance if stance != self.figure.stance)
        shell, order = self.screen.shell, self.post.order
        shell.ask(
            Choose(
                shell, _("Change stance"), others, None, lambda s: order(commands.ChangeStance(s))
            )
        )

    def _deeds(self) -> list[Action]:
        known, figure, target = self.known, self.figure, self.target
        scene, game = known.scene, game_of(known.scene)
        near = [e for e in (target, *self._enemies) if e and engaged(scene, figure, e)]
        strike = commands.Strike(near[0].mark) if near else None
        blow = self.post.judge(strike).attack if strike else None
        melee = f"{_('Melee')} {shots.chance(blow)}" if blow else _("Melee")
        point = self.screen.view.point or figure.body.middle
        doors = sorted(
            movement.doors_of(scene.board, figure),
            key=lambda door: math.dist(middle(door), point),
        )
        spare = "" if figure.reloads is None else f" ({figure.reloads})"
        duck = (
            (_("Rise"), commands.Rise())
            if figure.in_cover
            else (_("Take cover"), commands.TakeCover())
        )
        use = commands.UseDoor(doors[0]) if doors else None
        no_enemy = _("No enemy is within reach.")
        no_door = _("A door is used from a square next to it.")
        deeds = [
            replace(
                self.post.button("reload", _("Reload") + spare, commands.Reload(), "r", "reload"),
                told=_("Reload"),
            ),
            replace(
                self.post.button("duck", duck[0], duck[1], "c", "shield"),
                told=_("Take cover, or rise"),
            ),
            replace(
                self.post.button("melee", melee, strike, "m", "melee", no_enemy), told=_("Melee")
            ),
            self.post.button("use", _("Use door"), use, "u", "door", no_door),
        ]
        deeds += self.post.keep_watch()
        able = bool(known.turn and known.turn.halves)
        for change in changing(self.screen.shell, scene, figure, self._draw):
            deeds.append(replace(change, enabled=able))
        if game.has("stance"):
            deeds.append(Action("stance", _("Stance"), self._choose_stance, "s", "stance", able))
        if game.has("moving"):
            toggle = partial(setattr, self, "zigzag", not self.zigzag)
            deeds.append(Action("zigzag", _("Zigzag"), toggle, "z", "move", able, self.zigzag))
        return [deed for deed in deeds if not (known.free and deed.id in ("melee", "zigzag"))]

    def _draw(self, weapon: str) -> None:
        self.post.order(commands.Draw(weapon))

    def _fire(self) -> Action:
        shot = self._shot()
        label = (
            _("Fire at {target}").format(target=names.target_name(shot[1].target))
            if shot
            else _("Fire")
        )
        return replace(
            self.post.button("fire", label, shot[0] if shot else None, "f space", "fire"),
            told=_("Fire"),
        )

    def _cycle(self) -> Action:
        return Action(
            "target", _("Next target"), self._next_target, "t", "next", len(self.known.enemies) > 1
        )

    def actions(self) -> list[Action]:
        if self.known.free:
            return [*self._deeds(), *self.post.actions()]
        shot = self._shot()
        return [
            self._fire(),
            self._cycle(),
            *self._deeds(),
            *self.post.actions(),
            *self.post.call_actions(shot[1] if shot else None),
        ]

    def hint(self) -> str:
        turn = self.known.turn
        if self.post.ending():
            undoable = self.screen.referee.can_undo(self.screen.role)
            return _("The turn is ending. Ctrl+Z takes the order back.") * undoable
        if turn and not (turn.halves or turn.stride):
            return _("No action is left. End the turn (E).")
        point, square = self.screen.view.point, self.screen.view.square
        free = square and square not in self.known.scene.by_square and not self._door_at(point)
        if free and not self._move_to(point):
            return fights.no_way(self.known)
        if self.known.free:
            return _("Click a square to walk there.")
        if turn and not turn.halves:
            return _("The move was interrupted. Walk on, or end the turn (E).")
        if turn and turn.stride:
            return _("The move was interrupted; the rest of it is free.")
        if self.post.mastering:
            return _("Click a square to move. Click an enemy to aim, and again to fire.")
        return _("Click a square to move, or an enemy to fire.")

    def caption(self) -> list[str]:
        shot = None if self._move_to(self.screen.view.point) else self._shot()
        return captions.of_shot(self.known.scene, shot[1]) if shot else []

    def click(self, point: Point) -> None:
        screen, square = self.screen, square_at(point)
        enemy = self._enemy_at(point)
        if enemy:
            # The game master's first click only aims, so that a call can be made.
            aimed, self._picked = enemy.mark == self._picked or not self.post.mastering, enemy.mark
            if aimed and (shot := self._shot()):
                self.post.order(shot[0])
        elif door := self._door_at(point):
            self.post.order(commands.UseDoor(door))
        elif move := self._move_to(point):
            self.post.order(move)
        elif self.known.scene.board.holds(square) and not self.figure.body.holds(square):
            closed = self.known.scene.board.terrain_at(square) is Terrain.DOOR
            screen.shell.toast(
                _("A door is used from a square next to it.")
                if closed
                else fights.no_way(self.known)
            )

    def other_click(self, point: Point) -> None:
        enemy = self._enemy_at(point)
        self._picked = enemy.mark if enemy else None

    def _route(self, move: commands.Move) -> list[Shape]:
        label = " · ".join(filter(None, (self._metres(move), self._cost(move))))
        return shapes.route(self.known.scene, self.figure, move.path, self._prospects(move), label)

    def _cost(self, move: commands.Move) -> str:
        return "" if self.known.free else fights.cost(self.post.judge(move).halves)

    def _metres(self, move: commands.Move) -> str:
        squares = movement.length_of(self.figure.at, move.path)
        return _("{metres} m").format(
            metres=names.decimal(squares * float(self.known.scene.board.metres_per_square))
        )

    def picture(self) -> Picture:
        point, shading = self.screen.view.point, self._ways()[1]
        if move := self._move_to(point):
            return self.screen.picture(None, shading).plus(self._route(move))
        shot, door = self._shot(), self._door_at(point)
        picture = self.screen.picture(shot[1] if shot else None, shading)
        if self.post.ready:
            aimed = str(shot[0].target) if shot else None
            picture = picture.plus(advice.chances(self.known, self._prospects(None), aimed))
        return picture.plus(evidence.highlight(door, palette.ACCENT) if door else ())

    def _from_there(self, ui: Widgets, column: Column, move: commands.Move) -> None:
        halves = self.post.judge(move).halves
        banner(
            ui, column.take(32, 8), palette.COOL, "move", self._metres(move), fights.cost(halves)
        )
        spare = self.known.turn is not None and self.known.turn.halves > halves
        found, scene = self._prospects(move), self.known.scene
        lists = (
            (
                _("From there you could shoot") if spare else _("Next turn you could shoot"),
                [(p, p.mine) for p in found if p.mine.allowed and not p.remembered],
                _("Nobody in sight."),
            ),
            (
                _("There you could be shot by"),
                [(p, p.theirs) for p in found if p.theirs.allowed],
                _("Nobody that you know of."),
            ),
        )
        for heading, rows, nobody in lists:
            ui.heading(heading, column)
            for each, verdict in rows:
                row = column.take(26)
                portrait(ui, scene, each.enemy, (row.x + 12, row.centery), 22)
                name = each.enemy.label + (" " + _("(last seen)") if each.remembered else "")
                ui.text(name, (row.x + 30, row.centery), 13, width=row.width - 130)
                ink = palette.BLOCKED if verdict is each.theirs else evidence.colour_of(verdict)
                chance = shots.to_hit(verdict)
                ui.text(chance, row.midright, 13, ink, bold=True, anchor="midright")
            if not rows:
                ui.paragraph(nobody, column, 13, palette.FAINT, 0)
            column.y += 10
        self.screen.objectives(ui, column)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        scene, screen, calls = self.known.scene, self.screen, self.post.calls
        with ui.scrolling(
            "acting", self.post.frame(ui, rect, self._fire(), self._deeds())
        ) as column:
            if self.known.free:
                screen.objectives(ui, column)
            elif move := self._move_to(screen.view.point):
                self._from_there(ui, column, move)
            elif shot := self._shot():
                card(ui, column, scene, _("Target"), shot[1].target, [self._cycle()], enemy=True)
                verdict_panel(ui, column, scene, shot[1], calls.strike if calls else None)
                if (ruling := self.post.judge(shot[0])).halves > 1 and not ruling.refusal:
                    ui.paragraph(
                        _("This weapon takes {cost}.").format(cost=fights.cost(ruling.halves)),
                        column,
                        12,
                        palette.COOL,
                    )
            else:
                ui.paragraph(
                    _("No enemy is in sight. Point at a square to preview a move."),
                    column,
                    14,
                    palette.MUTED,
                    12,
                )
                screen.objectives(ui, column)
