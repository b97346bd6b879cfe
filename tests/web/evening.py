"""A served fight in a small yard, and the browsers that visit it."""

from dataclasses import replace
from unittest.mock import patch

from tactics.engine.commands import PutFigure
from tactics.engine.skirmish import commands
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tactics.web.host import Host
from tests.boards import scene
from tests.web.browser import Visitor, aside
from tests.web.table import Table

NAME = "<img src=x onerror=alert(1)>"
YARD = """
    ..........
    .S.....A..
    ..........
    ....=.....
    ..........
    .T........
"""
MORE = f"""
[skirmish]
zones.gate = {{ at = [0, 0], size = [2, 6] }}
deploy = {{ blue = "gate" }}
[figures]
S = {{ name = "Mara", side = "blue", weapon = "assault_rifle", initiative = 90 }}
T = {{ name = "Tove", side = "blue", carries = ["smoke_grenade"], initiative = 30 }}
A = {{ name = "{NAME}", side = "red", weapon = "rifle", health = 3, initiative = 60 }}
"""


class Evening:
    cut_off = False  # then images that were on their way fail to load

    def __init__(self, browser):
        self.browser, self.visitors = browser, []
        self.referee = Referee(scene(YARD, MORE), {}, 1, fog=False)
        self.table = aside(Table, self.referee)

    def visit(self, side, device, kind="seat", **more):
        self.visitors.append(Visitor(self.browser, self.table.url(side, kind), device, **more))
        return self.visitors[-1]

    def resume(self):
        """On the port that the links remember, as `serve --resume` does."""
        with patch("tests.web.table.Host", lambda links, port: Host(links)):
            self.table = aside(Table, self.referee)

    def begin(self):
        while self.table.do(lambda: self.referee.view(GAME_MASTER).deploying):
            self.give(commands.Ready())

    def give(self, order, rolls=None):
        self.table.do(lambda: self.referee.submit(GAME_MASTER, order, rolls))

    def change(self, mark, **values):
        self.give(commands.Intervene(PutFigure(replace(self.figure(mark), **values))))

    def given(self):
        """The kinds of order since deployment."""
        return self.table.do(lambda: [type(e.order).__name__ for e in self.referee.entries[1:]])

    def serve(self, referee):
        self.referee = referee
        self.table.do(lambda: self.table.host.show(referee))

    def figure(self, mark):
        return self.table.do(lambda: self.referee.view(GAME_MASTER).scene.by_mark[mark])

    def entries(self):
        return self.table.do(lambda: len(self.referee.entries))
