"""The roster of characters, and choosing portraits."""
