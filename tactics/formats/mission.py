"""The [skirmish] table of a scenario."""

from tactics.formats.schema import SkirmishTable
from tactics.formats.toml_lines import Keys
from tactics.formats.typed_toml import Document
from tactics.model.mission import Mission, Objective, Zone
from tactics.model.scene import Scene
from tactics.system.i18n import _


def read_mission(document: Document, table: SkirmishTable, scene: Scene) -> Mission:
    def side(name: str) -> str:
        # A side without figures is no error here: a map may be saved before they are placed.
        return next((s for s in scene.sides if s.casefold() == name.casefold()), name)

    zones = {name: Zone(zone.at, zone.size) for name, zone in table.zones.items()}
    ground = tuple(Zone(mark.at, mark.size) for mark in table.ground)
    placed: list[tuple[Keys, Zone]] = [(("zones", name), zone) for name, zone in zones.items()]
    for place_keys, zone in (*placed, *((("ground", n), mark) for n, mark in enumerate(ground))):
        far = (zone.at[0] + zone.size[0] - 1, zone.at[1] + zone.size[1] - 1)
        if not (scene.board.holds(zone.at) and scene.board.holds(far)):
            cause = _("this zone reaches outside the map.")
            raise document.error(["skirmish", *place_keys], cause)
    objectives = []
    for n, goal in enumerate(table.objectives):
        keys = ("skirmish", "objectives", n)
        if (goal.zone is None) == goal.kind.has_zone:
            cause = _("hold and exit need a zone, and the other kinds take none.")
            raise document.error(keys, cause)
        place = goal.zone and document.pick([*keys, "zone"], goal.zone, zones)
        target = goal.target and document.pick([*keys, "target"], goal.target, scene.by_mark)
        objectives.append(
            Objective(side(goal.side), goal.kind, place, goal.rounds, goal.count, target)
        )
    deploy = {
        side(s): document.pick(["skirmish", "deploy", s], zone, zones)
        for s, zone in table.deploy.items()
    }
    return Mission(table.rounds, table.fog, zones, deploy, tuple(objectives), ground, table.explore)
