"""The numbers behind a two-sample logo."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from scan4mc.core.alphabet import BASES, FLANK, Windows, as_windows
from scan4mc.core.errors import InputError

SIGNIFICANCE = 0.05


def _counts(windows: Windows) -> NDArray[np.int64]:
    return np.column_stack([np.count_nonzero(windows == code, axis=0) for code in range(len(BASES))])


def enrichment(first: Iterable[str] | Windows, second: Iterable[str] | Windows) -> NDArray[np.float64]:
    """For each position and base, its share among the first windows less its share among the second.

    It is 0 unless a two-proportion z-test finds it significant, with Bonferroni's correction for 160 tests.
    """
    first, second = as_windows(first), as_windows(second)
    if not len(first) or not len(second):
        raise InputError("a two-sample logo needs windows in both samples")
    in_first, in_second = _counts(first), _counts(second)
    difference = in_first / len(first) - in_second / len(second)
    pooled = (in_first + in_second) / (len(first) + len(second))
    error = np.sqrt(pooled * (1 - pooled) * (1 / len(first) + 1 / len(second)))
    least_z = -ndtri(SIGNIFICANCE / 2 / (2 * FLANK * len(BASES)))
    return np.where(np.abs(difference) > least_z * error, difference, 0)
