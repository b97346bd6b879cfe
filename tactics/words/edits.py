"""What an edit did, as a line of the log."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import assert_never

from tactics.engine import commands
from tactics.games import game_of
from tactics.games.common import carried
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.system.i18n import _, ngettext
from tactics.words import kit, names, reasons


def _changes(scene: Scene, old: Figure, new: Figure) -> Iterator[str]:
    who, change = new.label, new.health_left - old.health_left
    if old.at != new.at:
        yield _("{who} moves to {square}.").format(who=who, square=names.spot(new.at))
    if change and new.closed:
        yield f"{who}: {kit.health(new)}."
    elif change and old.health == new.health:
        text = (
            _("{who} is healed by {n}: {left}.")
            if change > 0
            else _("{who} is wounded by {n}: {left}.")
        )
        left = _("down") if new.down else _("{left} health left").format(left=new.health_left)
        yield text.format(who=who, n=abs(change), left=left)
    for condition in (c for c in new.conditions if c not in old.conditions):
        yield _("{who} gains a condition: {what}.").format(
            who=who, what=reasons.condition(scene, condition)
        )
    yield from conditions_lost(old, new)
    if old.hidden != new.hidden:
        yield (_("{who} is hidden.") if new.hidden else _("{who} is revealed.")).format(who=who)
    if old.weapon != new.weapon and new.weapon:
        yield _("{who} now holds the {weapon}.").format(
            who=who, weapon=names.weapon_called(new.weapon)
        )
    elif old.ammo is not None and new.ammo is None:
        yield _("{who} reloads.").format(who=who)


def conditions_lost(old: Figure, new: Figure) -> list[str]:
    left, text = (
        {condition.name for condition in new.conditions},
        _("{who} loses a condition: {what}."),
    )
    gone = (condition.name for condition in old.conditions if condition.name not in left)
    return [text.format(who=new.label, what=names.keyword(name)) for name in gone]


def _objectives_lost(scene: Scene, removed: Iterable[str]) -> list[str]:
    targets = {goal.target for goal in scene.mission.objectives}
    text = _("The objective to down {who} is dropped.")
    return [text.format(who=scene.by_mark[mark].label) for mark in removed if mark in targets]


def _about_the_party(scene: Scene, edit: commands.ChangeFigures) -> str:
    figures = edit.put or [scene.by_mark[mark] for mark in edit.remove]
    count, who = len(figures), names.listed([figure.label for figure in figures])
    match edit.occasion:
        case commands.Occasion.REST:
            told = [ngettext("{who} rests.", "{who} rest.", count).format(who=who)]
            for new in edit.put:
                told += _changes(scene, scene.by_mark.get(new.mark, new), new)
            return " ".join(told)
        case commands.Occasion.DEPARTURE:
            return ngettext("{who} travels on.", "{who} travel on.", count).format(who=who)
        case commands.Occasion.STAYING:
            return ngettext("{who} stays behind.", "{who} stay behind.", count).format(who=who)
    return _("The party is back.")


def _about_figures(scene: Scene, edit: commands.ChangeFigures) -> str:
    if edit.occasion is not commands.Occasion.EDIT:
        return _about_the_party(scene, edit)
    if len(edit.put) + len(edit.remove) == 1:
        one = commands.PutFigure(*edit.put) if edit.put else commands.RemoveFigure(*edit.remove)
        return edit_line(scene, one)
    groups = {
        _("Placed: {who}."): [f for f in edit.put if f.mark not in scene.by_mark],
        _("Changed: {who}."): [f for f in edit.put if f.mark in scene.by_mark],
        _("Removed: {who}."): [scene.by_mark[mark] for mark in edit.remove],
    }
    told = [
        text.format(who=names.listed([f.label for f in group]))
        for text, group in groups.items()
        if group
    ]
    return " ".join([*told, *_objectives_lost(scene, edit.remove)])


def _about_figure(scene: Scene, old: Figure | None, new: Figure) -> str:
    facts = {"who": new.label, "square": names.spot(new.at)}
    if old is None:
        return _("{who} is placed at {square}.").format(**facts)
    return " ".join(_changes(scene, old, new)) or _("{who} is changed.").format(**facts)


def _about_rules(scene: Scene) -> str:
    text = _("The rules are now {game}.").format(game=_(game_of(scene).name))
    if unarmed := next((figure for figure in scene.figures if figure.weapon is None), None):
        weapon = names.weapon_name(carried(scene, unarmed))
        text += " " + _("Whoever was given no weapon now has a {weapon}.").format(weapon=weapon)
    return text


def edit_line(scene: Scene, edit: commands.Edit) -> str:
    match edit:
        case commands.PutFigure(figure):
            return _about_figure(scene, scene.by_mark.get(figure.mark), figure)
        case commands.RemoveFigure(mark):
            text = _("{who} is removed.").format(who=scene.by_mark[mark].label)
            return " ".join([text, *_objectives_lost(scene, [mark])])
        case commands.ChangeFigures():
            return _about_figures(scene, edit)
        case commands.ChangeWeapons():
            return _("The weapons are changed.")
        case commands.ClearAir():
            return _("The smoke clears, and the flares go out.")
        case commands.UseDoor(spot):
            closed = scene.board.terrain_at(spot) is Terrain.DOOR
            text = _("The door at {place} opens.") if closed else _("The door at {place} closes.")
            return text.format(place=names.spot(spot))
        case commands.RevealDoor(spot):
            return _("A secret door is revealed at {place}.").format(place=names.spot(spot))
        case commands.HideDoor(spot):
            return _("The door at {place} becomes a secret one.").format(place=names.spot(spot))
        case commands.Paint(squares, terrain):
            text = ngettext(
                "{n} square painted: {kind}.", "{n} squares painted: {kind}.", len(squares)
            )
            return text.format(n=len(squares), kind=names.terrain_name(terrain))
        case commands.SetHeights(squares, cleared=True):
            text = ngettext(
                "{n} square becomes a roof.", "{n} squares become a roof.", len(squares)
            )
            return text.format(n=len(squares))
        case commands.SetHeights(squares):
            count = len(squares)
            text = ngettext(
                "{n} square changes its height.", "{n} squares change their height.", count
            )
            return text.format(n=count)
        case commands.ChangeWalls():
            return _("The thin walls are changed.")
        case commands.SetLamps():
            return _("The lamps are changed.")
        case commands.Configure(rules=rules, options=options):
            if rules != scene.rules:
                return _about_rules(replace(scene, rules=rules))
            if options.announce_edits != scene.options.announce_edits:
                if options.announce_edits:
                    return _("Hidden edits are announced from now on.")
                return _("Hidden edits are no longer announced.")
            if options.situation != scene.options.situation:
                value = game_of(scene).written(options.situation)
                return _("The situation modifier is now {value}.").format(value=value)
            return _("The scene's settings are changed.")
        case commands.Refresh():
            return _("Everybody is healed and reloaded.")
        case commands.SetMission():
            return _("The zones and objectives are changed.")
        case commands.Pin():
            return _("The shot is pinned as an expectation; `tactics check` will guard it.")
        case commands.Resize(size):
            return _("The map is now {width} × {height}.").format(width=size[0], height=size[1])
        case commands.SetPicture(backdrop):
            return (
                _("The picture is laid under the grid.")
                if backdrop
                else _("The picture is removed.")
            )
        case commands.ShiftGrid():
            return _("The picture, thin walls and lamps are shifted against the grid.")
        case commands.Reread(from_fight=True):
            return _("The board is now as the fight left it.")
        case commands.Reread(advised=True):
            return _("The lab's advice is applied.")
        case commands.Reread():
            return _("The file is read again.")
        case commands.Review(undone):
            text = ngettext("{n} order is taken back.", "{n} orders are taken back.", undone)
            return text.format(n=undone) if undone else _("The fog was lifted for a look.")
        case commands.Reseat(side, player):
            text = _("A person plays {side} now.")
            text = text if player == "human" else _("The computer plays {side} now.")
            return text.format(side=names.side_name(side))
    assert_never(edit)
