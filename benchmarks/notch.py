"""Draws docs/images/notch.png and notch-sites.png: two-sample logos of the published negatives.

python -m benchmarks.notch
"""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import print_table
from scan4mc.analysis.comparison_plots import draw_two_sample_logo
from scan4mc.analysis.enrichment import enrichment
from scan4mc.analysis.labelled_sets import load_labelled
from scan4mc.analysis.redundancy import redundant_within
from scan4mc.core.alphabet import FLANK, C, Windows
from scan4mc.core.files import staged
from scan4mc.genome.sites import find_sites, windows_at
from scan4mc.reports.plots import new_figure
from scan4mc.training.background.stretches import stretches_of

IMAGES = Path(__file__).parents[1] / "docs" / "images"
Samples = dict[str, Windows]


def sites_and_others(name: str) -> tuple[Windows, Windows]:
    data = load_labelled(name)
    return data.windows[data.labels], data.windows[~data.labels]


def filtered_in_genome_order(species: str) -> Windows:
    """Plus-strand cytosines of the test background, less those with over 80% identity to an earlier one."""
    codes = np.concatenate(stretches_of(species, "test"))
    sites = find_sites(codes)
    windows = windows_at(codes, sites[codes[sites] == C])
    return windows[~redundant_within(windows, seed=None)]


def draw(name: str, panels: dict[str, Samples]) -> None:
    png = io.BytesIO()
    with new_figure(2.6 * len(panels)) as figure:
        for axes, (title, samples) in zip(figure.subplots(len(panels)), panels.items(), strict=True):
            draw_two_sample_logo(axes, enrichment(*samples.values()), *samples)
            axes.set_title(title)
            axes.label_outer()
        figure.savefig(png, dpi=100)
    IMAGES.mkdir(exist_ok=True)
    with staged(IMAGES / name) as draft:
        Image.open(png).convert("RGB").quantize(64).save(draft, optimize=True)


def main() -> None:
    sites, published = sites_and_others("li/c_elegans/train")
    genome, filtered = sites_and_others("background/c_elegans")[1], filtered_in_genome_order("c_elegans")
    negatives = {"the published negatives": published}
    background = {"the genome": genome}
    draw(
        "notch.png",
        {
            "C. elegans: the published negatives against the genome's cytosines": negatives | background,
            "The genome's cytosines, filtered at 80% identity in genome order, against all of them": {
                "the filtered windows": filtered,
                **background,
            },
        },
    )
    draw(
        "notch-sites.png",
        {
            "C. elegans: 4mC sites against the published negatives": {"sites": sites, **negatives},
            "The same sites against the genome's cytosines": {"sites": sites, **background},
        },
    )
    samples = {
        "genome": genome,
        "li/c_elegans/train negatives": published,
        "genome, filtered in order": filtered,
    }
    print_table(
        ["Windows", "Number", "Share of C at -1", "Share of C at -9"],
        [
            (name, len(windows), *(float((windows[:, FLANK + at] == C).mean()) for at in (-1, -9)))
            for name, windows in samples.items()
        ],
    )


if __name__ == "__main__":
    main()
