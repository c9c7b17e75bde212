"""PSTNP: how much commoner the trinucleotide at each position is among sites than among non-sites.

If AAG starts at position 18 in 30% of the training sites and in 2% of the non-sites, then a window with AAG
there gets 0.28 in column 18. A training window is taken out of its own class's counts first.
"""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import A, C, Windows
from scan4mc.core.checks import Tree, checked_array
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Features
from scan4mc.encodings.fitted import FittedEncoding
from scan4mc.encodings.labels import Labels
from scan4mc.encodings.words import WordCodes, starts, word_codes

_K = 3
_PAIRED = np.array([A, C, C, A], np.uint8)


@kernel
def _look_up_by_position(codes: WordCodes, table: NDArray[np.float32]) -> Features:
    features = np.empty(codes.shape, np.float32)
    for row in range(len(codes)):
        for start in range(codes.shape[1]):
            features[row, start] = table[start, codes[row, start]]
    return features


class Propensity(FittedEncoding):
    """With `double_strand`, a base and its complement are one letter, which leaves 8 trinucleotides."""

    def __init__(self, name: str, description: str, *, double_strand: bool) -> None:
        super().__init__(name, description)
        words = np.indices((4,) * _K).reshape(_K, -1)
        letters = _PAIRED[words] if double_strand else words
        pools = np.ravel_multi_index(tuple(letters), (4,) * _K)
        self._same_pool = pools[:, None] == pools

    def _labels(self) -> Iterable[str]:
        return map(str, starts(_K))

    def _counts(self, codes: WordCodes) -> NDArray[np.int64]:
        return np.array([np.bincount(column, minlength=4**_K) for column in codes.T]) @ self._same_pool

    def _fit_encode(self, windows: Windows, labels: Labels) -> tuple[Self, Features]:
        codes = word_codes(windows, range(_K))
        sites, others = self._counts(codes[labels]), self._counts(codes[~labels])

        def table(sites_out: int, others_out: int) -> NDArray[np.float32]:
            among_sites = (sites - sites_out) / (labels.sum() - sites_out)
            return (among_sites - (others - others_out) / ((~labels).sum() - others_out)).astype(np.float32)

        features = np.empty(codes.shape, np.float32)
        features[labels] = _look_up_by_position(codes[labels], table(1, 0))
        features[~labels] = _look_up_by_position(codes[~labels], table(0, 1))
        return self.restored({"table": table(0, 0)}), features

    def _checked(self, tree: Tree) -> Tree:
        shape = (len(starts(_K)), 4**_K)
        return {"table": checked_array(f"the table of {self.name}", tree["table"], np.float32, shape)}

    def fill(self, windows: Windows, features: Features) -> None:
        features[:] = _look_up_by_position(word_codes(windows, range(_K)), self.arrays["table"])
