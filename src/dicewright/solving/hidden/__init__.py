"""Games with secrets: the tree of all histories, and an equilibrium on it."""
