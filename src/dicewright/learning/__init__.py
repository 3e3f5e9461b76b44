"""Self-play: from a game's rules to a strong bot."""
