"""From lowered source to machine code: Numba builds it, the cache keeps it, threads run it."""
