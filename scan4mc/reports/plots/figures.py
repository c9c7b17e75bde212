"""Matplotlib figures in one style."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

INK = "#1f2933"
GREY = "#8a94a0"
SHADE = "#dfe3e8"
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000")
PAGE_WIDTH = 9.6
"""In inches: at this width a figure's text has the size of the page's captions."""
PHONE_WIDTH = 4.0

_STYLE = {
    # A record may be named "$x$".
    "text.parse_math": False,
    "svg.fonttype": "none",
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
# Matplotlib gives its groups the same ids in every figure, and a page must not repeat an id.
_GROUP_ID = re.compile(r'<g id="[^"]*"')


@contextmanager
def new_figure(height: float, width: float = PAGE_WIDTH) -> Iterator[Figure]:
    """Draw the figure, and save it, inside the block. One thread draws at a time."""
    with _DRAWING, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield Figure(figsize=(width, height), layout="constrained")


def svg_file(figure: Figure, name: str = "figure") -> str:
    """The text of an SVG file. Figures with different names share no ids, so one page can hold them all."""
    stream = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": name}):
        figure.savefig(stream, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    text = stream.getvalue()
    return _GROUP_ID.sub("<g", text[text.index("<svg") :])


def is_narrow(figure: Figure) -> bool:
    return figure.get_figwidth() <= PHONE_WIDTH


def add_panels(figure: Figure, count: int, height: float, legend_height: float = 0) -> list[Axes]:
    """Panels of this height in inches, side by side on a page and one below another on a phone."""
    rows, columns = (count, 1) if is_narrow(figure) else (1, count)
    figure.set_figheight(rows * height + legend_height)
    return list(figure.subplots(rows, columns, squeeze=False).flat)


def log_scale(axis: Axis, label_format: str = "{x:g}") -> None:
    """Matplotlib's own labels for a log axis are mathtext, which is switched off."""
    axis.axes.set(**{"xscale" if axis is axis.axes.xaxis else "yscale": "log"})
    axis.set_major_formatter(StrMethodFormatter(label_format))
    axis.set_minor_formatter(NullFormatter())
