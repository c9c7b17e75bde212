"""A chart is a figure that is ready for a page.

Text in a figure shrinks with it, and would be too small to read on a phone. So a chart is drawn twice,
at the width of a page and of a phone, and the page's style sheet shows the one that fits.
"""

import base64
from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup
from matplotlib.figure import Figure

from scan4mc.core.motifs import Motif
from scan4mc.reports.plots.figures import PAGE_WIDTH, PHONE_WIDTH, new_figure, svg_file
from scan4mc.reports.plots.logo import draw_motif_logo

# A metagenome can have thousands of motifs, and a page shows no more than this.
MOST_MOTIF_LOGOS = 200

_MOTIF_LETTER_INCHES = 0.16
_MOTIF_LOGO_INCHES = 0.36


@dataclass(frozen=True)
class Chart:
    name: str
    """The name of its file, without the suffix. No user's text goes into it."""
    description: str
    """What a screen reader says in its place."""
    svg: str
    phone_svg: str | None = None

    @property
    def elements(self) -> Markup:
        """Its <svg> elements, one for each layout."""
        layouts = (
            {"page-layout": self.svg, "phone-layout": self.phone_svg} if self.phone_svg else {"": self.svg}
        )
        opening = Markup('<svg class="{}" role="img" aria-label="{}"')
        return Markup().join(
            opening.format(layout, self.description) + Markup(svg.removeprefix("<svg"))
            for layout, svg in layouts.items()
        )

    @property
    def address(self) -> str:
        """An address that holds the whole file, so that a page with no script or server can save it."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode(errors="replace")).decode()


def draw_chart(name: str, description: str, draw: Callable[[Figure], None]) -> Chart:
    """`draw` is given an empty figure of each width. It sets the height, as `add_panels` does."""
    layouts = []
    for width in (PAGE_WIDTH, PHONE_WIDTH):
        with new_figure(1, width) as figure:
            draw(figure)
            layouts.append(svg_file(figure, f"{name} {width}"))
    return Chart(name, description, *layouts)


def motif_chart(motif: Motif) -> Chart:
    """A logo that is small enough for a table's cell."""
    name = f"logo-{motif.letters}-{motif.position}-{motif.modification}"
    with new_figure(_MOTIF_LOGO_INCHES, _MOTIF_LETTER_INCHES * len(motif.letters)) as figure:
        figure.set_layout_engine("none")
        draw_motif_logo(figure.add_axes((0, 0, 1, 1)), motif)
        description = f"Logo of {motif.letters}, with {motif.modification} at base {motif.position}"
        return Chart(name, description, svg_file(figure, name))
