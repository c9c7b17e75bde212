"""Noticing that the records of a file are not all modified alike, and parting them.

Searched as one, two organisms dilute each other's motifs, and any letter that is commoner in one of them
looks like part of its motifs. So each motif is counted in each record. If it is modified in some records
and not in others, the records are parted in two by k-means on those counts, and each part is searched anew.

    record   CCGG      GGATCC
    a        95 of 98  0 of 12     a and c go together
    b        1 of 80   9 of 9
    c        7 of 7    0 of 0
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.motifs import Motif
from scan4mc.methylome.calls.calls import ASSESSED, MODIFIED, Calls
from scan4mc.methylome.discovery.likelihood import log_likelihood, rate

# Records lack a motif if it is modified there less than this share as often as in the others.
_ABSENT = 0.5
_CLEAR_GAIN = 20.0
_ROUNDS = 5


def part_records(calls: Calls, motifs: Sequence[Motif], min_called: float) -> NDArray[np.bool_] | None:
    """Which records belong to one of two parts, or None if they agree about all of these motifs."""
    if len(calls.genome.names) < 2 or not motifs:
        return None
    counts = np.stack([_by_record(calls, motif) for motif in motifs], axis=1)
    partings = []
    for column in range(len(motifs)):
        own = counts[:, column : column + 1]
        side = _settle(own, rate(own[:, 0]) > rate(own[:, 0].sum(1)))
        if (gained := _gain(own[:, 0], side, min_called)) > _CLEAR_GAIN:
            partings.append((gained, column, side))
    if not partings:
        return None
    # A short record may have no site of the most telling motif, so the others help to place it.
    first_side = max(partings, key=lambda parting: parting[0])[2]
    side = _settle(counts[:, [column for _, column, _ in partings]], first_side)
    return side if side.any() and not side.all() else first_side


def _by_record(calls: Calls, motif: Motif) -> NDArray[np.float64]:
    """The motif's modified and unmodified sites in each record."""
    track, sites = calls.tracks[motif.modification], calls.genome.motif_sites(motif)
    modified, assessed = (
        np.bincount(
            calls.genome.record_of(sites[track.are(sites, states)]), minlength=len(calls.genome.names)
        )
        for states in (MODIFIED, ASSESSED)
    )
    return np.array([modified, assessed - modified], np.float64)


def _settle(counts: NDArray[np.float64], side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Move each record to the side whose rates make its counts, by state, motif and record, likelier."""
    for _ in range(_ROUNDS):
        fits = []
        for members in (side, ~side):
            totals = counts[:, :, members].sum(2, keepdims=True) + 0.5
            fit = (counts * np.log(totals / totals.sum(0))).sum((0, 1))
            # A record with no site at all goes to the larger side.
            fits.append(fit + math.log(totals.sum()) / 100)
        side = fits[0] > fits[1]
    return side


def _gain(counts: NDArray[np.float64], side: NDArray[np.bool_], min_called: float) -> float:
    """What two rates gain over one, less the cost of naming each record's side. They must be far apart."""
    low, high = sorted((counts[:, side].sum(1), counts[:, ~side].sum(1)), key=lambda part: float(rate(part)))
    if rate(high) < min_called or rate(low) > _ABSENT * rate(high):
        return 0.0
    sizes = np.bincount(side[counts.any(0)], minlength=2).astype(np.float64)
    return float(
        log_likelihood(high) + log_likelihood(low) - log_likelihood(high + low) + log_likelihood(sizes)
    )
