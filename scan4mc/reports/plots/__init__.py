"""Plots as SVG, and the page that holds them."""

from scan4mc.reports.plots.chart import Chart, draw_chart, motif_chart
from scan4mc.reports.plots.figures import (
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
from scan4mc.reports.plots.logo import draw_logo, information_heights
from scan4mc.reports.plots.page import Page, page_writer, render_page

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
