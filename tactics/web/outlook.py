"""What one side's pages show, in one language. All of it is drawn from that side's view."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby, islice
from typing import Generic, TypeVar

import numpy as np

from tactics.engine.events import AreaUsed, Attacked, Thrown
from tactics.engine.skirmish import events
from tactics.engine.skirmish.report import AttackedFromHiding, Report
from tactics.engine.skirmish.view import View
from tactics.games.common import carried
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.board import Board, WallKind
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import advice, areas, ground, pacing, palette, side_view
from tactics.picture import fights as shapes
from tactics.picture.ground import segments_of
from tactics.picture.shapes import Fill, Layer, Sheet, Strokes
from tactics.picture.tokens import token
from tactics.picture.view import Composer, Picture
from tactics.picture.volley import Volley, die_icon
from tactics.present.cards import card_of
from tactics.present.news import mission
from tactics.referee.referee import Referee
from tactics.referee.retelling import retold
from tactics.referee.roles import Role
from tactics.sight.directions import Array
from tactics.system.i18n import _, language, pgettext
from tactics.web import wire
from tactics.web.pieces import Cutter
from tactics.web.wire import Data, Gallery, Parcel, css
from tactics.words import captions, fights, log, names

S = TypeVar("S")

LOG_LINES, WHOLE_LOG = 20, 400
MOST_BEATS = 24  # beyond these, a page is simply shown the present
_FRAMES = 16  # a second, of an attack
_WOOD = (196, 118, 48)
_ATTACKS = Attacked | AttackedFromHiding | Thrown


@dataclass(frozen=True, eq=False)
class Dispatch:
    """Some of a message, with all that it names."""

    data: Data = field(default_factory=dict)
    parcel: Parcel = field(default_factory=Parcel)


def notice(text: str) -> Dispatch:
    return Dispatch({"notice": text})


@derived
def _cards(figure: Figure) -> dict[object, tuple[Data, Gallery]]:
    return {}


def card(
    scene: Scene, figure: Figure, gallery: Gallery, *, armed: bool, enemy: bool = False
) -> Data:
    colour = palette.side_colour(scene, figure.side)
    key = language(), armed, enemy, colour, scene.rules, scene.options, carried(scene, figure)
    if key not in (kept := _cards(figure)):
        shape, own = replace(token(scene, figure), facing=0), Gallery()
        data: Data = {"mark": figure.mark, "name": figure.label, "at": figure.body.middle}
        data |= {"image": own.token(shape), "health": shape.health or 0}
        data |= {"health_colour": css(palette.health_colour(shape.health or 0))}
        told = card_of(scene, figure, armed=armed, enemy=enemy)
        facts = [told.state, told.values, *(line.text for line in told.lines)]
        kept[key] = data | {"facts": facts}, own
    gallery.update(kept[key][1])
    return kept[key][0]


def dice(volley: Volley, gallery: Gallery) -> list[Data]:
    return [
        {"image": gallery.icon(die_icon(sides), colour), "face": face, "label": label}
        for sides, face, label, colour in volley.dice
    ]


def flipbook(volley: Volley, seconds: float, parcel: Parcel) -> Data:
    frames, lands = [], 0.0
    for n in range(round(seconds * _FRAMES)):
        volley.age = n / _FRAMES
        lands = lands if volley.landed else volley.age
        frames.append(parcel.put(wire.joined(volley.shapes())))
    return {"seconds": seconds, "frames": frames, "lands": lands}


def legend(entries: Iterable[tuple[Fill, str]], gallery: Gallery) -> list[Data]:
    return [{"image": gallery.square(fill), "text": text} for fill, text in entries]


@derived
def _doors(board: Board) -> Layer:
    """A map's own picture has its walls, but shows neither an open door nor painted cover."""
    doors = [wall for wall in board.walls if wall.kind is WallKind.DOOR]
    shut, ajar = (segments_of(d for d in doors if d.open == state) for state in (False, True))
    return (
        ground.furniture(board),
        Strokes(shut, palette.INK, 4, 0.17),
        Strokes(shut, _WOOD, 2, 0.12),
        Strokes(ajar, _WOOD, 2, 0.06, dashed=True),
        *ground.curtains(board),
    )


