"""The tool for zones, deployment and objectives."""

from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import pygame

from tactics.engine.commands import SetMission
from tactics.formats.values import OneLine, Positive
from tactics.lab.pictures import ground_marks
from tactics.model import limits
from tactics.model.geometry import Point, square_at
from tactics.model.mission import Mission, Objective, ObjectiveKind, Zone
from tactics.picture import fights as shapes
from tactics.picture import palette
from tactics.picture.view import Picture
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _, pgettext
from tactics.window.editing.tool import EditingTool
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Option
from tactics.window.toolkit.form import Field, Form, whole
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names

_GOALS = {
    ObjectiveKind.DOWN: N_("Down"),
    ObjectiveKind.HOLD: N_("Hold a zone"),
    ObjectiveKind.EXIT: N_("Reach an exit"),
    ObjectiveKind.SURVIVE: N_("Survive"),
}
_USES = {
    ObjectiveKind.DOWN: ("target",),
    ObjectiveKind.HOLD: ("zone", "rounds"),
    ObjectiveKind.EXIT: ("zone", "count"),
    ObjectiveKind.SURVIVE: ("rounds",),
}


def _without_zone(mission: Mission, name: str) -> Mission:
    return replace(
        mission,
        zones={other: zone for other, zone in mission.zones.items() if other != name},
        deploy={side: other for side, other in mission.deploy.items() if other != name},
        objectives=tuple(goal for goal in mission.objectives if goal.zone != name),
    )


