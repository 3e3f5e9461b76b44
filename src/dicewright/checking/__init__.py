"""`check`: find the mistakes that would make a game's figures wrong."""
