"""The `dicewright` command: parse, call, show."""
