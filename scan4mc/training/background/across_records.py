"""Whether a model's p-values hold on DNA other than that which set them.

Each chromosome is left out in turn. The others set the score that 1% of cytosines reach, and the result is
the share of the left-out chromosome that reaches it. A background that stands for its genome gives about 1%.
"""

import re
from collections import defaultdict

import numpy as np

from scan4mc.genome.sites import find_sites
from scan4mc.models.info import CALL_PVALUE
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.scorer import Scorer
from scan4mc.training.background.stretches import genome_records

# Among fewer cytosines, a single repeat can move the share by half.
MIN_CYTOSINES = 10_000


def shares_called_when_left_out(scorer: Scorer, species: str) -> dict[str, float]:
    """The share of each chromosome that is called. It is empty if the species has fewer than two."""
    pieces = defaultdict(list)
    for name, codes in genome_records(species):
        pieces[_chromosome_of(name)].append(scorer.score_sites(codes, find_sites(codes)))
    scores = {name: np.concatenate(parts) for name, parts in pieces.items()}
    shares = {}
    for name, left_out in scores.items():
        others = [part for other, part in scores.items() if other != name]
        if others and len(left_out) >= MIN_CYTOSINES:
            call_score = PValueTable.from_background(np.concatenate(others)).min_score(CALL_PVALUE)
            shares[name] = float(np.mean(left_out >= call_score))
    return shares


def _chromosome_of(record: str) -> str:
    """Pieces have names such as 2L:1-3000000 or chr4_1_9, and gi|rev68711 is the other strand of gi|68711."""
    return re.sub(r":.*|(_\d+){2}$", "", record).replace("|rev", "|")
