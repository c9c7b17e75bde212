"""Plots as SVG, and the page that holds them. Needs the `report` extra."""

from scan4mc.core.errors import require_extra

require_extra("matplotlib", "report")
require_extra("jinja2", "report")

from scan4mc.reports.plots.chart import Chart, draw_chart, motif_chart  # noqa: E402
from scan4mc.reports.plots.figures import (  # noqa: E402
    COLOURS,
    GREY,
    INK,
    SHADE,
    add_panels,
    is_narrow,
    log_scale,
    new_figure,
    svg_file,
)
from scan4mc.reports.plots.logo import draw_logo, information_heights  # noqa: E402
from scan4mc.reports.plots.page import Page, page_writer, render_page  # noqa: E402

__all__ = [
    "COLOURS",
    "GREY",
    "INK",
    "SHADE",
    "Chart",
    "Page",
    "add_panels",
    "draw_chart",
    "draw_logo",
    "information_heights",
    "is_narrow",
    "log_scale",
    "motif_chart",
    "new_figure",
    "page_writer",
    "render_page",
    "svg_file",
]
