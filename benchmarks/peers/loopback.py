"""A real Dask scheduler and workers on this computer, for the tests and the benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import distributed

_PATIENCE = 120


class Loopback:
    """Its processes run in an empty folder, and so cannot see a game's file."""

    def __init__(self, workers, **environment):
        self._folder, self._environment = tempfile.TemporaryDirectory(), environment
        self._processes = []
        file = Path(self._folder.name) / "scheduler.json"
        flags = "--port 0 --no-dashboard --dashboard-address 127.0.0.1:0"
        self.scheduler = self._start(f"scheduler {flags} --scheduler-file {file.name}")
        deadline = time.monotonic() + _PATIENCE
        while not (file.exists() and file.read_text().strip().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)
        self.workers = [self.add_worker() for _ in range(workers)]
        self.wait_for(workers)

    def add_worker(self, threads=1, **environment):
        """With no nanny, so that one which is killed stays dead."""
        flags = f"--nthreads {threads} --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0"
        return self._start(f"worker {self.address} {flags}", **environment)

    def wait_for(self, workers):
        """Until it has just so many."""
        deadline = time.monotonic() + _PATIENCE
        while len(self.client.nthreads()) != workers:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()
        self._folder.cleanup()

    def _start(self, command, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *command.split(), "--host", "127.0.0.1"],
            cwd=self._folder.name,
            env=os.environ | {"PYTHONPATH": ""} | self._environment | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._processes.append(process)
        return process
