"""A seat's tools and buttons. Each button holds the order that it gives."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tactics.engine.skirmish import commands, movement, paths
from tactics.engine.skirmish.check import Ruling
from tactics.engine.skirmish.choices import spent
from tactics.engine.skirmish.preview import Prospect, prospects
from tactics.engine.skirmish.vantage import vantage
from tactics.engine.skirmish.view import HALVES, View
from tactics.formats import orders
from tactics.games import game_of
from tactics.games.common import carried
from tactics.games.grenades import landings, on_belt
from tactics.model.board import middle
from tactics.model.derived import derived
from tactics.model.figure import Figure, Stance
from tactics.model.terrain import Terrain
from tactics.model.weapon import GrenadeEffect
from tactics.picture import advice, evidence, grenades, palette
from tactics.picture import fights as shapes
from tactics.picture.shapes import Layer, Shroud
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tactics.system.i18n import _
from tactics.web import wire
from tactics.web.outlook import Dispatch, card, legend
from tactics.web.wire import Data, Parcel
from tactics.words import names, reasons


@derived
def _within_reach(view: View) -> Layer:
    """Of the figure that has the turn. Kept on the view, which all languages share."""
    scene, figure, turn = view.scene, view.active, view.turn
    assert figure
    assert turn
    one = movement.stride(turn, zigzag=False) + movement.pace(scene, figure)
    ways = movement.reach(scene, figure, turn, zigzag=False)
    return shapes.reachable(scene, ways, one, figure.squares) * (len(ways.keys) > 1)


@derived
def _prospects(view: View) -> list[Prospect]:
    return prospects(view, view.active) if view.active else []


class Controls:
    """Good for one state of the fight. `picked` is to deploy, or to walk in free play."""

    def __init__(self, referee: Referee, role: Role, picked: str | None) -> None:
        self.referee, self.role = referee, role
        view = referee.view(role)
        self.own = [
            f
            for f in view.scene.figures
            if f.side == role.side and role.holds(f.mark) and not f.down
        ]
        self.deploying = view.deploying[:1] == (role.side,)
        self.picking = self.deploying or view.free
        self.figure = view.active if view.active in self.own and not view.result else None
        if self.picking:
            self.figure = next(
                (f for f in self.own if f.mark == picked), next(iter(self.own), None)
            )
        if role.side in referee.computers:
            self.figure = None
        self.view = referee.view_for_orders(role, self.figure.mark if self.figure else None)
        self.scene = self.view.scene

    def _addressed(self, order: commands.Order) -> commands.Order:
        if self.view.free and self.figure and isinstance(order, commands.Move | commands.Deed):
            return commands.Freely(self.figure.mark, order)
        return order

    def judge(self, order: commands.Order) -> Ruling:
        return self.referee.judge(self.role, self._addressed(order))

    def button(self, label: str, icon: str, order: commands.Order, parcel: Parcel) -> Data:
        refusal = self.judge(order).refusal
        return {
            "label": label,
            "image": parcel.gallery.icon(icon),
            "order": orders.written(self._addressed(order)),
            "refusal": refusal and reasons.sentence(refusal),
        }

    def _offer(
        self, label: str, icon: str, order: commands.Order | None, parcel: Parcel
    ) -> Data | None:
        allowed = order and not (self.picking or self.judge(order).refusal)
        return self.button(label, icon, order, parcel) if order and allowed else None

    def ways(self, *, zigzag: bool) -> paths.Ways:
        assert self.figure
        assert self.view.turn
        return movement.reach(self.scene, self.figure, self.view.turn, zigzag=zigzag)

    def _reach(self, figure: Figure) -> Layer:
        if self.picking or not self.view.turn:
            return tuple(evidence.halo(figure, palette.WHITE))
        return _within_reach(self.view)

    @cached_property
    def prospects(self) -> list[Prospect]:
        return _prospects(self.view) if self.figure and not self.picking else []

    def _idle(self, figure: Figure) -> Layer:
        """What the board shows while nothing is previewed."""
        if self.deploying:
            return advice.commanded(vantage(self.view, figure, figure.at))
        ready = not self.picking and self.view.turn and self.view.turn.halves
        return tuple(advice.chances(self.view, self.prospects)) if ready else ()

    def _tools(self, figure: Figure) -> Iterator[tuple[str, str, str, str, Layer]]:
        """Name, label, icon, hint, and what the board shows with it."""
        scene, turn = self.scene, self.view.turn
        hint = _("Pick a square to move to, or an enemy to aim at.")
        if self.deploying:
            hint = _("Pick a figure, and then its square in your zone.")
        elif self.view.free:
            hint = _("Pick a figure, and then where it should walk.")
        elif turn and not (turn.halves or turn.stride):
            hint = _("No action is left.")
        yield "act", _("Act"), "move", hint, self._reach(figure)
        if self.picking or not (turn and turn.halves):
            return
        weapon, cone = carried(scene, figure), _("Pick where the cone should end.")
        if weapon.ranged:
            yield "aim", _("Aim"), "aim", _("Pick a figure, an object or a square."), ()
        if turn.halves == HALVES and weapon.area and game_of(scene).area_fire:
            yield "area", _("Area fire"), "cone", cone, ()
        if turn.halves == HALVES and weapon.ranged:
            yield "watch", _("Watch"), "eye", cone, ()
        for name, count in Counter(each.name for each in on_belt(scene, figure)).items():
            grenade = scene.weapons[name]
            yield (
                f"throw:{name}",
                f"{count} × {names.weapon_name(grenade)}",
                grenades.ICONS[grenade.effect or GrenadeEffect.BLAST],
                _("Pick where it should land."),
                grenades.in_range(landings(scene, figure, grenade)),
            )

    def _deeds(self, figure: Figure) -> Iterator[tuple[str, str, commands.Order]]:
        board = self.scene.board
        yield _("Reload"), "reload", commands.Reload()
        yield _("Take cover"), "shield", commands.TakeCover()
        yield _("Rise"), "shield", commands.Rise()
        doors = movement.doors_of(board, figure)
        for door in doors:
            verb = (
                _("Open the door") if board.terrain_at(door) is Terrain.DOOR else _("Shut the door")
            )
            where = f" {names.place(middle(door))}" * (len(doors) > 1)
            yield verb + where, "door", commands.UseDoor(door)
        for name in dict.fromkeys(stowed.weapon for stowed in figure.carries):
            label = _("Draw: {weapon}").format(weapon=names.weapon_called(name))
            yield label, "draw", commands.Draw(name)
        for stance in (each for each in Stance if each != figure.stance):
            yield names.capital(names.keyword(stance)), "stance", commands.ChangeStance(stance)

    @cached_property
    def tools(self) -> dict[str, tuple[str, str, str, Layer]]:
        return {tool[0]: tool[1:] for tool in (self._tools(self.figure) if self.figure else ())}

    @cached_property
    def page(self) -> Dispatch:
        parcel, figure, view = Parcel(), self.figure, self.view
        data: Data = {"undo": self.referee.can_undo(self.role)}
        if figure is None:
            return Dispatch(data)
        deeds = () if self.deploying else self._deeds(figure)
        buttons = (self.button(*deed, parcel) for deed in deeds)
        end, watch = None, self.referee.last_watch(self.role)
        if self.deploying:
            end = self.button(_("Ready"), "check", commands.Ready(), parcel)
        elif not view.free:
            end = self.button(_("End turn"), "end_turn", commands.EndTurn(), parcel)
        # As in the window, no mark lies on unexplored ground.
        shroud = [shape for shape in shapes.fog(view) if isinstance(shape, Shroud)]
        data["turn"] = {
            "figure": card(self.scene, figure, parcel.gallery, armed=True),
            "pickable": [each.mark for each in self.own] if self.picking else [],
            "halves": None if self.picking or not view.turn else (view.turn.halves, HALVES),
            "tools": [
                {"id": name, "label": label, "image": parcel.gallery.icon(icon), "hint": hint}
                | {"under": parcel.shapes(layer and (*layer, *shroud))}
                for name, (label, icon, hint, layer) in self.tools.items()
            ],
            "buttons": [button for button in buttons if not button["refusal"]],
            "end": end,
            "idle": parcel.put(wire.joined(self._idle(figure))),
            "spent": not self.picking and spent(view),
            "watch": self._offer(_("Keep watching"), "eye", watch, parcel),
            "concede": self._offer(_("Concede"), "flag", commands.Concede(), parcel),
        }
        if not self.picking:
            data["legend"] = legend(shapes.legend(view, moving=True), parcel.gallery)
        elif self.deploying:
            data["legend"] = legend(advice.commanded_legend(), parcel.gallery)
        return Dispatch(data, parcel)
