"""What helps a player to choose: chances to hit, what a square commands, and where to look."""

from collections.abc import Iterable, Iterator

import numpy as np

from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish.preview import Prospect
from tactics.engine.skirmish.report import AttackedFromHiding, Report
from tactics.engine.skirmish.vantage import Vantage
from tactics.engine.skirmish.view import View
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Point, centre
from tactics.picture import evidence, palette
from tactics.picture.ground import outline
from tactics.picture.shapes import Fill, Layer, Ring, Shape, Squares, Strokes
from tactics.system.i18n import _
from tactics.words import names, shots

BOTH_WAYS = Fill(palette.faded(palette.PARTIAL, 80))
SEES = Fill(palette.faded(palette.FREE, 90), "dots", (0, 80, 60, 130))
SEEN_FROM = Fill(palette.faded(palette.BLOCKED, 80), "hatch", (120, 20, 10, 110))


def chances(view: View, found: Iterable[Prospect], but: str | None = None) -> Iterator[Shape]:
    """Over each enemy in sight. The one aimed at, `but`, has its chance from the line of fire."""
    verdicts = {each.enemy.mark: each.mine for each in found if each.mine.allowed}
    for enemy in () if view.closed else view.enemies:
        if (verdict := verdicts.get(enemy.mark)) is None:
            yield evidence.label_on(enemy, names.percent(0), palette.MUTED, palette.INK, 10)
        elif enemy.mark != but:
            colour = evidence.colour_of(verdict)
            yield evidence.label_on(enemy, shots.chance(verdict), colour, palette.INK, 11)


def commanded(found: Vantage) -> Layer:
    values = found.sees + 2 * found.seen_from.astype(np.uint8)
    looks = {1: SEES, 2: SEEN_FROM, 3: BOTH_WAYS}
    return Squares(values, looks), Strokes(outline(values > 0), palette.PARTIAL, 1.5)


def commanded_legend() -> list[tuple[Fill, str]]:
    return [(SEES, _("sees")), (SEEN_FROM, _("is seen from")), (BOTH_WAYS, _("both ways"))]


def attack_in(report: Report) -> Verdict | BurstVerdict | None:
    attack = report.event.attack if isinstance(report.event, Attacked) else None
    return attack if isinstance(attack, Verdict | BurstVerdict) else None


def places(report: Report) -> list[Point]:
    """Where it happened, the weightiest last. A report holds only what its seat witnessed."""
    event, known = report.event, report.before.scene.by_mark | report.after.scene.by_mark
    actor = event.attack.shooter.mark if isinstance(event, Attacked) else getattr(event, "mark", "")
    figures = [known[actor]] if actor in known else []
    if isinstance(event, Attacked | Thrown | AttackedFromHiding):
        targets = (outcome.defender.target for outcome in event.outcomes)
        figures += [target for target in targets if isinstance(target, Figure)]
    found = [figure.body.middle for figure in (*figures, *report.flashes, *report.spotted)]
    return [*found, centre(event.at)] if isinstance(event, Thrown) else found


def spotlight(report: Report) -> Layer:
    return tuple(Ring(at, 0.7, palette.ACCENT, 3) for at in places(report))
