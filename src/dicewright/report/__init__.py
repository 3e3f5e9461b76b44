"""Show results to people. Nothing here computes a figure."""
