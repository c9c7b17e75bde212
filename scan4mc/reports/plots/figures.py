"""Matplotlib figures in one style, as SVG elements for a page."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from cycler import cycler
from markupsafe import Markup
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

INK = "#1f2933"
GREY = "#8a94a0"
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000")
PAGE_WIDTH = 9.6
"""In inches: at this width a figure's text has the size of the page's captions."""

_STYLE = {
    # A record may be named "$x$".
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "scan4mc",
    "font.size": 9.5,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": "#e4e7eb",
    "legend.frameon": False,
}

# Matplotlib's settings and fonts are global.
_DRAWING = threading.RLock()
# These are the same in every figure, and a page must not repeat an id.
_GROUP_ID = re.compile(r'<g id="[^"]*"')


@contextmanager
def new_figure(height: float, width: float = PAGE_WIDTH) -> Iterator[Figure]:
    """Draw, and call `to_svg`, inside the block. One thread draws at a time."""
    with _DRAWING, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield Figure(figsize=(width, height), layout="constrained")


def to_svg(figure: Figure, description: str) -> Markup:
    """An <svg> element. Screen readers say `description`."""
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    element = _GROUP_ID.sub("<g", stream.getvalue().partition("<svg")[2])
    return Markup('<svg role="img" aria-label="{}"').format(description) + Markup(element)


def log_scale(axis: Axis, label_format: str = "{x:g}") -> None:
    """Matplotlib's own labels for a log axis are mathtext, which is switched off."""
    axis.axes.set(**{"xscale" if axis is axis.axes.xaxis else "yscale": "log"})
    axis.set_major_formatter(StrMethodFormatter(label_format))
    axis.set_minor_formatter(NullFormatter())
