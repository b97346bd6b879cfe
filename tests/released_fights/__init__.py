"""Fights saved by the releases' own code, to be opened by today's."""
