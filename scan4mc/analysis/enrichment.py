"""The numbers behind a two-sample logo."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from scan4mc.core.alphabet import BASES, FLANK, Windows, as_windows
from scan4mc.core.errors import InputError

SIGNIFICANCE = 0.05


def _counts(windows: Windows) -> NDArray[np.int64]:
    return np.column_stack([np.count_nonzero(windows == code, axis=0) for code in range(len(BASES))])


def enrichment(first: Iterable[str] | Windows, second: Iterable[str] | Windows) -> NDArray[np.float64]:
    """For each position and base, its share among the first windows less its share among the second.

    It is 0 unless Fisher's exact test finds it significant, with Bonferroni's correction for 160 tests.
    """
    first, second = as_windows(first), as_windows(second)
    if not len(first) or not len(second):
        raise InputError("a two-sample logo needs windows in both samples")
    in_first, in_second = _counts(first), _counts(second)
    difference = in_first / len(first) - in_second / len(second)
    by_chance = hypergeom(len(first) + len(second), in_first + in_second, len(first))
    pvalues = 2 * np.minimum(by_chance.cdf(in_first), by_chance.sf(in_first - 1))
    return np.where(pvalues < SIGNIFICANCE / (2 * FLANK * len(BASES)), difference, 0)
