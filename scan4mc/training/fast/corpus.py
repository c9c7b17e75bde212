"""All that the shipped networks may see. No species' test site or test background is in any of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.training.background import background_windows, known_sites
from scan4mc.training.background.sampling import match_composition
from scan4mc.training.background.stretches import stretches_of, windows_in
from scan4mc.training.background.window_set import WindowSet, fingerprints
from scan4mc.training.fast.examples import Examples

# Against a Markov chain alone, a network would learn that real DNA is 4mC.
REAL_STAND_INS = {
    "f_vesca": "a_thaliana",
    "r_chinensis": "a_thaliana",
    "c_equisetifolia": "a_thaliana",
    "tolypocladium": "e_coli",
}

_BACKGROUND_WINDOWS = 1_200_000
_CALIBRATION_PERCENT = 30
_VALIDATION_PERCENT = 20


@dataclass(frozen=True)
class Corpus:
    training: dict[str, Examples]
    held_back: dict[str, Examples]
    """Background for the p-values and, when validating, sites to set against it."""

    @classmethod
    def load(cls, *, validate: bool = False, background_count: int = _BACKGROUND_WINDOWS) -> Self:
        test_windows = WindowSet(
            *(known_sites(name, "test") for name in NAMED_SPECIES),
            *(windows_in(stretches_of(name, "test")) for name in NAMED_SPECIES),
        )
        training, held_back = {}, {}
        for name in NAMED_SPECIES:
            sites = test_windows.remove_from(known_sites(name, "train"))
            background = test_windows.remove_from(background_windows(name, "train", background_count))
            validates = _is_drawn(sites, _VALIDATION_PERCENT * validate)
            calibrates = _is_drawn(background, _CALIBRATION_PERCENT)
            training[name] = Examples(sites[~validates], background[~calibrates])
            held_back[name] = Examples(sites[validates], background[calibrates])
        rng = np.random.default_rng(0)
        for name, stand_in in REAL_STAND_INS.items():
            sites, simulated = training[name]
            real = match_composition(training[stand_in].background, simulated, len(simulated) // 2, rng)
            training[name] = Examples(sites, np.concatenate([simulated, real]))
        return cls(training, held_back)


def _is_drawn(windows: Windows, percent: int) -> NDArray[np.bool_]:
    """By content, so that copies of a window stay together."""
    return (fingerprints(windows) >> np.uint64(20)) % np.uint64(100) < percent
