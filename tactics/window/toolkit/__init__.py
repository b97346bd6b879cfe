"""Widgets, dialogs and background work. Nothing here knows a rule."""
