"""Replacing an SVM's support vectors, which are training windows, by a few learned centres."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from scan4mc.core.alphabet import WINDOW, Windows
from scan4mc.encodings import Features
from scan4mc.encodings.labels import Labels
from scan4mc.models.steps.rbf import RbfMachine

_RELATIVES_PER_WINDOW = 16
_MAX_RELATIVES = 16_000
_PIECE_BASES = 5
_CLUSTERED = 2000
_STEPS = 150
_RIDGE = 1e-7
_PER_BATCH = 2000


def synthetic_relatives(windows: Windows, labels: Labels, rng: np.random.Generator) -> Windows:
    """New windows like the training set's: mosaics of short pieces from windows of one class.

    On or near a training window an SVM's value is pinned to its margin, and says little about unseen ones.
    """
    count = min(_RELATIVES_PER_WINDOW * len(windows), _MAX_RELATIVES) // 2
    mosaics = []
    for members in (windows[labels], windows[~labels]):
        pieces = np.cumsum(rng.random((count, WINDOW)) < 1 / _PIECE_BASES, axis=1, dtype=np.int64)
        donors = np.take_along_axis(rng.integers(len(members), size=(count, WINDOW + 1)), pieces, axis=1)
        mosaics.append(members[donors, np.arange(WINDOW)])
    return np.concatenate(mosaics)


def reduced(exact: RbfMachine, samples: Features, count: int, seed: int) -> RbfMachine:
    """The machine with `count` centres whose logits on `samples` are nearest to the exact one's.

    Centres start as cluster means of the samples and follow the gradient; weights are solved at each step.
    """
    means, widths = exact.means.astype(np.float32), exact.widths.astype(np.float32)
    points = np.ascontiguousarray((samples - means) * widths)
    norms = np.einsum("ij,ij->i", points, points)
    support = exact.centres.astype(np.float32)
    batches = (slice(start, start + _PER_BATCH) for start in range(0, len(points), _PER_BATCH))
    logits = np.concatenate([_kernel(points[at], norms[at], support) @ exact.weights for at in batches])
    targets = logits - logits.mean()

    def solve(centres: Features) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        kernel = _kernel(points, norms, centres).astype(np.float64)
        centred = kernel - kernel.mean(axis=0)
        gram = centred.T @ centred + _RIDGE * len(points) * np.eye(count)
        weights = np.linalg.solve(gram, centred.T @ targets)
        return kernel, weights, centred @ weights - targets

    def loss_and_gradient(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        centres = flat.reshape(count, -1).astype(np.float32)
        kernel, weights, errors = solve(centres)
        pulls = (kernel * weights * errors[:, None]).astype(np.float32)
        gradient = 4 * (pulls.T @ points - pulls.sum(axis=0)[:, None] * centres) / len(points)
        return float(np.mean(errors**2) + _RIDGE * weights @ weights), gradient.ravel().astype(np.float64)

    with warnings.catch_warnings():
        # Few columns can have fewer distinct points than centres. The ridge copes with that.
        warnings.simplefilter("ignore", ConvergenceWarning)
        clusters = KMeans(count, init="random", n_init=1, max_iter=10, random_state=seed)
        start = clusters.fit(points[:: -(-len(points) // _CLUSTERED)]).cluster_centers_
    found = minimize(
        loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B", options={"maxfun": _STEPS}
    )
    centres = found.x.reshape(count, -1).astype(np.float32)
    kernel, weights, _ = solve(centres)
    bias = exact.bias + float(logits.mean() - kernel.mean(axis=0) @ weights)
    return RbfMachine(means, widths, centres, weights.astype(np.float32), bias)


def _kernel(points: Features, norms: NDArray[np.float32], centres: Features) -> Features:
    exponents = points @ (2 * centres).T
    exponents -= norms[:, None]
    exponents -= np.einsum("ij,ij->i", centres, centres)
    # The floor keeps subnormal numbers, which are very slow, out of the products.
    return np.exp(np.maximum(exponents, -30, out=exponents), out=exponents)
