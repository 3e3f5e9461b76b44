"""From lowered source to machine code: LLVM builds it, the cache keeps it, threads run it."""
