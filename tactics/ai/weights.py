"""What `tactical` cares for, and how much. Prices and worths are in points of health."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Priorities:
    # What it looks at. The easier strengths look at less.
    heed: float = 1  # the share of the enemy's fire that it reckons with
    targets: int = 12  # it aims only at so many of the nearest in its sight
    teamwork: bool = True  # whether the squad picks posts and goes in together

    # Where a turn ends.
    effort: float = 0.01  # for each square walked, so that nobody moves for nothing
    line_kept: float = 0.33  # the share of the attacks that a move would cost the next turn
    line_regained: float = 0.35  # shots more, for the watchers that it would then walk into
    still_there: float = 0.8  # a power of an enemy's share of health, as a chance that it lasts
    zone_in_view: float = 2  # for a line to all of the zone, where the enemy must come
    together: float = 4  # squares from the middle of its friends, within which it is not astray
    astray: float = 0.05  # for each square beyond
    bunched: float = 0.32  # the chance that a blast finds two who stand together
    fall: float = 5  # how much dearer harm is that could down one whose fall loses the game
    rash: float = 2.5  # for walking onto unseen ground with nothing left to attack with
    sniped: float = 8  # for staying open to a shooter who cannot be shot back at
    watched: float = 0.4  # the chance that an enemy out of sight watches a given way
    watched_by_a_camper: float = 0.5  # and one who has been keeping still
    shelter: float = 1.2  # for low cover to wait behind
    shelter_on_the_way: float = 0.6  # the share of that for cover to stop behind
    grouped: float = 0.3  # for each square from its friends, while it waits
    wounded_ahead: float = 0.6  # for each square by which a wounded figure leads
    charge: float = 0.5  # the share of a turn's blows that it is worth to come a move nearer
    straying: float = 0.03  # instead of `astray`, where there is a zone to go to
    staged: float = 0.23  # the share of a shot, for being one move from it

    # Enemies whose place is only guessed, in shots.
    overlooked: float = 0.22  # that one gets who has a line
    approached: float = 0.13  # and one who must move for it
    called_in: float = 0.3  # more for that one, if another enemy sees where to go
    ambushed: float = 0.08  # and one who may be watching the way
    surprising: float = 0.55  # that it gets at one, if it arrives with an attack left

    # How much it minds the fire that it draws.
    supported: float = 0.42  # a power of e: less if all friends are a move from a shot, else more
    overkill: float = 1.4  # less, as that fire grows beyond what would down it
    shared: float = 0.77  # the share of an enemy's fire that friends would draw anyway
    shared_again: float = 0.15  # the part of that which takes a second friend
    friends_exposed: float = 0.86  # how much of it they still draw after their own turns

    # What is done in a turn.
    eager: float = 0.8  # a power of the chance to hit: how much sure shots beat a better place
    downing: float = 1.5  # how much more an enemy's fall counts than a friend's
    expecting: float = 0.25  # the chance that one whose place is guessed comes through the cone
    loaded: float = 3  # for a weapon that was empty: a little less than a shot
    topped_up: float = 1.6  # for one that was running low
    kit_again: float = 0.5  # the share of a throw's worth that the next one is taken to have
    watching: float = 0.9  # the chance that an enemy who is close comes through the cone
    lured: float = 0.5  # the share of that for one who has a zone to go to instead
    guarding: float = 0.18  # for watching the way ahead while it waits
    lying: float = 2.3  # turns for which lying down pays, where getting up is free
    lying_ready: float = 0.7  # for lying down before the enemy comes
    rising: float = 1.5  # for each action that getting up will take
    rising_stride: float = 0.15  # and for each square of movement
    blind_door: float = 6  # for opening a door with nothing left to attack with


USUAL = Priorities()
