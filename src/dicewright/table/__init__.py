"""Live games: their dice, their logs, and what each seat sees of them."""
