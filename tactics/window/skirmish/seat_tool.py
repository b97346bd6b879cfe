"""The one tool for all that the presenter offers: pointing previews, and a click does it."""

from dataclasses import replace
from functools import partial

import pygame

from tactics.engine.secrecy import for_players
from tactics.games import game_of
from tactics.games.verdict import BurstVerdict, Call, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Point, centre, square_at
from tactics.model.scene import Scene
from tactics.picture.comparison import Comparison
from tactics.picture.view import Picture
from tactics.present.data import Button, Choice, Intent, Preview
from tactics.present.presenter import TOOLS, Presenter, ToolKind
from tactics.present.questions import COMPARING
from tactics.present.televising import Televised
from tactics.system.i18n import _
from tactics.window.board.tool import Tool
from tactics.window.board.walk import Walk
from tactics.window.skirmish.post import Post
from tactics.window.skirmish.seat_panel import PanelActions, SeatPanel
from tactics.window.toolkit.actions import Action, cycling
from tactics.window.toolkit.dialogs import Choose, Option
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names


def seat_tools(post: Post) -> list["SeatTool"]:
    """In a preparation, without those that need a turn."""
    preparing = post.stage.referee.preparing
    return [SeatTool(post, kind) for kind in TOOLS if not (preparing and kind.needs_turn)]


