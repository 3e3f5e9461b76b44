"""Draw a chart, with no browser and no network."""

import functools
import io
import subprocess
import sys

import altair as alt

from dicewright.errors import InputError

_PNG_SCALE = 2
_TRIAL = "import vl_convert; vl_convert.vegalite_to_svg({'mark': 'point'})"
NO_ROOM = (
    "Charts cannot be drawn under this limit on virtual memory: their library reserves far more "
    "than it uses. Lift the limit, as with `ulimit -v unlimited`."
)


@functools.cache
def has_room() -> bool:
    """Whether drawing would leave the process alive. Under a limit, another one tries it first."""
    if sys.platform == "win32":
        return True
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return True
    return not subprocess.run([sys.executable, "-c", _TRIAL], capture_output=True).returncode


def _require_room() -> None:
    if not has_room():
        raise InputError(NO_ROOM)


def svg(chart: alt.TopLevelMixin) -> str:
    """A chart as the text of an SVG file."""
    _require_room()
    drawn = io.StringIO()
    chart.save(drawn, format="svg")
    return drawn.getvalue()


def png(chart: alt.TopLevelMixin) -> bytes:
    """A chart as a PNG file, sharp enough for dense screens."""
    _require_room()
    drawn = io.BytesIO()
    chart.save(drawn, format="png", scale_factor=_PNG_SCALE)
    return drawn.getvalue()
