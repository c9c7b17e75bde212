"""Two teachers for few sites with a weak signal: a logistic regression and boosted trees, strongly shrunk.

Both read three kinds of features:

- the words at fixed places near the C, such as "GAG starts three bases before it";
- the window's composition, which is how often each short word occurs anywhere in it;
- the logits of other models, which bring in what is known from other species' sites.

In the regression, each group of features has a scale. The penalty is the same on every weight, so a smaller
scale shrinks a group harder.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from scan4mc.core.alphabet import FLANK, A, C, G, Windows
from scan4mc.models.scorer import Scorer
from scan4mc.training.background.named_sets import sites_against
from scan4mc.training.fast.examples import Examples
from scan4mc.training.fast.network import Floats

# For each word length, the first and the last place where it may start, counted from the C.
_STARTS = {1: (-6, 8), 2: (-6, 7), 3: (-6, 6), 4: (-5, 3), 5: (-4, 0), 6: (-5, 0)}
_PAIRS = FLANK + np.array(list(combinations([*range(-5, 0), *range(1, 8)], 2)))
_LESSER_SCALE = 0.5
_INVERSE_PENALTY = 0.0005
_TREES = 300
_WINDOWS_PER_BATCH = 8192


class _Group(NamedTuple):
    columns: NDArray[np.int32]
    """For each window, the columns in which it counts one."""
    width: int
    scale: float


class WordRegression:
    def __init__(self, examples: Examples, other_models: Sequence[Scorer]) -> None:
        self._other_models = other_models
        windows, labels = sites_against(*examples)
        self._regression = LogisticRegression(
            C=_INVERSE_PENALTY, class_weight="balanced", tol=3e-4, max_iter=200
        )
        self._regression.fit(self._features(windows), labels)

    def logits(self, windows: Windows) -> Floats:
        logits = [self._regression.decision_function(self._features(batch)) for batch in _batches(windows)]
        return np.concatenate(logits, dtype=np.float32)

    def _features(self, windows: Windows) -> sparse.csr_array:
        columns, values, width = [], [], 0
        for group in _word_groups(windows):
            columns.append(group.columns + width)
            values.append(np.full(group.columns.shape, group.scale, np.float32))
            width += group.width
        for model in self._other_models:
            columns.append(np.full((len(windows), 1), width, np.int32))
            values.append(_LESSER_SCALE * logit(model.score(windows))[:, None])
            width += 1
        # A sparse matrix adds up entries in the same column, which turns repeated words into counts.
        entries = np.hstack(values)
        row_starts = np.arange(0, entries.size + 1, entries.shape[1], dtype=np.int32)
        return sparse.csr_array(
            (entries.ravel(), np.hstack(columns).ravel(), row_starts), (len(windows), width)
        )


class WordTrees:
    def __init__(self, examples: Examples, other_models: Sequence[Scorer]) -> None:
        self._other_models = other_models
        windows, labels = sites_against(*examples)
        self._trees = HistGradientBoostingClassifier(
            max_iter=_TREES,
            learning_rate=0.03,
            max_leaf_nodes=16,
            min_samples_leaf=200,
            l2_regularization=50,
            max_features=0.2,
            categorical_features=np.arange(_central_words(windows[:1]).shape[1]),
            early_stopping=False,
            random_state=0,
        ).fit(self._features(windows), labels)
        self._prior_logit = logit(labels.mean())

    def logits(self, windows: Windows) -> Floats:
        """The logits as if sites were as common as other cytosines, like those of the other teachers."""
        logits = [self._trees.decision_function(self._features(batch)) for batch in _batches(windows)]
        return (np.concatenate(logits) - self._prior_logit).astype(np.float32)

    def _features(self, windows: Windows) -> Floats:
        pairs = 4 * windows[:, :-1] + windows[:, 1:]
        bases = [np.count_nonzero(windows == base, axis=1) for base in range(4)]
        counts = [np.count_nonzero(pairs == pair, axis=1) for pair in range(16)]
        counts += [*bases, bases[C] + bases[G], bases[A] + bases[G], bases[A] + bases[C]]
        logits = [logit(model.score(windows)) for model in self._other_models]
        return np.column_stack([_central_words(windows), *counts, *logits]).astype(np.float32)


def _batches(windows: Windows) -> list[Windows]:
    return np.split(windows, range(_WINDOWS_PER_BATCH, len(windows), _WINDOWS_PER_BATCH))


def _central_words(windows: Windows) -> NDArray[np.uint8]:
    """The words of one, two and three bases around the C, each as a number."""
    pairs = 4 * windows[:, :-1] + windows[:, 1:]
    triples = 4 * pairs[:, :-1] + windows[:, 2:]
    return np.hstack(
        [
            windows[:, FLANK - 8 : FLANK + 10],
            pairs[:, FLANK - 6 : FLANK + 7],
            triples[:, FLANK - 4 : FLANK + 3],
        ]
    )


def _word_groups(windows: Windows) -> Iterator[_Group]:
    bases = windows.astype(np.int32)
    yield _by_place(bases, 4, _LESSER_SCALE)
    yield _by_place(4 * bases[:, _PAIRS[:, 0]] + bases[:, _PAIRS[:, 1]], 16, _LESSER_SCALE)
    words = bases
    for length, (first, last) in _STARTS.items():
        yield _by_place(words[:, FLANK + first : FLANK + last + 1], 4**length, 1)
        yield _Group(words, 4**length, _LESSER_SCALE)
        words = 4 * words[:, :-1] + bases[:, length:]


def _by_place(words: NDArray[np.int32], kinds: int, scale: float) -> _Group:
    """Give each place its own run of columns, one for each kind of word."""
    places = np.arange(words.shape[1], dtype=np.int32)
    return _Group(words + kinds * places, kinds * len(places), scale)
