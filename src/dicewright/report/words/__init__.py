"""Say in plain words what the figures mean. The words come from the figures, for any game.

Each function returns sentences. The first answers the question, and the others explain it.
"""
