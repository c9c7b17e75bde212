"""Drawing background windows."""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, C, Codes, G, Windows
from scan4mc.training.background.known import Split, benchmark_species, known_sites
from scan4mc.training.background.stretches import (
    MOUSE,
    MOUSE_PRETRAINING_CHROMOSOME,
    mouse_stretches,
    stretches_of,
    windows_in,
)
from scan4mc.training.background.window_set import WindowSet

GC_MATCHED = ("g_subterraneus",)
"""Species whose training background is poorer in GC than their sites."""
_MAX_WEIGHT = 5
_SPARE_WINDOWS = 60_000


def background_windows(species: str, part: Split, count: int, seed: int = 0) -> Windows:
    """Up to `count` windows of ordinary cytosines, in random order. None is a known site.

    No window of the training part occurs in the test part, even through a repeat. G. subterraneus's
    training part is drawn with replacement, to match the GC content of its sites.
    """
    species = benchmark_species(species)
    sites = known_sites(species, "train")
    excluded = [sites, known_sites(species, "test")]
    if part == "train":
        excluded.append(windows_in(stretches_of(species, "test")))
    elif species == MOUSE:
        # Every shipped network has learned from this chromosome, so copies of its repeats are no test.
        excluded.append(windows_in(mouse_stretches([MOUSE_PRETRAINING_CHROMOSOME])))
    rng = np.random.default_rng(seed)
    windows = draw_windows(stretches_of(species, part), WindowSet(*excluded), count, rng)
    if part == "train" and species in GC_MATCHED:
        return match_composition(windows, sites, min(count, len(windows)), rng)
    return windows[:count]


def draw_windows(
    stretches: list[Codes], excluded: WindowSet, at_least: int, rng: np.random.Generator
) -> Windows:
    """Windows of these stretches in random order: at least this many, or else all that are not excluded."""
    windows = windows_in(stretches)
    # Far fewer than half are excluded, so a sample of this size is enough.
    drawn = rng.choice(len(windows), min(len(windows), 2 * at_least + _SPARE_WINDOWS), replace=False)
    return excluded.remove_from(windows[drawn])


def match_composition(windows: Windows, target: Windows, count: int, rng: np.random.Generator) -> Windows:
    """Windows drawn with replacement, so that their GC content is spread as the target's is."""
    gc = _gc_counts(windows)
    wanted = np.bincount(_gc_counts(target), minlength=WINDOW + 1)[gc] / len(target)
    weights = np.minimum(wanted / (np.bincount(gc)[gc] / len(windows)), _MAX_WEIGHT)
    return windows[rng.choice(len(windows), count, p=weights / weights.sum())]


def _gc_counts(windows: Windows) -> NDArray[np.intp]:
    return np.count_nonzero((windows == C) | (windows == G), axis=1)
