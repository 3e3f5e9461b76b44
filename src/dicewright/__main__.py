"""`python -m dicewright`."""

from dicewright.cli.main import main

main()
