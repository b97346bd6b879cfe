"""Where the aiming tools are used: on the range, or on a figure's turn in a fight."""

import pygame

from tactics.engine.commands import AreaFire, Fire, Throw
from tactics.games.reasons import Reason
from tactics.games.verdict import Attack, BurstVerdict, Call, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Point
from tactics.model.scene import Scene
from tactics.picture.shapes import Layer
from tactics.picture.view import Composer, Picture
from tactics.window.board.calls import Calls
from tactics.window.board.tool import Tool
from tactics.window.board.viewport import Viewport
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets


class Post(Tool):
    """A tool itself, which gets the drags and right clicks that an aiming tool has no use for."""

    shell: Shell
    view: Viewport
    composer: Composer

    @property
    def scene(self) -> Scene:
        """As the shooter's side knows it."""
        raise NotImplementedError

    @property
    def shooter(self) -> Figure | None:
        raise NotImplementedError

    @property
    def calls(self) -> Calls | None:
        """None unless the game master is aiming."""
        raise NotImplementedError

    @property
    def ready(self) -> bool:
        """Whether the shooter has the time to attack."""
        return True

    def objection(self, order: Fire | AreaFire | Throw) -> Reason | None:
        """What speaks against the order besides its verdict."""
        return None

    def unarmed(self) -> str:
        """How a shooter gets a weapon for area fire here, if there is a way."""
        return ""

    def without_grenades(self) -> str:
        """How a shooter gets grenades here, if there is a way."""
        return ""

    def air_actions(self) -> list[Action]:
        return []

    def unshaded(self) -> Picture:
        """With no field of fire."""
        return self.shown(None)

    def fire(self, order: Fire | AreaFire | Throw) -> None:
        raise NotImplementedError

    def shown(self, attack: Verdict | BurstVerdict | None, shading: Layer | None = None) -> Picture:
        raise NotImplementedError

    def frame(
        self,
        ui: Widgets,
        rect: pygame.Rect,
        main: Action,
        options: list[Action],
        aside: Action | None = None,
    ) -> pygame.Rect:
        """Draw the shooter above and the buttons below; return the room between."""
        raise NotImplementedError

    def call_for(self, aim: object) -> Call:
        return self.calls.call_for(self.shooter, aim) if self.calls and self.shooter else Call()

    def call_actions(self, attack: Attack | None) -> list[Action]:
        return self.calls.actions(self.scene, attack) if self.calls else []


class AimingTool(Tool):
    def __init__(self, post: Post) -> None:
        self.post, self.view = post, post.view

    @property
    def offered(self) -> bool:
        return self.post.ready

    def grabs(self, point: Point) -> bool:
        return self.post.grabs(point)

    def drag(self, start: Point, point: Point) -> None:
        self.post.drag(start, point)

    def drop(self) -> None:
        self.post.drop()

    def abandon(self) -> None:
        self.post.abandon()

    def other_click(self, point: Point) -> None:
        self.post.other_click(point)
