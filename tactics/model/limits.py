"""The most that the program takes on."""

SQUARES = 1024
SEGMENTS = 200_000
FIGURES = 1_000
FIGURE_SQUARES = 4  # along one side of a large figure
KIT = 100  # the weapons that one figure carries, or its conditions
LAMPS = 1_000
FILE_BYTES = 256 * 1024 * 1024
COORDINATE = 2048  # a thin wall may overhang the map, but its products must fit 64 bits
VALUE = 10_000  # any skill, damage or other figure
METRES = 1_000_000
HEIGHT = 1_000  # metres of ground above or below 0, or of a top; a sloping line must fit 64 bits
ROUNDS = 1_000
DICE, SIDES, PIPS = 20, 100, 500  # of one roll, whose exact odds take the square of its pips
