"""The tools for shots and for area fire, on the range and in a fight."""