class MissionTool(EditingTool):
    id, label, icon, key = "zone", N_("Mission"), "flag", "f8"
    shaded = False
    _drawn: Zone | None = None
    _marking = False  # the ground for the lab, instead of zones

    @property
    def _mission(self) -> Mission:
        return self.bench.scene.mission

    def _set(self, mission: Mission) -> None:
        self.bench.do(SetMission(mission))

    def _sides(self) -> list[Option]:
        mission = self._mission
        sides = [*self.bench.scene.sides, *mission.deploy, *(g.side for g in mission.objectives)]
        return [
            Option(side, names.side_name(side)) for side in dict.fromkeys(sides or ["blue", "red"])
        ]

    def _edit_zone(self, name: str, zone: Zone) -> None:
        mission = self._mission
        owner = next((side for side, other in mission.deploy.items() if other == name), None)
        owners = [Option(None, _("nobody")), *self._sides()]
        fields = [
            Field("name", _("Name"), name, OneLine, span=2),
            Field("side", _("Deployment zone of"), owner, options=owners, span=2),
        ]

        def done(values: dict[str, Any]) -> None:
            new, rest = values["name"], _without_zone(mission, name)
            if not new or new in rest.zones:
                raise TacticsError(_("Give the zone a name of its own."))
            goals = (replace(g, zone=new) if g.zone == name else g for g in mission.objectives)
            deploy = {**rest.deploy, **({values["side"]: new} if values["side"] else {})}
            zones = {**rest.zones, new: zone}
            self._set(replace(rest, zones=zones, deploy=deploy, objectives=tuple(goals)))

        remove = Action("remove", _("Remove"), partial(self._set, _without_zone(mission, name)))
        shell, extra = self.bench.shell, [remove] if name in mission.zones else []
        shell.ask(Form(shell, _("Zone"), fields, done, extra=extra))

    def _edit_objective(self, index: int) -> None:
        mission, shell, sides = self._mission, self.bench.shell, self._sides()
        goals = mission.objectives
        contested = next((z for z in mission.zones if z not in mission.deploy.values()), None)
        kind = ObjectiveKind.HOLD if contested else ObjectiveKind.DOWN
        first = Objective(str(sides[0].value), kind, contested, 3)
        goal = goals[index] if index < len(goals) else first
        zones = [
            Option(None, pgettext("zone", "none")),
            *(Option(name, names.zone_name(name)) for name in mission.zones),
        ]
        targets = [
            Option(None, _("every enemy")),
            *(Option(f.mark, f.label) for f in self.bench.scene.figures),
        ]

        def detail(key: str, label: str, **how: Any) -> Field:
            field = Field(key, label, getattr(goal, key), span=2, **how)
            return replace(field, applies=lambda values: key in _USES[values["kind"]])

        kinds = [Option(kind, _(title)) for kind, title in _GOALS.items()]
        fields = [
            Field("side", _("Side"), goal.side, options=sides, span=4),
            Field("kind", _("Wins by"), goal.kind, options=kinds, span=4),
            detail("zone", _("Zone to hold or reach"), options=zones),
            detail("target", _("Figure to down"), options=targets),
            detail("rounds", _("Rounds to hold or survive"), kind=Positive),
            detail("count", _("Figures that must get away"), kind=Positive),
        ]

        def put(*new: Objective) -> None:
            self._set(replace(mission, objectives=(*goals[:index], *new, *goals[index + 1 :])))

        def done(values: dict[str, Any]) -> None:
            if "zone" in values and values["zone"] is None:
                raise TacticsError(_("This needs a zone. Drag one out on the board first."))
            put(Objective(**values))

        remove = [Action("remove", _("Remove"), put)] if index < len(goals) else []
        shell.ask(Form(shell, _("Objective"), fields, done, extra=remove))

    def _edit_limits(self) -> None:
        mission, shell = self._mission, self.bench.shell
        rounds = mission.rounds or self.bench.scene.house.skirmish.rounds
        label = _("A draw after this many rounds")
        fields = [
            Field("rounds", label, rounds, whole(1, limits.ROUNDS), span=2),
            Field("fog", _("Fog of war"), mission.fog, span=2),
            Field("explore", _("Exploring (with fog)"), mission.explore, span=2),
        ]
        shell.ask(
            Form(shell, _("Rounds and fog"), fields, lambda v: self._set(replace(mission, **v)))
        )

    def actions(self) -> list[Action]:
        add = partial(self._edit_objective, len(self._mission.objectives))
        mark = partial(setattr, self, "_marking", not self._marking)
        return [
            Action("objective", _("Add an objective"), add, "n", "plus"),
            Action("limits", _("Rounds and fog"), self._edit_limits, "shift+g", "end_turn"),
            Action("ground", _("Mark the lab's ground"), mark, "shift+m", "heat", on=self._marking),
        ]

    def _mark(self, zone: Zone) -> None:
        """A click on a mark takes it away."""
        marks = self._mission.ground
        rest = tuple(mark for mark in marks if zone.size != (1, 1) or not mark.holds(zone.at))
        self._set(replace(self._mission, ground=(*marks, zone) if rest == marks else rest))

    def hint(self) -> str:
        if self._marking:
            return _(
                "Click for all that can be walked to from a square, or drag out a rectangle. "
                "Click a mark to remove it."
            )
        return _("Drag out a zone on the board. Click one to change it.")

    def grabs(self, point: Point) -> bool:
        return True

    def drag(self, start: Point, point: Point) -> None:
        (ax, ay), (bx, by) = map(self.bench.nearest_square, (start, point))
        self._drawn = Zone((min(ax, bx), min(ay, by)), (abs(bx - ax) + 1, abs(by - ay) + 1))

    def drop(self) -> None:
        free = (_("zone {number}").format(number=n) for n in count(1))
        if self._drawn and self._marking:
            self._mark(self._drawn)
        elif self._drawn:
            self._edit_zone(
                next(name for name in free if name not in self._mission.zones), self._drawn
            )
        self.abandon()

    def abandon(self) -> None:
        self._drawn = None

    def click(self, point: Point) -> None:
        under = [item for item in self._mission.zones.items() if item[1].holds(square_at(point))]
        if under and not self._marking:
            self._edit_zone(*under[-1])
        elif self.bench.square(point):
            self.drag(point, point)
            self.drop()

    def picture(self) -> Picture:
        scene = self.bench.scene
        areas = [*shapes.zones(scene, deploying=True, unused=True)]
        areas += ground_marks(scene) if self._marking else ()
        areas += shapes.zone(self._drawn, palette.ACCENT, "") if self._drawn else ()
        return self.composer.compose(scene, beneath=areas)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        scene, mission = self.bench.scene, self._mission
        top = self.intro(ui, rect, _("Zones and objectives"), self.hint())
        ui.grid(self.actions(), top, height=34, face="keyed")
        with ui.scrolling("mission", top.take(rect.bottom - top.y)) as column:
            ui.heading(_("Objectives"), column)
            for n, goal in enumerate(mission.objectives):
                label = f"{names.side_title(goal.side)}: {fights.objective(scene, goal)}"
                edit = partial(self._edit_objective, n)
                ui.button(Action(f"goal:{n}", label, edit), column.take(28, 4))
            if not mission.objectives:
                ui.paragraph(_("None: the last side standing wins."), column, 13, palette.FAINT)
            column.y += 8
            ui.heading(_("Zones"), column)
            for name, zone in mission.zones.items():
                edit = partial(self._edit_zone, name, zone)
                action = Action(f"zone:{name}", names.zone_name(name), edit)
                draw_row(ui, action, column.take(28, 4), f"{zone.size[0]} × {zone.size[1]}")
