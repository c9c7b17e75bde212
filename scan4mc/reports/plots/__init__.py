"""Plots as inline SVG, and the page that holds them. Needs the `report` extra."""

from scan4mc.core.errors import require_extra

require_extra("matplotlib", "report")
require_extra("jinja2", "report")

from scan4mc.reports.plots.figures import COLOURS, GREY, INK, log_scale, new_figure, to_svg  # noqa: E402
from scan4mc.reports.plots.logo import draw_logo, information_heights  # noqa: E402
from scan4mc.reports.plots.page import render_page  # noqa: E402

__all__ = [
    "COLOURS",
    "GREY",
    "INK",
    "draw_logo",
    "information_heights",
    "log_scale",
    "new_figure",
    "render_page",
    "to_svg",
]
