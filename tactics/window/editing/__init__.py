"""The tools that change a scene, in preparation and in a fight."""
