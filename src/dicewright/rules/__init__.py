"""What a game is written with: Game, options, fields, dice and strategies."""
