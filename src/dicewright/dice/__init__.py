"""Dice without a game: notation, its rolls and odds, and the dice bag."""
