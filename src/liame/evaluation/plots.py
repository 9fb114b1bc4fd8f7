"""Draw plots as SVG."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from liame.reports.findings import Plot

_STYLE: Any = {
    "axes.prop_cycle": "cycler('color', ['#1d6f8b', '#b3441b', '#5c6473', '#c99a2e', '#6b4c9a'])",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "liame",
    "text.parse_math": False,
}


def panels(title: str, names: Sequence[str], draw: Callable[[Any, str], None]) -> Plot:
    """One panel for each name, drawn by `draw(axes, name)`."""
    columns = max(1, len(names)) if len(names) <= 3 else 3 if len(names) % 2 else 2
    rows = max(1, -(-len(names) // columns))
    with matplotlib.rc_context(_STYLE):
        figure = Figure((9, 3.2 * rows), layout="constrained")
        for number, name in enumerate(names, 1):
            axes = figure.add_subplot(rows, columns, number, title=name)
            draw(axes, name)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    return Plot(title, svg.getvalue())
