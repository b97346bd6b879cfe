"""A preparation or a lesson's board on the pages: no referee, no turns, nothing to order."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tactics.engine.events import Attacked, Thrown
from tactics.engine.secrecy import attack_for_players, for_players, gives_away, without_notes
from tactics.engine.skirmish.view import View
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Point
from tactics.model.scene import Scene
from tactics.picture import evidence, palette
from tactics.picture.view import legend as legend_of
from tactics.picture.volley import Volley
from tactics.system.i18n import N_, _
from tactics.web.outlook import Dispatch, SideShow, dice, flipbook, legend, notice
from tactics.web.wire import Parcel, from_the_side
from tactics.words import captions, log

PREPARING = N_("The game master is preparing. The board appears when play begins.")


@dataclass(frozen=True, eq=False)
class Showing:
    """The host notices a change by a new object, so keep this one while nothing changes."""

    scene: Scene
    shooter: Figure | None = None
    attack: Verdict | BurstVerdict | None = None
    fired: tuple[Attacked | Thrown, Scene] | None = None  # the latest, and the scene before it
    # In place of the verdict, which a quiz must not give away.
    caption: Callable[[], list[str]] | None = None
    line: tuple[Point, Point] | None = None  # drawn bare, with no verdict
    notice: str = ""  # in place of everything. Like the caption, it is translated for each page


def _public(showing: Showing) -> Showing:
    scene, shooter, fired = showing.scene, showing.shooter, showing.fired
    return replace(
        showing,
        scene=for_players(scene),
        shooter=None if shooter is None or shooter.hidden else without_notes(shooter),
        attack=attack_for_players(scene, showing.attack),
        fired=None if fired is None or gives_away(*fired) else (fired[0], for_players(fired[1])),
    )


class ShowingOutlook(SideShow[Showing]):
    _played: object = None

    @property
    def view(self) -> View:
        scene = for_players(self.source.scene)
        return View(scene=scene, fog=False, deploying=(), side=None, active=None, scores=())

    def refresh(self) -> None:
        showing = self.source
        if showing.notice or (showing.scene.mission.explore or showing.scene.options.closed_sheets):
            self.page = notice(_(showing.notice or PREPARING))
            return
        shown, parcel = _public(showing), Parcel()
        scene, attack, rolled = shown.scene, shown.attack, []
        lines = shown.caption() if shown.caption else []
        self.composer.overlay = scene.board.backdrop is None
        quiz = bool(shown.caption)
        picture = self.composer.compose(
            scene, shown.shooter, attack, shading=() if quiz else None, exact=quiz
        )
        if shown.line:
            picture = picture.plus(evidence.path(shown.line, palette.WHITE, 1))
        if isinstance(attack, Verdict):
            lines = lines or captions.of_shot(scene, attack)
        elif attack:
            lines = lines or captions.of_burst(scene, attack)
        if shown.fired:
            event, before = shown.fired
            told = (
                log.throw_lines(before, event)
                if isinstance(event, Thrown)
                else log.attack_lines(before, event)
            )
            lines, rolled = [*lines[:1], *told], dice(Volley(event, before), parcel.gallery)
            if event is not self._played and self.page.data:
                rest = parcel.shapes(picture.rest)
                beat = flipbook(Volley(event, before), 1.5, played := Parcel(parcel))
                self.add_beat(Dispatch(beat | {"rest": rest}, played))
            self._played = event
        more = {"dice": rolled, "side_view": from_the_side(picture.side_view, parcel.gallery)}
        data = self.board(scene, picture, parcel, None) | {
            "shot": {"title": lines[0], "lines": lines[1:], **more} if lines else None,
            "legend": legend(legend_of(picture), parcel.gallery),
        }
        self.page = Dispatch(data, parcel)
