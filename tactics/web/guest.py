"""One open page, as the host sees it: what it was last shown, and what it may do."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tactics.formats import orders
from tactics.model.dice import TooFewFacesError
from tactics.model.figure import Figure
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tactics.system.errors import RefusedError, TacticsError
from tactics.system.i18n import _
from tactics.web.line import Channel
from tactics.web.messages import AimAt, Give, ReadLog, Recall, Undo
from tactics.web.outlook import MOST_BEATS, Dispatch, FightOutlook, SideShow
from tactics.web.seat import SeatPage
from tactics.web.wire import Parcel
from tactics.words import names


def refusal(text: str) -> Dispatch:
    return Dispatch({"t": "refused", "text": text})


class Guest:
    def __init__(
        self, line: Channel, seat: Callable[[Referee, Role, str | None], SeatPage]
    ) -> None:
        self.line, self.link, self._seat_for = line, line.link, seat
        self.ordered = False  # then the next state is sent even if it looks the same
        self.role = Role(self.link.side, line.language, person=True, marks=self.link.marks)
        self.number = 0  # counts only the states that this page was sent
        self.read_by = 0.0  # when a screen will have shown every result that it was sent
        self._shown = Dispatch()
        self._played: tuple[SideShow[Any] | None, int] = None, 0
        self._seat: SeatPage | None = None
        self._picked: str | None = None

    def _beats(self, outlook: SideShow[Any] | None) -> list[Dispatch]:
        (before, count), self._played = self._played, (outlook, outlook.counted if outlook else 0)
        fresh = outlook.beats if outlook and outlook is before else ()
        beats = [beat for number, beat in fresh if number > count]
        return beats if len(beats) <= MOST_BEATS else []

    def show(self, page: Dispatch, outlook: SideShow[Any] | None) -> None:
        """Nothing is sent unless something differs, so no message tells of a hidden order."""
        self._seat = None
        if isinstance(outlook, FightOutlook) and self.link.kind == "seat" and "size" in page.data:
            self._seat = self._seat_for(outlook.referee, self.role, self._picked)
            own = self._seat.state
            page = Dispatch(page.data | own.data, Parcel(page.parcel, own.parcel))
        if (beats := self._beats(outlook)) or self.ordered or page.data != self._shown.data:
            self.number, self._shown, self.ordered = self.number + 1, page, False
            self.line.show(replace(page, data=page.data | {"number": self.number}), beats)
        if self.link.kind == "screen":
            for beat in (beat.data for beat in beats if "shot" in beat.data):
                start = max(self.read_by, time.monotonic())
                self.read_by = start + beat["lands"] + beat["shot"]["seconds"]

    def pick(self, aim: AimAt) -> bool:
        """Whether a tap has picked another of the seat's figures."""
        click = self._seat.presenter.preview(aim.intent).click if self._seat and aim.tap else None
        if isinstance(click, Figure):
            self._picked = click.mark
        return isinstance(click, Figure)

    def preview(self, aim: AimAt) -> Dispatch:
        if self._seat is None:
            return refusal(_("This page can only watch."))
        page = self._seat.preview(aim)
        return Dispatch({"t": "preview", "number": self.number, **page.data}, page.parcel)

    def look_back(self, message: ReadLog | Recall) -> Dispatch:
        outlook = self._played[0]
        if self._seat is None or not isinstance(outlook, FightOutlook):
            return refusal(_("This page can only watch."))
        if isinstance(message, ReadLog):
            return Dispatch({"t": "log", "number": self.number, "lines": outlook.whole_log()})
        moment = outlook.moment(message.back) if message.number == self.number else None
        return moment or refusal(_("The board has changed. Look again, and choose anew."))

    def _give(self, referee: Referee, message: Give | Undo) -> None:
        if isinstance(message, Undo):
            referee.undo(self.role)
            return
        if "game_master" in message.order:
            raise TacticsError(_("Only the game master may do that."))
        order = orders.read(message.order, lambda mark: referee.view_for_orders(self.role, mark))
        referee.submit(self.role, order, message.rolls)

    def obey(self, message: Give | Undo) -> Dispatch:
        """Anything but `done` has changed nothing."""
        if self._seat is None:
            return refusal(_("This page can only watch."))
        if self.link.side in self._seat.presenter.referee.computers:
            return refusal(_("The computer plays this side."))
        if message.number != self.number:
            return refusal(_("The board has changed. Look again, and choose anew."))
        try:
            self._give(self._seat.presenter.referee, message)
        except TooFewFacesError as short:
            label = _("The face for {die}").format(die=short.die)
            return Dispatch({"t": "dice", "label": label, "sides": short.die.sides})
        except TacticsError as error:
            text = str(error)
            return refusal(text if isinstance(error, RefusedError) else names.capital(text))
        self.ordered = True
        return Dispatch({"t": "done"})
