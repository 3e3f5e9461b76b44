"""Run every benchmark beside its peer. Each line is a median, with its quartiles."""

import os
import sys
import tempfile

import speed
import startup

BENCHMARKS = {"speed": speed, "startup": startup}

with tempfile.TemporaryDirectory() as os.environ["DICEWRIGHT_CACHE"]:
    for name in sys.argv[1:] or BENCHMARKS:
        for measured in BENCHMARKS[name].measure():
            print(measured, flush=True)
