"""Replacing an SVM's support vectors, which are training windows, by a few learned centres.

An RBF SVM's logit is a weighted sum of bell curves, one on each support vector. That sum is smooth, so far
fewer curves can imitate it if they are free to stand anywhere. We draw synthetic windows that resemble the
training set, score them with the exact machine, and move the centres by gradient descent until the small
machine gives the same logits. The result scans faster, and holds no window: there are at least ten training
windows for each centre, so a centre has to stand for many of them.
"""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows
from scan4mc.encodings import Features
from scan4mc.encodings.labels import Labels
from scan4mc.models.steps.rbf import RbfMachine

WINDOWS_PER_CENTRE = 10

_SYNTHETIC_PER_WINDOW = 16
_MAX_SYNTHETIC = 16_000
_MEAN_PIECE_BASES = 5
_POINTS_PER_START = 10
_EPOCHS = 20
_BATCH = 512
_LEARNING_RATE = 0.4
_MOMENTUM = 0.9
_SQUARES_MOMENTUM = 0.95
_BATCH_RIDGE = 3e-3
_FINAL_RIDGE = 1e-6
_TINY = 1e-20

Doubles = NDArray[np.float64]


def synthetic_windows(windows: Windows, labels: Labels, rng: np.random.Generator) -> Windows:
    """New windows in random order, each spliced from short pieces of training windows of one class.

    A piece keeps its place in the window. The training windows themselves would not do: on them an SVM's
    value is pinned to its margin, which says little about unseen windows.
    """
    count = min(_SYNTHETIC_PER_WINDOW * len(windows), _MAX_SYNTHETIC) // 2
    spliced = []
    for members in (windows[labels], windows[~labels]):
        pieces = np.cumsum(rng.random((count, WINDOW)) < 1 / _MEAN_PIECE_BASES, axis=1, dtype=np.int64)
        donors = np.take_along_axis(rng.integers(len(members), size=(count, WINDOW + 1)), pieces, axis=1)
        spliced.append(members[donors, np.arange(WINDOW)])
    return rng.permutation(np.concatenate(spliced))


def reduced(exact: RbfMachine, samples: Features, count: int, rng: np.random.Generator) -> RbfMachine:
    """A machine with `count` centres whose logits on `samples` are near the exact machine's."""
    means, widths = exact.means.astype(np.float32), exact.widths.astype(np.float32)
    points = np.ascontiguousarray((samples - means) * widths)
    support = exact.centres.astype(np.float32)
    batches = np.array_split(points, max(len(points) // _BATCH, 1))
    logits = [_kernel(batch, support) @ exact.weights + exact.bias for batch in batches]
    all_logits = np.concatenate(logits)
    centres = _first_centres(points, all_logits, count, rng)
    _descend(centres, batches, logits, spread=float(np.sqrt(points.var(axis=0).mean())))
    weights, bias = _best_weights(_kernel(points, centres), all_logits, _FINAL_RIDGE)
    return RbfMachine(means, widths, centres, weights.astype(np.float32), bias)


def _first_centres(points: Features, logits: Doubles, count: int, rng: np.random.Generator) -> Features:
    """Each is the mean of a few points with similar logits, so together they span both classes."""
    bands = np.array_split(np.argsort(logits), count)
    return np.stack([points[rng.choice(band, _POINTS_PER_START)].mean(axis=0) for band in bands])


def _descend(centres: Features, batches: list[Features], logits: list[Doubles], spread: float) -> None:
    """Move the centres in place with Adam. The weights need no gradient, since they have a closed form."""
    steps = _EPOCHS * len(batches)
    velocity, squares = np.zeros_like(centres), np.zeros((len(centres), 1), np.float32)
    for step in range(steps):
        points, targets = batches[step % len(batches)], logits[step % len(batches)]
        kernel = _kernel(points, centres)
        weights, bias = _best_weights(kernel, targets, _BATCH_RIDGE)
        errors = kernel @ weights + bias - targets
        pulls = kernel * np.outer(errors.astype(np.float32), weights.astype(np.float32))
        gradient = pulls.T @ points - pulls.sum(axis=0)[:, None] * centres
        velocity += (1 - _MOMENTUM) * (gradient - velocity)
        squares += (1 - _SQUARES_MOMENTUM) * (np.mean(gradient**2, axis=1, keepdims=True) - squares)
        typical_gradient = np.sqrt(squares / (1 - _SQUARES_MOMENTUM ** (step + 1)) + _TINY)
        centres -= velocity * (_LEARNING_RATE * spread * (1 - step / steps) / typical_gradient)


def _best_weights(kernel: Features, logits: Doubles, ridge: float) -> tuple[Doubles, float]:
    """Ridge regression of the logits on the kernel's columns. The ridge is relative to their variance."""
    means = kernel.mean(axis=0, dtype=np.float64)
    centred = kernel - means
    gram = centred.T @ centred
    gram += (ridge * gram.diagonal().mean() + _TINY) * np.eye(len(gram))
    weights = np.linalg.solve(gram, centred.T @ (logits - logits.mean()))
    return weights, float(logits.mean() - means @ weights)


def _kernel(points: Features, centres: Features) -> Features:
    """exp(-|point - centre|**2), with a row for each point."""
    exponents = points @ (2 * centres).T
    exponents -= np.einsum("ij,ij->i", points, points)[:, None]
    exponents -= np.einsum("ij,ij->i", centres, centres)
    # The floor keeps subnormal numbers, which are very slow, out of the products.
    return np.exp(np.maximum(exponents, -30, out=exponents), out=exponents)
