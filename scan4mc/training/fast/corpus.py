"""The windows that the shipped networks learn from together. None is a test site or test background."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scan4mc.core.alphabet import Codes, Windows
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.training.background import Split, background_windows, known_sites
from scan4mc.training.background.named_sets import CALIBRATION_PERCENT
from scan4mc.training.background.sampling import draw_windows, match_composition
from scan4mc.training.background.stretches import (
    MOUSE,
    MOUSE_PRETRAINING_CHROMOSOME,
    mouse_stretches,
    split_blocks,
    stretches_of,
    windows_in,
)
from scan4mc.training.background.window_set import WindowSet, is_in_share
from scan4mc.training.fast.examples import Examples

# Against a Markov chain alone, a network would learn that real DNA is 4mC. So a species whose background is
# simulated also gets real DNA of like composition from another.
REAL_STAND_INS = {
    "f_vesca": "a_thaliana",
    "r_chinensis": "a_thaliana",
    "c_equisetifolia": "a_thaliana",
    "tolypocladium": "e_coli",
}
BACKGROUND_WINDOWS = 1_200_000
VALIDATION_PERCENT = 20


@dataclass(frozen=True)
class Corpus:
    training: dict[str, Examples]
    held_back: dict[str, Examples]
    """Background for the p-values and, when validating, sites to set against it."""

    @classmethod
    def load(cls, *, validate: bool = False, background_count: int = BACKGROUND_WINDOWS) -> Self:
        # The networks share their first layers, so no species may train on another's test windows.
        unseen = WindowSet(
            *(known_sites(name, "test") for name in NAMED_SPECIES),
            *(windows_in(_unseen_stretches(name)) for name in NAMED_SPECIES),
        )
        training, held_back = {}, {}
        for name in NAMED_SPECIES:
            sites = unseen.remove_from(known_sites(name, "train"))
            background = unseen.remove_from(_background(name, background_count))
            validates = is_in_share(sites, VALIDATION_PERCENT if validate else 0)
            calibrates = is_in_share(background, CALIBRATION_PERCENT)
            training[name] = Examples(sites[~validates], background[~calibrates])
            held_back[name] = Examples(sites[validates], background[calibrates])
        rng = np.random.default_rng(0)
        for name, stand_in in REAL_STAND_INS.items():
            sites, simulated = training[name]
            real = match_composition(training[stand_in].background, simulated, len(simulated) // 2, rng)
            training[name] = Examples(sites, np.concatenate([simulated, real]))
        return cls(training, held_back)


def _mouse_blocks(part: Split) -> list[Codes]:
    """Mouse enters this corpus with one chromosome, in blocks. Its own model learns from more."""
    (codes,) = mouse_stretches([MOUSE_PRETRAINING_CHROMOSOME])
    return split_blocks(codes, part)


def _unseen_stretches(species: str) -> list[Codes]:
    return _mouse_blocks("test") if species == MOUSE else stretches_of(species, "test")


def _background(species: str, count: int) -> Windows:
    if species != MOUSE:
        return background_windows(species, "train", count)
    sites = WindowSet(known_sites(MOUSE, "train"))
    return draw_windows(_mouse_blocks("train"), sites, count, np.random.default_rng(0))[:count]
