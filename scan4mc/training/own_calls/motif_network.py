"""A lookup network built from discovered motifs.

Gradient descent needs many examples to learn a rare or gapped motif, and blurs its edges. Here a unit of
the first layer is 1 on a motif's sites and 0 elsewhere, exactly. Such a site scores by how often its best
motif is called. Any other site scores by how much it is like the calls that no motif explains.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from scan4mc.genome.sites import Positions, windows_at
from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.methylome.calls.motif import HAS_BASE, Motif
from scan4mc.methylome.discovery import FoundMotif
from scan4mc.models.lookup import LookupNetwork
from scan4mc.models.lookup_kernel import HIDDEN_UNITS, UNITS
from scan4mc.models.quantise import FloatNetwork, quantise
from scan4mc.training.own_calls.stray_calls import (
    BASES_OF_KMER,
    OFFSETS,
    Examples,
    Floats,
    K,
    fit_tables,
    one_hot,
)

MAX_MOTIFS = UNITS - 1

# The last unit carries the stray calls' sum. Two hidden units pass it on, and each other one is a level.
_STRAY = UNITS - 1
_EVERYWHERE, _OUTSIDE_MOTIFS = HIDDEN_UNITS - 2, HIDDEN_UNITS - 1
_MAX_LEVELS = HIDDEN_UNITS - 2

_SAMPLE = 100_000
_MOTIF_SAMPLE = 5000
# Enzymes slip at sites that resemble their motif, so a little of each motif call counts as a stray one.
# It also ranks the background where the motifs explain every call.
_WEIGHT_OF_MOTIF_CALLS = 0.01
# The flanks order one motif's sites, within this standard deviation in log odds, so that they do not tie.
_SPREAD_IN_A_MOTIF = 0.3
# Scores in float32 start to tie a little above this.
_HIGHEST_LEVEL = 9.0


def fit_motif_network(found: Sequence[FoundMotif], fit: Calls, tune: Calls) -> LookupNetwork:
    """`found` are at most MAX_MOTIFS motifs of the `fit` blocks."""
    ranked = sorted(found, key=lambda row: row.fraction)
    motifs = [Motif(row.motif, row.position) for row in ranked]
    examples = _stray_examples(motifs, fit)
    stray_tables = fit_tables(examples, _stray_examples(motifs, tune))

    def stray_sums(sites: Positions) -> Floats:
        return one_hot(windows_at(fit.codes, sites)) @ stray_tables.ravel()

    # At even odds, a score's log odds are those of the window among calls against among negatives.
    called, unmodified = fit.count([State.CALLED]), fit.count([State.UNMODIFIED])
    stray_share = examples.weights[examples.labels].sum() / min(called, _SAMPLE)
    background_sums = one_hot(examples.windows[~examples.labels]) @ stray_tables.ravel()
    outside_level = np.log(stray_share) - logsumexp(background_sums, b=1 / min(unmodified, _SAMPLE))

    groups = np.array_split(np.arange(len(motifs)), min(len(motifs), _MAX_LEVELS))
    sites = fit.sites([State.CALLED], 20 * _SAMPLE)
    sums = [
        stray_sums(sites[_in_any([motifs[at] for at in group], fit, sites)][:_MOTIF_SAMPLE])
        for group in groups
    ]
    flank_weight = _SPREAD_IN_A_MOTIF / max(np.concatenate([part - part.mean() for part in sums]).std(), 0.01)
    levels = [
        min(_log_odds([ranked[at] for at in group]) + np.log(unmodified / called), _HIGHEST_LEVEL)
        - flank_weight * part.mean()
        for group, part in zip(groups, sums, strict=True)
    ]
    return quantise(_wire(motifs, groups, np.array(levels), stray_tables, outside_level, flank_weight))


def _log_odds(found: Sequence[FoundMotif]) -> float:
    called, total = sum(row.called for row in found), sum(row.total for row in found)
    return float(np.log((called + 1) / (total - called + 1)))


def _in_any(motifs: Sequence[Motif], calls: Calls, sites: Positions) -> NDArray[np.bool_]:
    return np.logical_or.reduce([motif.matches(calls.codes, sites) for motif in motifs])


def _stray_examples(motifs: Sequence[Motif], calls: Calls) -> Examples:
    called, others = calls.sites([State.CALLED], _SAMPLE), calls.sites([State.UNMODIFIED], _SAMPLE)
    outside = others[~_in_any(motifs, calls, others)]
    sites = np.concatenate([called, outside if len(outside) else others])
    labels = np.arange(len(sites)) < len(called)
    weights = np.where(labels & _in_any(motifs, calls, sites), _WEIGHT_OF_MOTIF_CALLS, 1)
    return Examples(windows_at(calls.codes, sites), labels, weights)


def _wire(
    motifs: Sequence[Motif],
    groups: Sequence[NDArray[np.int64]],
    levels: Floats,
    stray_tables: Floats,
    outside_level: float,
    flank_weight: float,
) -> FloatNetwork:
    """With s the stray sum: level + flank_weight * s in a motif, and outside_level + s elsewhere."""
    tables = np.zeros((len(OFFSETS), 4**K, UNITS))
    for unit, motif in enumerate(motifs):
        tables[0, :, unit] = 1
        for column, bases in motif.pattern:
            table = min(column // 2, len(OFFSETS) - 1)
            # By 2, so that rounding cannot leave a near miss above zero.
            tables[table, :, unit] -= 2 * ~HAS_BASE[bases, BASES_OF_KMER[column - OFFSETS[table]]]
    lowest = stray_tables.min(1, keepdims=True)
    tables[:, :, _STRAY] = stray_tables - lowest
    lift, reach = -lowest.sum(), np.ptp(stray_tables, axis=1).sum()

    weights, bias, output = np.zeros((UNITS, HIDDEN_UNITS)), np.zeros(HIDDEN_UNITS), np.zeros(HIDDEN_UNITS)
    weights[_STRAY, [_EVERYWHERE, _OUTSIDE_MOTIFS]] = 1
    weights[: len(motifs), _OUTSIDE_MOTIFS] = -2 * reach
    output[[_EVERYWHERE, _OUTSIDE_MOTIFS]] = flank_weight, 1 - flank_weight
    # Hidden unit i is 1 unless a motif of group i or a better one matches, and then takes one step off the
    # top level. So overlapping motifs give the better one's level, not their sum.
    stairs = np.append(outside_level - lift, levels - flank_weight * lift)
    for unit, group in enumerate(groups):
        weights[group[0] : len(motifs), unit] = -2
        bias[unit], output[unit] = 1, stairs[unit] - stairs[unit + 1]
    return FloatNetwork(K, OFFSETS, tables, weights, bias, output, stairs[-1])
