"""Runs rules: the order of play, the drivers, and the compiler."""
