"""An earlier commit of Dicewright, installed apart, as a peer."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# It compiled with Numba, and measured the gain without twins.
FIRST_RELEASE = "9921f42"
ROOT = Path(__file__).parent.parent


@contextmanager
def installed(commit: str) -> Iterator[str]:
    """The Python of an environment that has it, with the versions that it pinned."""
    with tempfile.TemporaryDirectory() as folder:
        source, python = f"{folder}/source", f"{folder}/venv/bin/python"
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        for command in (
            ["git", "clone", "--quiet", "--no-checkout", str(ROOT), source],
            ["git", "-C", source, "checkout", "--quiet", "--detach", commit],
            [sys.executable, "-m", "venv", f"{folder}/venv"],
            [*pip, "--constraint", f"{source}/requirements-dev.txt", source],
        ):
            subprocess.run(command, check=True)
        yield python
