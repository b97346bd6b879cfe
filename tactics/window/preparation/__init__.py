"""Preparation: a scene to set up, look at and fire in, with no turns."""
