"""A map that the party may go to: how it would stand there, and the journey itself."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tactics.engine.apply import edited
from tactics.engine.characters import enlisted
from tactics.engine.secrecy import for_table
from tactics.engine.travel import Travellers, entered, returning
from tactics.generate import quick
from tactics.generate.squads import MOST
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.referee.campaign import Campaign
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER


@dataclass
class NewMap:
    scene: Scene
    title: str
    fog: bool
    explore: bool
    instead_of: str | None  # the map's side that gives way to the party
    at: Square | None = None
    players: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def after(cls, old: Referee, scene: Scene, title: str, party: Travellers) -> "NewMap":
        """What was kept from the players on the last map is kept from them here, too."""
        before, scene = old.view(GAME_MASTER).scene, for_table(scene)
        if before.options.closed_sheets:
            scene = replace(scene, options=replace(scene.options, closed_sheets=True))
        explore = scene.mission.explore or before.mission.explore
        return cls(scene, title, scene.mission.fog or old.fog, explore, _stand_ins(scene, party))

    def with_party(self, party: Travellers) -> Scene:
        return entered(self.scene, party, self.at, self.instead_of)

    def go(self, campaign: Campaign, marks: Collection[str], *, free: bool, copy: bool) -> Referee:
        mission = replace(self.scene.mission, fog=self.fog, explore=self.explore)
        return campaign.travel(
            marks,
            replace(self.scene, mission=mission),
            at=self.at,
            instead_of=self.instead_of,
            free=free,
            players=self.players,
            title=self.title,
            copy=copy,
        )


@dataclass
class OldMap:
    scene: Scene  # as it was left
    title: str
    fog: bool
    explore: bool
    number: int
    at: Square | None

    @classmethod
    def of(cls, campaign: Campaign, number: int) -> "OldMap":
        referee, about = campaign.visited(number), campaign.maps[number]
        scene = referee.view(GAME_MASTER).scene
        return cls(scene, about.title, referee.fog, scene.mission.explore, number, about.left_at)

    def with_party(self, party: Travellers) -> Scene:
        return edited(self.scene, returning(self.scene, party, self.at))

    def go(self, campaign: Campaign, marks: Collection[str], *, free: bool, copy: bool) -> Referee:
        return campaign.go_back(marks, self.number, at=self.at, free=free)


def _stand_ins(scene: Scene, party: Travellers) -> str | None:
    """A scenario with two sides has one that was meant for the players."""
    if len(scene.sides) < 2:
        return None
    alike = (side for side in scene.sides if side.casefold() == (party.side or "").casefold())
    return next(alike, scene.sides[0] if scene.mission.objectives else None)


def fresh_fight(scene: Scene, party: Sequence[Figure], seed: int) -> Scene:
    """In the party's game, against a squad that costs as much as those who are on their feet."""
    standing = [enlisted(scene, figure, "") for figure in party if not figure.down]
    side = next((figure.side for figure in party if figure.side in quick.SIDES), None)
    choices = quick.Choices(seed, rules=scene.rules, side=side or quick.SIDES[0])
    return quick.offer(choices, standing[:MOST]).scene
