"""The effects that `explain` finds, drawn as logos. It needs the `report` extra."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scan4mc.core.alphabet import BASES
from scan4mc.reports.plots import draw_logo, new_figure, svg_file
from scan4mc.reports.plots.text import shortened

MOST_PANELS = 10

_PANEL_HEIGHT = 2.2
_TITLE_LENGTH = 70


def effect_logo(effects: pa.Table) -> str:
    """An SVG document with a logo for each site or, if there are more than MOST_PANELS, one of their mean."""
    offset, effect = effects["offset"].to_numpy(), effects["effect"].to_numpy()
    base = pc.index_in(effects["base"], pa.array(list(BASES))).to_numpy()
    # Two windows may have one id, so a site starts wherever the offsets start again.
    firsts = np.flatnonzero(np.r_[True, offset[1:] <= offset[:-1]])
    if len(firsts) > MOST_PANELS:
        panels = [(f"The mean of {len(firsts):,} sites", np.arange(len(offset)), len(firsts))]
    else:
        of_site = np.split(np.arange(len(offset)), firsts[1:])
        panels = [(shortened(effects["id"][rows[0]].as_py(), _TITLE_LENGTH), rows, 1) for rows in of_site]

    flank = max(abs(offset).max(), 1)
    with new_figure(_PANEL_HEIGHT * len(panels)) as figure:
        every_axes = figure.subplots(len(panels), squeeze=False).flat
        for axes, (title, rows, sites) in zip(every_axes, panels, strict=True):
            heights = np.zeros((2 * flank + 1, len(BASES)))
            np.add.at(heights, (offset[rows] + flank, base[rows]), effect[rows] / sites)
            centre = np.bincount(base[rows][offset[rows] == 0]).argmax()
            draw_logo(axes, heights, centre=int(centre))
            axes.set(title=f"{title}: score {heights[flank].sum():.3f}", ylabel="Effect on the score")
        return svg_file(figure)
