"""The tools that change a scene, on the range and in a fight."""
