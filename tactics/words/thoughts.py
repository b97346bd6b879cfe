"""A computer player's reasons, as sentences."""

from tactics.engine.skirmish.report import Why
from tactics.system.i18n import N_, _

_THOUGHTS = {
    "deploy": N_("Starts well forward, behind cover if there is any."),
    "ready": N_("Everybody is in place."),
    "shoot": N_("{target} is the best target: {chance}% to hit."),
    "finish": N_("{target} is wounded, and one hit may do: {chance}% to hit."),
    "shoot_and_hide": N_("One shot at {target} ({chance}% to hit), and then into cover."),
    "strike": N_("{target} is within reach: {chance}% to hit."),
    "burst": N_("Enemies in the cone: {enemies}. Others: {others}."),
    "reload": N_("The weapon needs loading."),
    "reload_hidden": N_("Nobody is looking: a good time to reload."),
    "advance": N_("Closes in on the enemy."),
    "search": N_("Searches ground that nobody has seen lately."),
    "gather": N_("Gathers out of sight, so that all can go in together."),
    "go_in": N_("Goes in, where the exchange of fire is best."),
    "wait": N_("The enemy is on the move: lets them come."),
    "blast": N_("Enemies that the blast should reach: {enemies}."),
    "throwing_place": N_("Goes to throw from there. Enemies that it should reach: {enemies}."),
    "smoke": N_("The exchange of fire is going badly: hides behind smoke."),
    "flare": N_("Lights up the place where an enemy was."),
    "draw": N_("Another weapon will do more here."),
    "blind": N_("Fires blind at where the enemy must be."),
    "close_door": N_("Shuts the door on the enemy's fire."),
    "open_door": N_("The way leads through this door."),
    "hide": N_("Steps out of the enemy's sight."),
    "cover": N_("Draws less fire over there."),
    "firing_place": N_("From there, {target} can be attacked: {chance}% to hit."),
    "flank": N_("Goes round the cover of {target}: {chance}% to hit from there."),
    "zigzag": N_("Zigzags, to be harder to hit."),
    "watch": N_("Watches the way that the enemy is likely to come."),
    "covering": N_("Watches the way ahead while {friend} moves up."),
    "take_cover": N_("Ducks, to be out of the line of fire."),
    "rise": N_("Rises, to see over the cover."),
    "prone": N_("Lies down, to be harder to hit."),
    "stand": N_("Gets up, to attack better."),
    "hug": N_("Takes cover, to be harder to hit."),
    "dash": N_("Has no better use for the action, and runs on."),
    "dodge": N_("Has no good attack, and dodges to be harder to hit."),
    "disengage": N_("Gets away without drawing a blow."),
    "area": N_("Enemies in the area: {enemies}. Others: {others}."),
    "hold": N_("Makes for the zone that must be held."),
    "exit": N_("Makes for the exit."),
    "deny": N_("Moves to keep the enemy from the objective."),
    "survive": N_("Only has to last, and so keeps out of harm's way."),
    "stay": N_("No other place is better."),
    "done": N_("The turn is used up."),
    # Given only in saved fights.
    "regroup": N_("Keeps with the squad."),
    "shift": N_("Takes a better place to meet the enemy from."),
}


def thought(why: Why) -> str:
    """A save may come from another version, whose reasons are not these."""
    try:
        return _(_THOUGHTS[why.key]).format(**why.facts)
    except LookupError:
        return _("It seemed the best thing to do.")
