"""Run the benchmarks named, or all, beside their peers. Each line is a median with quartiles."""

import os
import sys
import tempfile

import analysis
import bots
import cluster
import long_runs
import serving
import solving
import speed
import startup

BENCHMARKS = {
    "speed": speed,
    "long-runs": long_runs,
    "analysis": analysis,
    "solving": solving,
    "bots": bots,
    "serving": serving,
    "cluster": cluster,
    "startup": startup,
}

for name in sys.argv[1:] or BENCHMARKS:
    # An empty cache, so that no code starts out specialised.
    with tempfile.TemporaryDirectory() as os.environ["DICEWRIGHT_CACHE"]:
        for measured in BENCHMARKS[name].measure():
            print(measured, flush=True)
