"""Draw a chart, with no browser and no network."""

import io

import altair as alt

_PNG_SCALE = 2


def svg(chart: alt.TopLevelMixin) -> str:
    """A chart as the text of an SVG file."""
    drawn = io.StringIO()
    chart.save(drawn, format="svg")
    return drawn.getvalue()


def png(chart: alt.TopLevelMixin) -> bytes:
    """A chart as a PNG file, sharp enough for dense screens."""
    drawn = io.BytesIO()
    chart.save(drawn, format="png", scale_factor=_PNG_SCALE)
    return drawn.getvalue()
