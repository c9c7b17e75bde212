"""The cytosines behind the p-values of a model that is trained on labelled windows.

Labelled non-sites are a poor stand-in for a genome: they are few, and published ones were filtered in ways
that a model learns. So p-values come from a real genome if there is one, and else from simulated DNA.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import FLANK, Windows
from scan4mc.core.errors import InputError
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.training.background.markov import fit_chain, simulate
from scan4mc.training.background.named_sets import calibration_windows
from scan4mc.training.background.stretches import describe_background, windows_in
from scan4mc.training.background.window_set import WindowSet

MOST_WINDOWS = 50_000
FEWEST_WINDOWS = 1000

# A genome is sampled in many short pieces, so that no one region sets the p-values.
_PIECE_BASES = 500
_PIECES_PER_ROUND = 2000
_SIMULATED_BASES = 400_000


class Background(NamedTuple):
    windows: Windows
    description: str


def genome_background(source: GenomeSource, excluded: WindowSet, rng: np.random.Generator) -> Background:
    """Cytosines from all over a genome. Only the sampled pieces are held in memory."""
    with open_genome(source) as genome:
        name, piece_counts = Path(genome.source).name, -(-genome.lengths // _PIECE_BASES)
        first_pieces = piece_counts.cumsum() - piece_counts
        order, found = rng.permutation(int(piece_counts.sum())), []
        # One round is enough, unless the genome is mostly N.
        for pieces in np.split(order, range(_PIECES_PER_ROUND, len(order), _PIECES_PER_ROUND)):
            records = first_pieces.searchsorted(pieces, "right") - 1
            starts = (pieces - first_pieces[records]) * _PIECE_BASES
            stretches = [
                genome.codes(record, start - FLANK, start + _PIECE_BASES + FLANK)
                for record, start in zip(records.tolist(), starts.tolist(), strict=True)
            ]
            found.append(excluded.remove_from(windows_in(stretches)))
            if sum(map(len, found)) >= MOST_WINDOWS:
                break
    return _sampled(np.concatenate(found), name, rng)


def species_background(species: str, excluded: WindowSet, rng: np.random.Generator) -> Background:
    return _sampled(excluded.remove_from(calibration_windows(species)), describe_background(species), rng)


def simulated_background(windows: Windows, rng: np.random.Generator) -> Background:
    """Cytosines of DNA that has the same short words as these windows, at no particular place."""
    codes = simulate(fit_chain(windows), _SIMULATED_BASES, rng)
    return _sampled(windows_in([codes]), "simulated (order-4 Markov chain fitted to the windows)", rng)


def _sampled(windows: Windows, source: str, rng: np.random.Generator) -> Background:
    if len(windows) < FEWEST_WINDOWS:
        raise InputError(
            f"the background has {len(windows):,} cytosines with {FLANK} known bases on each side that are "
            f"not training windows, and p-values need {FEWEST_WINDOWS:,}. Give a genome with --background.",
            source,
        )
    sample = windows[rng.choice(len(windows), min(len(windows), MOST_WINDOWS), replace=False)]
    return Background(sample, f"{len(sample):,} cytosines: {source}")
