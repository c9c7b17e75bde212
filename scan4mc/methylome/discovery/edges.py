"""Judging a pattern by the sites that differ from it by one base.

An enzyme modifies GATC and leaves GATG alone, so its motif has a sharp edge. A caller errs most in some
context, and a little less in contexts that are nearly that one, so its errors have no edge.
"""

import numpy as np

from scan4mc.methylome.discovery.counts import BaseCounts, Evidence
from scan4mc.methylome.discovery.likelihood import ALIKE, CLEAR_DIFFERENCE, MOTIF_COST, cost, gain, rate
from scan4mc.methylome.discovery.patterns import ANY_BASE, Pattern, with_letter

# In real PacBio calls, the caller's favourite contexts reach 24% of their sites, and 26 times the rate of the
# sites that differ by one base.
_HIGHEST_BIAS = 0.4
_SHARPEST_BIAS = 40
# Where those sites keep this share of its signal, a pattern is blurred.
_BLURRED = 0.02


def stands_out(evidence: Evidence, pattern: Pattern) -> bool:
    """Whether the pattern pays its cost, both against all other sites and against those one base away."""
    own, near, far = _surroundings(evidence, pattern)
    return bool(min(gain(own, near), gain(own, near + far)) > cost(pattern) + MOTIF_COST)


def is_caller_bias(evidence: Evidence, pattern: Pattern) -> bool:
    """Whether the sites one base away are well above the background, and not far below a sparse pattern."""
    own, near, far = _surroundings(evidence, pattern)
    raised = rate(far) < ALIKE * rate(near) and gain(near, far) > CLEAR_DIFFERENCE
    return bool(raised and rate(own) < np.minimum(_HIGHEST_BIAS, _SHARPEST_BIAS * rate(near)))


def is_blurred(evidence: Evidence, pattern: Pattern) -> bool:
    """Whether the sites that differ by one base keep some of the signal, as they do in a milder bias."""
    own, near, far = _surroundings(evidence, pattern)
    return bool(rate(near) - rate(far) > _BLURRED * rate(own) and gain(near, far) > CLEAR_DIFFERENCE)


def _surroundings(evidence: Evidence, pattern: Pattern) -> tuple[BaseCounts, BaseCounts, BaseCounts]:
    """The pattern's sites, those that miss it by one base, and the rest."""
    own, near = evidence.total(pattern), np.zeros(2)
    for column, _ in pattern:
        near += evidence.total(with_letter(pattern, column, ANY_BASE)) - own
    return own, near, evidence.total() - own - near