class SideShow(Generic[S]):
    """Keeps the page up to date, and the latest beats: what happened, for a page to play."""

    def __init__(self, source: S, role: Role, cutter: Cutter) -> None:
        self.source, self.role, self.side, self.page = source, role, role.side or "", Dispatch()
        self.with_evidence: Dispatch | None = None  # for a screen, on which a shot stays drawn
        self.beats = deque[tuple[int, Dispatch]](maxlen=MOST_BEATS + 1)
        self.counted = 0
        self.composer, self._cutter = Composer(), cutter
        self.composer.names = True

    def groundwork(self) -> Iterator[object]:
        """Short steps that only fill caches, so that `refresh` fits between two frames."""
        return iter(())

    @property
    def view(self) -> View:
        """All that the side's pages may be told."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def add_beat(self, beat: Dispatch) -> None:
        self.counted += 1
        self.beats.append((self.counted, beat))

    def board(
        self, scene: Scene, picture: Picture, parcel: Parcel, explored: Sequence[Array] | None
    ) -> Data:
        parts, doors = [], _doors(scene.board) if scene.board.backdrop else ()
        for shape in (*picture.ground, *picture.light, *picture.shading, *doors, *picture.walls):
            if isinstance(shape, Sheet):
                parts += self._cutter.pieces(shape, explored, self.side)
            else:
                parts.append(wire.part(shape))
        return {
            "title": names.scenario_text(scene.title),
            "side": names.side_title(self.side),
            "colour": css(palette.side_colour(scene, self.side)),
            "size": (scene.board.width, scene.board.height),
            "known": _known(explored),
            "still": parcel.put(*parts),
            "rest": parcel.shapes(picture.rest),
            "figures": [
                card(scene, figure, parcel.gallery, armed=True)
                for figure in scene.figures
                if figure.side == self.side
            ],
        }


def _told(reports: list[Report]) -> tuple[list[fights.Note], bool | None]:
    """The log's lines, and whether there was an attack; None if nothing happened on the board."""
    notes = [note for note in fights.condensed(reports) if note.tone != "thought"]
    lively = [r for r in reports if pacing.seconds(r) and not isinstance(r.event, events.TurnBegan)]
    return notes, any(isinstance(r.event, _ATTACKS) for r in lively) if lively else None


def _shot(report: Report, gallery: Gallery) -> Data:
    assert isinstance(report.event, _ATTACKS)
    title, *lines = captions.of_report(report)
    event, scene = report.event, report.before.scene
    struck = [each for each in event.outcomes if isinstance(each.defender.target, Figure)]
    sums = [log.outcome_line(scene, event, each) for each in struck] if len(struck) > 1 else []
    return {
        "title": title,
        "lines": lines,
        "dice": dice(Volley(event, scene), gallery),
        "results": [
            (names.target_name(each.defender.target), captions.result(each), each.hit)
            for each in struck
        ],
        "spare": [n for n, line in enumerate(lines) if line in sums],
        "seconds": pacing.reading(len(struck)),
        "places": advice.places(report),
        "side_view": wire.from_the_side(side_view.beside(scene, advice.attack_in(report)), gallery),
    }


def _known(explored: Sequence[Array] | None) -> list[list[float]] | None:
    """Two corners of the ground that has been explored."""
    if not explored:
        return None
    points = np.concatenate(explored)
    return [np.floor(points.min(0)).tolist(), np.ceil(points.max(0)).tolist()]


def _walker(report: Report) -> str | None:
    return report.event.mark if isinstance(report.event, events.Stepped) else None


