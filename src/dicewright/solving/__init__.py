"""Exact chances and best play, from the graph of all of a game's states."""
