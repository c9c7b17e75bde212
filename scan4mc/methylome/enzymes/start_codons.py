"""Choosing where in an open reading frame its gene starts.

Each ATG, GTG and TTG gets log-odds from its codon, from a ribosome binding site before it, from how near the
protein's length then is to that of its relative, and from the conserved residues that it would cut off.
"""

import re

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import LETTERS, Codes

_CODON_LOG_ODDS = {"ATG": 0.0, "GTG": -1.5, "TTG": -2.0}
_BINDING_SITE_LOG_ODDS = (
    (re.compile("AGGAG|GGAGG"), 3.5),
    (re.compile("AGGA|GGAG|GAGG"), 2.5),
    (re.compile("AGG|GGA|GAG|GGTG"), 1.0),
)
# The binding site lies between these distances before the codon.
_FARTHEST, _NEAREST = 16, 4
_COST_PER_MISSING_CODON = 0.06
_COST_PER_EXTRA_CODON = 0.01


def choose_start(
    codes: Codes, start: int, conservation: NDArray[np.float64], usual_length: int, *, is_open: bool
) -> int | None:
    """How many codons into the frame at `start` the gene begins, or None if there is no start codon.

    `conservation` has the log-odds of each codon's being part of the gene. The true start of a frame that
    `is_open` at its 5' end may be out of sight, and 0 then stands for that.
    """
    length = len(conservation)
    bases = LETTERS[codes[max(start - _FARTHEST, 0) : start + 3 * length]].tobytes().decode()
    bases = bases.rjust(_FARTHEST + 3 * length, "N")
    log_odds = {0: 0.0} if is_open else {}
    for codon in range(length):
        at = _FARTHEST + 3 * codon
        if (own := _CODON_LOG_ODDS.get(bases[at : at + 3])) is not None:
            before = bases[at - _FARTHEST : at - _NEAREST]
            log_odds[codon] = own + next(
                (odds for site, odds in _BINDING_SITE_LOG_ODDS if site.search(before)), 0
            )
    extra = length - np.arange(length) - usual_length
    costs = np.maximum(extra * _COST_PER_EXTRA_CODON, -extra * _COST_PER_MISSING_CODON)
    costs += np.cumsum(conservation) - conservation
    return max(log_odds, key=lambda codon: log_odds[codon] - costs[codon], default=None)
