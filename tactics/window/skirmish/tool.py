"""What a fight's own tools share, and the two that need no figure to act: deploying and waiting."""

from collections.abc import Callable
from dataclasses import replace

import pygame

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.pointing import footprints
from tactics.engine.skirmish.vantage import Vantage, vantage
from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square, square_at
from tactics.picture import advice, evidence, palette
from tactics.picture import fights as shapes
from tactics.picture.shapes import Layer
from tactics.picture.view import Picture
from tactics.system.i18n import _
from tactics.window.board.cards import acting_card, card
from tactics.window.board.tool import Tool
from tactics.window.skirmish.post import FightPost
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names, reasons


class FightTool(Tool):
    def __init__(self, post: FightPost) -> None:
        self.post, self.screen = post, post.stage

    @property
    def known(self) -> View:
        return self.post.known

    @property
    def figure(self) -> Figure:
        assert self.known.active is not None
        return self.known.active

    def picture(self) -> Picture:
        return self.screen.picture()


class Waiting(FightTool):
    """While the computer plays, an order is being shown, or the fight is over."""

    def __init__(self, post: FightPost, sum_up: Callable[[], object]) -> None:
        super().__init__(post)
        self._sum_up = sum_up

    def hint(self) -> str:
        screen, fight = self.screen, self.screen.referee
        if screen.playback.report:
            return ""
        if fight.result:
            return f"{fights.winner(fight.result)}. {fights.ending(fight.result)}"
        if self.post.mastering:
            return _("The computer waits for the game master.")
        # Who plays an unseen figure would tell that there is one.
        return _("The computer is playing.") if screen.known.active else ""

    def actions(self) -> list[Action]:
        over = self.screen.known.result is not None
        return [Action("summary", _("The result"), self._sum_up, "r", "flag")] * over

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        screen, column = self.screen, Column(rect)
        known = screen.known
        if known.active:
            acting_card(ui, column, known, _("To act"))
        else:
            text = fights.winner(known.result) if known.result else _("Waiting…")
            ui.text(
                text, column.take(64, 8).midleft, 17, palette.MUTED, bold=True, width=rect.width
            )
        with ui.scrolling("waiting", column.take(rect.bottom - column.y - 50)) as rest:
            screen.objectives(ui, rest)
        for action in self.actions():
            ui.button(
                action, rect.move_to(height=44).move_to(bottom=rect.bottom), "primary", "keyed"
            )


class Deploying(FightTool):
    def __init__(self, post: FightPost) -> None:
        super().__init__(post)
        self._picked: str | None = None
        self._wish: commands.Deploy | None = None  # the last of a drag that is allowed
        self._last: commands.Deploy | None = None
        self._shown: tuple[object, Vantage, Layer] | None = None

    @property
    def _own(self) -> list[Figure]:
        return [figure for figure in self.known.scene.figures if figure.side == self.known.side]

    @property
    def _figure(self) -> Figure | None:
        return next((f for f in self._own if f.mark == self._picked), next(iter(self._own), None))

    def _next(self) -> None:
        if figure := self._figure:
            self._picked = self._own[(self._own.index(figure) + 1) % len(self._own)].mark

    def actions(self) -> list[Action]:
        return [
            self.post.button("ready", _("Ready"), commands.Ready(), "e space", "check"),
            Action("next", _("Next figure"), self._next, "s", "next"),
        ]

    def hint(self) -> str:
        return _("Drag your figures within your zone, then press Ready.")

    def grabs(self, point: Point) -> bool:
        figure = self.known.scene.by_square.get(square_at(point))
        if mine := figure in self._own:
            self._picked = figure.mark if figure else None
        return mine

    def drag(self, start: Point, point: Point) -> None:
        if (figure := self._figure) is None:
            return
        (x, y), (from_x, from_y) = square_at(point), square_at(start)
        at = (figure.at[0] + x - from_x, figure.at[1] + y - from_y)
        wish = self._last = commands.Deploy(figure.mark, at)
        self._wish = self._wish if self.post.objection(wish) else wish

    def drop(self) -> None:
        if self._last and (refusal := self.post.objection(self._last)):
            self.screen.shell.toast(reasons.sentence(refusal))
        if self._wish:
            self.post.order(self._wish)
        self.abandon()

    def abandon(self) -> None:
        self._wish = self._last = None

    def click(self, point: Point) -> None:
        if not self.grabs(point) and (figure := self._figure):
            self.post.order(self._wish_at(figure, point))

    def _wish_at(self, figure: Figure, point: Point) -> commands.Deploy:
        wishes = [commands.Deploy(figure.mark, at) for at in footprints(point, figure.body)]
        return next((w for w in wishes if not self.post.objection(w)), wishes[0])

    def _considered(self, figure: Figure) -> tuple[Figure, Square]:
        """The square dragged to, or pointed at in the zone; else where the figure stands."""
        point = self.screen.view.point
        if self._wish or point is None:
            return figure, self._wish.at if self._wish else figure.at
        if (there := self.known.scene.by_square.get(square_at(point))) and there in self._own:
            return there, there.at
        wish = self._wish_at(figure, point)
        return figure, figure.at if self.post.objection(wish) else wish.at

    def _vantage(self, figure: Figure) -> tuple[Vantage, Layer]:
        figure, at = self._considered(figure)
        if not (self._shown and self._shown[0] == (self.known, figure.mark, at)):
            found = vantage(self.known, figure, at)
            layer = *shapes.fog(self.screen.known), *advice.commanded(found)
            self._shown = (self.known, figure.mark, at), found, layer
        return self._shown[1:]

    def picture(self) -> Picture:
        scene, figure = self.screen.scene, self._figure
        shading = self._vantage(figure)[1] if figure else None
        if figure and self._wish:
            scene = scene.with_figure(figure := replace(figure, at=self._wish.at))
        picture = self.screen.picture(None, shading, scene)
        halo = evidence.halo(figure, palette.WHITE) if figure else ()
        return picture.above(halo)

    def _describe(self, ui: Widgets, column: Column, figure: Figure) -> None:
        found, square = self._vantage(figure)[0], names.spot(self._considered(figure)[1])
        column.y += 10
        ui.heading(_("From {square}").format(square=square), column)
        lines = fights.about_vantage(found)
        for line, ink in zip(lines, (palette.TEXT, palette.BLOCKED), strict=False):
            ui.paragraph(line, column, 13, ink, 4)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        column, (ready, following) = Column(rect), self.actions()
        title = _("{side} deploys").format(side=names.side_title(self.known.side or ""))
        ui.text(title, column.take(30, 6).midleft, 18, bold=True, width=rect.width)
        with ui.scrolling("deploying", column.take(rect.height - 90)) as rest:
            card(ui, rest, self.known.scene, _("Picked"), self._figure, [following], armed=True)
            ui.paragraph(
                names.scenario_text(self.screen.referee.scene.description) or self.hint(),
                rest,
                13,
                palette.MUTED,
                12,
            )
            self.screen.objectives(ui, rest)
            if figure := self._figure:
                self._describe(ui, rest, figure)
        ui.button(ready, rect.move_to(height=44).move_to(bottom=rect.bottom), "primary", "keyed")