class FightOutlook(SideShow[Referee]):
    def __init__(self, referee: Referee, role: Role, cutter: Cutter) -> None:
        super().__init__(referee, role, cutter)
        self.referee, self._entries = referee, list(referee.entries)

    @property
    def view(self) -> View:
        return self.referee.view(self.role)

    def groundwork(self) -> Iterator[object]:
        report = None
        for report in self.referee.reports_since(self.role, len(self._entries)):
            yield report
        if report and self.side in self.referee.sides:
            view = self.referee.view(self.role)
            yield shapes.explored(view)
            yield shapes.fog(view)
            yield from map(wire.part, shapes.fog(view))

    def _picture(self, view: View, attack: Verdict | BurstVerdict | None = None) -> Picture:
        self.composer.overlay = view.scene.board.backdrop is None
        shooter = attack.shooter if attack else view.active
        return self.composer.compose(
            view.scene, shooter, attack, shading=shapes.fog(view), beneath=shapes.marks(view)
        )

    def _pieces_of(self, view: View, parcel: Parcel) -> list[str]:
        return parcel.shapes((*shapes.marks(view), *self.composer.pieces(view.scene, {})))

    def _walk(self, mark: str, steps: list[Report]) -> Dispatch:
        views, parcel = [steps[0].before, *(step.after for step in steps)], Parcel()
        path = [v.scene.by_mark[mark].body.middle for v in views if mark in v.scene.by_mark]
        last = next(view for view in reversed(views) if mark in view.scene.by_mark)
        beat = {"seconds": pacing.STEP * len(steps), "path": path, "focus": path[-1]}
        return Dispatch(beat | {"rest": self._pieces_of(last, parcel)}, parcel)

    def _attack(self, report: Report) -> Dispatch:
        assert isinstance(report.event, _ATTACKS)
        parcel, attack = Parcel(), advice.attack_in(report)
        volley = Volley(report.event, report.before.scene)
        beat = flipbook(volley, pacing.seconds(report), parcel) | {
            "rest": parcel.shapes(self._picture(report.before, attack).rest),
            "landed": parcel.shapes(self._picture(report.after, attack).rest),
            "shot": _shot(report, parcel.gallery),
            "focus": volley.focus,
        }
        return Dispatch(beat, parcel)

    def _add_beats(self) -> bool:
        """False if nothing has happened that the side is told of."""
        entries, known = self.referee.entries, self._entries
        self._entries = list(entries)
        if known and entries[len(known) - 1 : len(known)] != known[-1:]:
            return True  # something was taken back
        fresh = [self.referee.reports(self.role, n) for n in range(len(known), len(entries))]
        reports = [report for told in fresh for report in told if pacing.seconds(report)]
        for mark, group in groupby(reports[-8 * MOST_BEATS :], _walker):
            if mark:
                self.add_beat(self._walk(mark, list(group)))
            for report in () if mark else group:
                if isinstance(report.event, _ATTACKS):
                    self.add_beat(self._attack(report))
        return any(fresh)

    def _history(self) -> tuple[list[Data], Report | None]:
        """The end of the log, and the latest attack unless somebody has stirred since."""
        notes, shot, settled = list[fights.Note](), None, False
        for index in reversed(range(len(self._entries))):
            if len(notes) >= LOG_LINES:
                break
            told, attacked = self.referee.told(self.role, index, _told)
            notes[:0] = told
            if attacked and not settled:
                reports = self.referee.reports(self.role, index)
                shot = [report for report in reports if isinstance(report.event, _ATTACKS)][-1]
            settled |= attacked is not None
        return [{"text": note.text, "tone": note.tone} for note in notes[-LOG_LINES:]], shot

    def _lines(self) -> list[tuple[int, fights.Note]]:
        """With their entries, the latest first."""
        entries = reversed(range(len(self._entries)))
        told = ((n, self.referee.told(self.role, n, _told)[0]) for n in entries)
        return [*islice(((n, note) for n, notes in told for note in reversed(notes)), WHOLE_LOG)]

    def whole_log(self) -> list[Data]:
        return [{"text": note.text, "tone": note.tone} for _entry, note in reversed(self._lines())]

    def moment(self, back: int) -> Dispatch | None:
        if back >= len(lines := self._lines()):
            return None
        (entry, note), parcel = lines[back], Parcel()
        report = self.referee.reports(self.role, entry)[note.report]
        picture = self._picture(report.after, advice.attack_in(report))
        # The pieces of a map's picture stay the present ones; that moment's shroud covers them.
        explored = shapes.explored(self.referee.view(self.role))
        board = self.board(
            report.after.scene, picture.plus(advice.spotlight(report)), parcel, explored
        )
        focus = next(reversed(advice.places(report)), None)
        shown = {"still": board["still"], "rest": board["rest"], "focus": focus}
        return Dispatch({"t": "moment", "text": note.text, **shown}, parcel)

    def _standing(self, view: View, gallery: Gallery) -> Data:
        scene, result = view.scene, view.result
        stage = _("Round {round}").format(round=view.round)
        stage = _("Free play") if view.free else _("Deployment") if view.deploying else stage
        sides = scene.sides if scene.mission.objectives or not view.free else ()
        ended = None
        if result:
            verdict = {self.side: _("Victory"), None: ""}.get(result.winner, _("Defeat"))
            text = f"{fights.winner(result)}. {fights.ending(result)}"
            told = list(retold(self.referee, self.role).values())
            ended = {"title": verdict or fights.winner(result), "text": text, "story": told}
        return {
            "stage": stage,
            "about": names.scenario_text(scene.description),
            "status": pgettext("status", "{who} is acting").format(who=view.active.label)
            if view.active
            else "",
            "focus": view.active and view.active.body.middle,
            "order": [
                card(scene, figure, gallery, armed=False) | {"active": figure == view.active}
                for figure in (() if view.free else view.in_order)
            ],
            "objectives": [
                {"text": text, "struck": struck}
                for side in sides
                for text, struck in fights.standing(view, self.referee.targets, side)
            ],
            "mission": [asdict(task) for task in mission(view, self.referee.targets)],
            "legend": legend(shapes.legend(view, moving=False), gallery),
            "result": ended,
        }

    def refresh(self) -> None:
        if self.side not in self.referee.sides:
            self._entries = list(self.referee.entries)
            self.page = self.with_evidence = notice(_("Your side is not in this fight."))
            return
        if not self._add_beats() and "size" in self.page.data:
            return
        view, parcel = self.referee.view(self.role), Parcel()
        notes, shot = self._history()
        picture = self._picture(view)
        data = self.board(view.scene, picture, parcel, shapes.explored(view))
        data |= self._standing(view, parcel.gallery)
        data |= {"log": notes, "shot": shot and _shot(shot, parcel.gallery)}
        self.page = self.with_evidence = Dispatch(data, parcel)
        if shot and (attack := advice.attack_in(shot)):
            picture = self._picture(view, attack)
        elif shot and isinstance(shot.event, AreaUsed):
            picture = picture.above(areas.went_off(view.scene.board, shot.event))
        else:
            return
        parcel = Parcel(parcel)
        self.with_evidence = Dispatch(data | {"rest": parcel.shapes(picture.rest)}, parcel)
