"""The lab's screen. It looks at the scene of the preparation that it was opened from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tactics.formats.files import write_atomically
from tactics.lab import report
from tactics.lab.advice import Remedy
from tactics.lab.changes import Change
from tactics.model.scene import Scene
from tactics.picture.heat import by_day
from tactics.picture.shapes import Fill
from tactics.picture.view import Picture
from tactics.system import folders
from tactics.system.i18n import _
from tactics.system.jobs import Job, Progress
from tactics.window.board.outside import ask_first
from tactics.window.board.screen import BoardScreen
from tactics.window.board.tool import rail_of
from tactics.window.lab.advice import AdviceTool
from tactics.window.lab.batch import BatchTool
from tactics.window.lab.heights import HighGround
from tactics.window.lab.views import Findings, HeatMaps, Jobs, LabTool, ShortBatch, Sides
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message, reporting
from tactics.window.toolkit.file_dialog import FileDialog
from tactics.window.toolkit.shell import Screen, Shell


class LabScreen(BoardScreen):
    tool: LabTool
    has_log = shareable = False

    def __init__(
        self,
        shell: Shell,
        scene: Scene,
        editor: Screen,
        follow: Callable[[Change], "LabScreen"],
        unfollow: Callable[[], object],
    ) -> None:
        """`follow` makes a change in the editor and gives its lab; `unfollow` takes it back."""
        super().__init__(shell)
        self._follow, self._unfollow = follow, unfollow
        self.subject, self._lit, self.behind = scene, by_day(scene), editor
        self._maps = self.tool = HeatMaps(self, scene)
        survey: Jobs = {}
        self._games = ShortBatch(scene)
        findings = Findings(self, scene, survey, self._games)
        findings.mend = Action("mend", _("Try changes"), self._seek_advice, icon="wand")
        self.tools = [
            self._maps,
            findings,
            Sides(self, scene, survey, self._games),
            BatchTool(self, scene, {}),
        ]
        if scene.board.heights:
            self.tools.append(HighGround(self, scene, {}))
        self._advice = AdviceTool(self, scene, self._apply)
        self.tools.append(self._advice)
        self._report: tuple[Path, Job[report.Analysis]] | None = None
        self._reported = scene

    @property
    def scene(self) -> Scene:
        return self._lit

    @property
    def title(self) -> str:
        return _("Lab: {title}").format(title=self.subject.title)

    def legend(self, picture: Picture) -> list[tuple[Fill, str]]:
        return self.tool.legend if picture.shading else []

    def stop(self) -> None:
        for tool in self.tools:
            tool.cancel()
        if self._report:
            self._report[1].cancel()
            self._report = None

    def _stop_for(self, then: Callable[[], object]) -> None:
        def go() -> None:
            self.stop()
            then()

        if not self._report:
            go()
            return
        text = _("The report is not finished. If you leave now, it is not written.")
        answer = Action("discard", _("Leave anyway"), go, "n")
        self.shell.ask(Message(self.shell, _("Leave the lab?"), text, [answer]))

    def _back(self) -> None:
        if self.behind:
            self._stop_for(partial(self.shell.show, self.behind))

    def leave(self, then: Callable[[], object]) -> None:
        self._stop_for(partial(super().leave, then))

    def _seek_advice(self) -> None:
        self.tool = self._advice
        if not (self._advice.busy or self._advice.found):
            self._advice.start()

    def _apply(self, offer: Remedy, side: str) -> None:
        """Another lab looks at the changed scene. This one waits, with its advice, for an undo."""

        def undo(lab: LabScreen) -> None:
            self._unfollow()
            lab._advice.applied = None
            self._advice.marked = None  # or its preview would look as if nothing were undone
            self.shell.show(self)

        def apply() -> None:
            with reporting(self.shell, _("The change is not made")):
                lab = self._follow(offer.change)
                lab.tool = lab._advice
                lab._advice.applied = offer, side, partial(lab._stop_for, partial(undo, lab))
                self.shell.show(lab)

        self._stop_for(apply)

    def reopen(self) -> None:
        """From the editor, where the last step may no longer be the advice that was applied."""
        self._advice.applied = None
        self.shell.show(self)

    def _write_report(self) -> None:
        def analysis(progress: Progress) -> report.Analysis:
            scene, played = self.subject, self._games.result
            found = report.analyze(scene, self._maps.question.sample, lambda _step: progress)
            if played:
                return replace(found, survey=report.with_trial(found.survey, played))
            games = report.usual_games(scene)
            return report.with_games(scene, found, games, progress, in_process=False)

        def chosen(path: Path) -> None:
            ask_first(self.shell, self.named, partial(begin, path))

        def begin(path: Path, backdrop: bool) -> None:
            self._reported = self.subject if backdrop else self.subject.without_picture()
            self._report = path, Job(analysis)
            self.shell.toast(_("The report is being worked out…"))

        name = folders.file_name(self.subject.title) + ".html"
        self.shell.ask(FileDialog(self.shell, _("Write a report"), [".html"], chosen, name))

    def advance(self, seconds: float) -> bool:
        if self._advice.collect():
            if self._advice.found:
                self._games.give_way(self._advice.found.before)
            return True
        if self._report and not self._report[1].running:
            (path, job), self._report = self._report, None
            with reporting(self.shell, _("The report is not written")):
                found = replace(job.future.result(), advised=self._advice.found)
                # Drawn here, since pygame's fonts must stay with the window's thread.
                page = report.page(self._reported, self.subject.title, found)
                write_atomically(path, page)
                self.shell.toast(_("Saved as {path}").format(path=path))
            return True
        return bool(self._report) or any(tool.busy for tool in self.tools)

    def bar(self) -> tuple[list[Action], list[Action]]:
        home, browse, helping = self.shell.common()
        return [home, browse], [
            Action("back", _("Back to the map"), self._back, "escape", "edit", worded=True),
            Action(
                "report",
                _("Report"),
                self._write_report,
                "ctrl+s",
                "save",
                not self._report,
                worded=True,
            ),
            *self.view.actions(),
            helping,
        ]

    def rail(self) -> list[Action]:
        return rail_of(self.tools, self.tool, partial(setattr, self, "tool"))
