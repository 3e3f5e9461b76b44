"""Run every benchmark beside its peer. Each line is a median, with its quartiles."""

import speed
import startup

for benchmark in (speed, startup):
    for measured in benchmark.measure():
        print(measured, flush=True)
