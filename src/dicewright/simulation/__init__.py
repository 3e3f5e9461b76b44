"""Play many games and count what happened."""