class SeatTool(Tool):
    def __init__(self, post: Post, kind: ToolKind) -> None:
        self.post, self.kind, self.view = post, kind, post.stage.view
        self.id, self.label, self.icon, self.key = kind.id, kind.label, kind.icon, kind.key
        self.compares = self.televised = False
        self.reset()

    def reset(self) -> None:
        self.intent = Intent(self.id, keyboard=True)
        self._walk: Walk | None = None
        self._drag: str | None = None  # during one of its own: why its last square is refused

    @property
    def seat(self) -> Presenter:
        """A question is answered to whoever is looking at the screen."""
        return self.post.presenter(self.post.stage.shown_role if self.kind.question else None)

    @property
    def scene(self) -> Scene:
        seat = self.seat
        return seat.known.scene if self.kind.question else seat.scene

    @property
    def offered(self) -> bool:
        return self.kind.question or self.id in self.seat.tools

    @property
    def on_the_rail(self) -> bool:
        return self.kind.belongs(game_of(self.scene))

    def _intent_at(self, point: Point | None) -> Intent:
        return self.post.completed(replace(self.intent, at=point))

    def _preview_at(self, point: Point | None) -> Preview:
        seat, calls, intent = self.seat, self.post.calls, self._intent_at(point)
        plain = seat.preview(intent)
        if not (calls and seat.figure) or self.kind.question:
            return plain
        call = calls.call_for(seat.figure, plain.shot and plain.shot.spot)
        return plain if call == Call() else seat.preview(replace(intent, call=call))

    @property
    def preview(self) -> Preview:
        return self._preview_at(self.view.point)

    def _use(self, intent: Intent) -> None:
        self.intent = replace(intent, call=Call())
        self.post.note(intent)

    def press(self, button: Button) -> None:
        shell = self.post.shell
        if button.refusal:
            shell.toast(button.refusal)
        elif len(button.options) > 1:
            options = [Option(each, each.label, each.detail) for each in button.options]
            shell.ask(Choose(shell, button.label, options, None, self.press))
        elif button.options:
            self.press(button.options[0])
        elif button.order:
            if self.intent.held and isinstance(self._preview_at(self.intent.held).click, Button):
                self.intent = replace(self.intent, held=None)  # or one more click would repeat it
            self.post.order(button.order)

    def click(self, point: Point) -> None:
        click, self._walk = None if self.walk else self._preview_at(point).click, None
        if isinstance(click, Button):
            self.press(click)
        elif isinstance(click, Intent):
            self._use(click)
        elif isinstance(click, Figure):
            self.post.pick(click.mark)
        elif click:
            self.post.shell.toast(click)

    def other_click(self, point: Point) -> None:
        self._walk, self.intent = None, self.post.other_click(self.intent, point)

    def grabs(self, point: Point) -> bool:
        preview = self._preview_at(point)
        if preview.drags:
            self._drag = ""
            if isinstance(preview.click, Figure):
                self.post.pick(preview.click.mark)
        elif not self.post.drags.grabs(point):
            return False
        self._walk = None
        return True

    def drag(self, start: Point, point: Point) -> None:
        if self._drag is None:
            self.post.drags.drag(start, point)
            return
        (x, y), board = square_at(point), self.scene.board
        point = centre((max(0, min(board.width - 1, x)), max(0, min(board.height - 1, y))))
        wish = replace(self.intent, start=start, held=point)
        click = self.seat.preview(wish).click
        self._drag = click.refusal if isinstance(click, Button) else ""
        self.intent = self.intent if self._drag else wish

    def drop(self) -> None:
        refusal, self._drag = self._drag, None
        if refusal is None:
            self.post.drags.drop()
            return
        if refusal:
            self.post.shell.toast(refusal)
        if self.intent.start and isinstance(click := self.preview.click, Button):
            self.reset()
            self.press(click)

    def abandon(self) -> None:
        if self._drag is not None:
            self.reset()
        self._walk = None
        self.post.drags.abandon()

    @property
    def walk(self) -> Walk | None:
        """The slow motion, which any change of the scene ends."""
        scene, walked = self.scene, self._walk.scene if self._walk else None
        if walked and walked is not scene and walked is not for_players(scene):
            self._walk = None
            if scene is for_players(walked):  # it is being presented, so it starts again for that
                self._start_walk()
        return self._walk

    def _start_walk(self) -> None:
        attack = self.preview.attack
        self._walk = Walk(self.scene, attack) if isinstance(attack, Verdict) else None

    def advance(self, seconds: float) -> bool:
        if not (self.walk and self.walk.advance(seconds)):
            return False
        self.view.reveal(self.walk.marker)
        return True

    def _next_target(self) -> None:
        self._use(intent := self.seat.next_target(self._intent_at(self.view.point)))
        self.view.point = None
        if not self.seat.view.preparing and (figure := self.scene.by_mark.get(str(intent.target))):
            self.post.stage.follower.look(figure.body.middle)
            self.post.stage.playback.stop()

    @property
    def question(self) -> Televised | None:
        """For the television. An end that is being dragged is not yet part of it."""
        intent, seat = self._intent_at(None), self.seat
        if not (self.televised and self.post.mastering and intent.start):
            return None
        intent = intent if self._drag is None else replace(intent, held=None)
        return Televised.of(seat.known, intent, seat.figure.mark if seat.figure else None)

    def _button(self, b: Button) -> Action:
        run = partial(self.press, b)
        return Action(b.id, b.label, run, b.key, b.icon, b.enabled, told=b.told, why_not=b.refusal)

    def _choice(self, c: Choice) -> Action:
        refuse, use = partial(self.post.shell.toast, c.refusal), partial(self._use, c.intent)
        run = refuse if c.refusal else use
        return Action(c.id, c.label, run, c.key, c.icon, c.enabled, c.on, told=c.told)

    def _laid_out(self, preview: Preview) -> PanelActions:
        # A button that only a click on the board can reach gets no place in the panel.
        own = (b for b in preview.buttons if b.key or not (b is preview.click or b.then))
        buttons = {button.id: self._button(button) for button in (*preview.deeds, *own)}
        found = PanelActions(buttons.pop("fire", None), [*buttons.values()])
        found.options += map(self._choice, preview.choices)
        if preview.slow_motion:
            able = isinstance(preview.attack, Verdict)
            found.options.append(
                Action("walk", _("Slow motion"), self._start_walk, "w", "play", able)
            )
        if preview.targets:
            following = Action("target", _("Next target"), self._next_target, "t", "next")
            found.target = self.post.target_actions(preview, following)
        if not self.kind.question:
            found.figure = self.post.figure_actions()
            if end := self.seat.end:
                found.end = self._button(end)
                if self.seat.budget:
                    found.end = replace(found.end, run=self.post.end_turn)
        elif self.post.mastering and self.post.shell.sharing.on:
            toggle = partial(setattr, self, "televised", not self.televised)
            label = _("On the television")
            found.options.append(
                Action("televise", label, toggle, "t", "present", on=self.televised)
            )
        return found

    def actions(self) -> list[Action]:
        if self.walk:
            return [
                Action("walk", _("End the slow motion"), self.abandon, "w escape"),
                *self.walk.actions(),
            ]
        preview, intent = self.preview, self._intent_at(None)
        actions = self._laid_out(preview).every
        if keyless := [self._choice(choice) for choice in preview.choices if not choice.key]:
            actions.append(cycling("choice", _("Next choice"), "shift+q", keyless))
        if intent.held or (intent.target and preview.targets):
            anew = partial(self._use, replace(intent, held=None, named=None, stretch=0))
            anew = anew if intent.held else partial(self._use, replace(intent, target=None))
            actions.append(Action("release", _("Aim anew"), anew, "escape"))
        if (calls := self.post.calls) and self.seat.takes_calls and not self.kind.question:
            actions += calls.actions(self.scene, preview.attack, ruled=self.kind.ruled)
        return actions

    def hint(self) -> str:
        if self.televised and (sides := self.post.shell.sharing.kept_from()):
            text = _("Not shown to {sides}, since it would give a figure away.")
            return text.format(sides=names.listed([*map(names.side_name, sides)]))
        walking = _("Space pauses, the arrow keys step, and Esc ends the slow motion.")
        return walking if self.walk else self.post.hint(self.intent, self.preview)

    def caption(self) -> list[str]:
        if self.walk:
            return self.walk.caption()
        preview = self.preview
        return [preview.title, *preview.lines] if preview.title else []

    @property
    def attack(self) -> Verdict | BurstVerdict | None:
        attack = self.walk.verdict if self.walk else self.preview.attack
        return attack if isinstance(attack, Verdict | BurstVerdict) else None

    def picture(self) -> Picture:
        if self.walk:
            return self.walk.picture(self.post.stage.composer, self.post.stage.fog())
        preview = self.preview
        picture = self.post.compose(self.scene, preview, self.attack)
        if self.attack is None:  # the ruler's
            picture = replace(picture, side_view=preview.side_view)
        return picture.above(preview.under).plus(preview.over)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        if self.walk:
            self.walk.panel(ui, rect, self.actions()[0])
            return
        preview = self.preview
        panel = SeatPanel(ui, self.post, self.seat, self.scene, preview, self._laid_out(preview))
        panel.draw(rect, self.kind, self._choice)

    def swap_comparing(self) -> None:
        self._use(replace(self.intent, option="" if self.comparing else COMPARING))

    @property
    def comparing(self) -> bool:
        return self.compares or self.intent.option == COMPARING

    @property
    def comparison(self) -> Comparison | None:
        return self.preview.comparison if self.comparing else None
