"""What would come of using a tool at a place: shapes, sentences, and the button that does it."""

from collections.abc import Iterable
from dataclasses import replace

from tactics.engine.skirmish import commands, movement, pointing
from tactics.engine.skirmish.check import watched_cone
from tactics.engine.skirmish.preview import best_first, prospects
from tactics.engine.skirmish.vantage import vantage
from tactics.games import game_of
from tactics.games.common import carried, engaged
from tactics.games.cones import length_to
from tactics.games.verdict import BurstVerdict, ThrowVerdict, Verdict
from tactics.model.board import middle
from tactics.model.figure import Figure
from tactics.model.geometry import square_at
from tactics.picture import advice, evidence, grenades, palette
from tactics.picture import fights as shapes
from tactics.picture.shapes import Shape
from tactics.picture.tokens import ghost
from tactics.system.i18n import _
from tactics.web import wire
from tactics.web.controls import Controls
from tactics.web.messages import AimAt
from tactics.web.outlook import Dispatch, card
from tactics.web.wire import Data, Parcel, css
from tactics.words import captions, fights, kit, names


class Preview:
    def __init__(self, controls: Controls, aim: AimAt) -> None:
        self.controls, self.aim, self.square = controls, aim, square_at(aim.at)
        self.view, self.scene, self.parcel = controls.view, controls.scene, Parcel()
        self.data: Data = {"title": "", "lines": [], "buttons": [], "under": [], "over": []}
        self.data |= {"colour": css(palette.COOL), "card": None, "choices": [], "quick": False}

    def _say(self, title: str, *lines: str) -> None:
        self.data |= {"title": title, "lines": [line for line in lines if line]}

    def _draw(self, under: Iterable[Shape], over: Iterable[Shape] = ()) -> None:
        for key, layer in (("under", under), ("over", over)):
            self.data[key] = self.parcel.put(wire.joined(layer))

    def _offer(self, label: str, icon: str, order: commands.Order) -> None:
        self.data["buttons"].append(self.controls.button(label, icon, order, self.parcel))
        self.data["quick"] = isinstance(order, commands.Move | commands.Deploy | commands.UseDoor)

    def _choice(self, label: str, *, on: bool, **change: object) -> None:
        """A switch, which aims again in another way."""
        aim = self.aim.model_copy(update=change | {"tap": False}).model_dump()
        self.data["choices"].append({"label": label, "on": on, "aim": aim})

    def _warn(self, friends: list[Figure]) -> None:
        if friends:
            self.data["lines"].insert(0, fights.friends_hit(friends))
            self.data["colour"] = css(palette.BLOCKED)

    def _deploy(self, figure: Figure) -> None:
        wishes = [
            commands.Deploy(figure.mark, at) for at in pointing.footprints(self.aim.at, figure.body)
        ]
        wish = next((w for w in wishes if not self.controls.judge(w).refusal), wishes[0])
        self._say(figure.label)
        self._draw((), [ghost(self.scene, replace(figure, at=wish.at))])
        if not self.controls.judge(wish).refusal:
            found = vantage(self.view, figure, wish.at)
            self._say(figure.label, *fights.about_vantage(found))
            self.data["under"] = self.parcel.put(wire.joined(advice.commanded(found)))
        self._offer(_("Place here"), "pin", wish)

    def _move(self, figure: Figure) -> None:
        dodgy = game_of(self.scene).has("moving") and not self.view.free
        zigzag = dodgy and self.aim.other
        path = pointing.path_to(self.scene, figure, self.controls.ways(zigzag=zigzag), self.aim.at)
        if dodgy:
            self._choice(_("Zigzag"), on=zigzag, other=not zigzag)
        if not path:
            self._say(fights.no_way(self.view))
            return
        move, scale = commands.Move(path, zigzag), float(self.scene.board.metres_per_square)
        metres = names.decimal(movement.length_of(figure.at, path) * scale)
        cost = "" if self.view.free else fights.cost(self.controls.judge(move).halves)
        label = " · ".join(filter(None, (_("{metres} m").format(metres=metres), cost)))
        found = [] if self.view.free else prospects(self.view, figure, move)
        mine = [(p.enemy, p.mine) for p in found if p.mine.allowed and not p.remembered]
        theirs = [(p.enemy, p.theirs) for p in found if p.theirs.allowed]
        lines = [
            f"{heading}: " + ", ".join(captions.at_odds(enemy, shot) for enemy, shot in shots)
            for heading, shots in (
                (_("From there you could shoot"), mine),
                (_("There you could be shot by"), theirs),
            )
            if shots
        ]
        self._say(label, *lines)
        self._draw((), shapes.route(self.scene, figure, path, found, label))
        self._offer(_("Move here"), "move", move)
        spare = self.view.turn and self.view.turn.halves > self.controls.judge(move).halves
        for best in best_first(found)[: bool(spare)]:
            shot = captions.at_odds(best.enemy, best.mine)
            self.data["lines"] += [_("Best shot: {shot}").format(shot=shot)] * (len(mine) > 1)
            then = {"from": replace(figure, at=path[-1]).body.middle, "at": best.enemy.body.middle}
            button = self.controls.button(_("Move and fire"), "fire", move, self.parcel)
            self.data["buttons"].append(button | {"then": then})

    def _shoot(self, figure: Figure) -> None:
        there = self.scene.by_square.get(self.square)
        fire = commands.Fire(figure.mark, there.mark if there else self.square)
        ruling, blind = self.controls.judge(fire), replace(fire, blind=True)
        if ruling.refusal and not (other := self.controls.judge(blind)).refusal:
            fire, ruling = blind, other
        if isinstance(verdict := ruling.attack, Verdict):
            self._say(*captions.of_shot(self.scene, verdict))
            others = advice.chances(
                self.view, self.controls.prospects, there.mark if there else None
            )
            self._draw(evidence.under_tokens(verdict), [*evidence.over_tokens(verdict), *others])
            self.data["colour"] = css(evidence.colour_of(verdict))
        self._offer(_("Fire blind") if fire.blind else _("Fire"), "fire", fire)
        self.data["quick"] = self.aim.tool == "act" and not (ruling.refusal or fire.blind)
        if there and engaged(self.scene, figure, there):
            self._offer(_("Melee"), "melee", commands.Strike(there.mark))
            self.data["buttons"].sort(key=lambda button: bool(button["refusal"]))

    def _burst(self, figure: Figure) -> None:
        scene, able = self.scene, bool(carried(self.scene, figure).sustained)
        length, sustained = length_to(scene, figure, self.square), able and self.aim.other
        order = commands.AreaFire(figure.mark, self.square, length, (), sustained)
        for mark in self.aim.named:  # those that can be named, in the order given
            more = replace(order, targets=(*order.targets, mark))
            order = order if self.controls.judge(more).refusal else more
        if able:
            self._choice(_("Sustained fire"), on=sustained, other=not sustained)
        if isinstance(burst := self.controls.judge(order).attack, BurstVerdict):
            inside = [(d, d.target) for d in burst.defenders if isinstance(d.target, Figure)]
            named = _("Explicit targets: {named} of {most} · {shots} shots").format(
                named=len(order.targets), most=burst.most_targets, shots=burst.shots
            )
            fates = (f"{who.label}: {captions.fate(burst, each)}" for each, who in inside)
            title, *lines = captions.of_burst(scene, burst)
            self._say(title, *(fates if inside else lines), named * burst.allowed)
            self._warn([who for _each, who in inside if figure.sides_with(who)])
            self._draw(evidence.cone(burst), evidence.in_the_cone(burst))
            for each, who in inside:
                others = tuple(mark for mark in order.targets if mark != who.mark)
                marks = others if each.explicit else (*others, who.mark)
                self._choice(who.label, on=each.explicit, named=marks)
        self._offer(_("Fire the burst"), "cone", order)

    def _watch(self, figure: Figure) -> None:
        watch = commands.Watch(self.square, length_to(self.scene, figure, self.square))
        self._say(_("Watch"), fights.about_watching())
        self._draw(shapes.watched(self.scene, watched_cone(self.scene, figure, watch), bold=True))
        self._offer(_("Watch this cone"), "eye", watch)

    def _throw(self, figure: Figure, grenade: str) -> None:
        order = commands.Throw(figure.mark, grenade, self.square)
        if isinstance(throw := self.controls.judge(order).attack, ThrowVerdict):
            self._say(*captions.of_throw(throw))
            self._warn(grenades.endangered(throw))
            self._draw(grenades.under_tokens(throw), grenades.over_tokens(throw))
        self._offer(_("Throw"), "grenade", order)

    def _use(self, figure: Figure, there: Figure | None) -> None:
        tool, _colon, grenade = self.aim.tool.partition(":")
        if tool == "throw":
            self._throw(figure, grenade)
        elif there and there.mark == figure.mark and (tool != "act" or figure.squares == 1):
            return
        elif tool != "act":
            {"aim": self._shoot, "area": self._burst, "watch": self._watch}[tool](figure)
        elif there and there.mark != figure.mark:
            if there in self.view.enemies and not self.controls.picking:
                self._shoot(figure)
        elif self.controls.deploying:
            self._deploy(figure)
        elif door := pointing.closed_door(self.scene.board, figure, self.aim.at):
            self._say(names.place(middle(door)))
            self._draw((), evidence.highlight(door, palette.ACCENT))
            self._offer(_("Open the door"), "door", commands.UseDoor(door))
        else:
            self._move(figure)

    def page(self) -> Dispatch:
        """Out of turn, a seat can still look at a figure's card."""
        there, figure = self.scene.by_square.get(self.square), self.controls.figure
        if there:
            own = there.side == self.view.side
            shown = card(self.scene, there, self.parcel.gallery, armed=own)
            threat = [] if own or there.down else kit.threat(self.scene, there)
            self.data["card"] = shown | {"facts": [*shown["facts"], *threat]}
        if figure and self.aim.tool in self.controls.tools and self.scene.board.holds(self.square):
            self._use(figure, there)
        for button in self.data["buttons"]:  # a refusal is told once
            self.data["lines"] = [line for line in self.data["lines"] if line != button["refusal"]]
        return Dispatch(self.data, self.parcel)
