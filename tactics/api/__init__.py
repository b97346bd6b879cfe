"""The public API. It checks its arguments, and shows nothing of the engine's own types."""
