"""The calls that each allele creates and destroys, without scanning the genome again.

A site's score depends only on the `flank` bases on each side of it. So only the sites within that distance
of a change are scored, once on the genome and once with the allele in place, and the two are compared.

The bases that REF and ALT share at their start, and then at their end, are no part of the change. A site
is the same in both if it is the same base outside the change, or at the same place in a substitution.
With a flank of 3, for REF=AT and ALT=ACC:

    genome    ggc CGA T  GCA tta        Capitals are scored, and the rest is their context.
    mutated   ggc CGA CC GCA tta        Calls on the two new Cs are gains.

A base that is no site, or is not there, counts as a score of 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, UNKNOWN, Codes, Scores
from scan4mc.core.jit import kernel
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.sites import Positions, find_sites
from scan4mc.models.model import Model
from scan4mc.models.motifs import MotifScorer

_NO_SITE = -1


class Changes(NamedTuple):
    """Each replaces `ref_length` codes of the genome at `offset` by `alt_length` codes at `alt_offset`."""

    offset: Positions
    ref_length: Positions
    alt_offset: Positions
    alt_length: Positions
    circle: Positions
    """The length of its record if that is circular, and otherwise 0."""


class Effects(NamedTuple):
    gained: NDArray[np.int64]
    lost: NDArray[np.int64]
    best_gain: Scores
    best_loss: Scores

    @classmethod
    def none(cls, count: int) -> "Effects":
        return cls(*np.zeros((2, count), np.int64), *np.zeros((2, count), np.float32))


class _Version(NamedTuple):
    """The stretches around all the changes, as the genome has them or as the alleles do."""

    codes: Codes
    first: Positions
    """Where each stretch's scored part starts in `codes`."""
    changed: Positions
    """The length of its changed part."""


def flank_of(model: Model) -> int:
    return model.scorer.flank if isinstance(model.scorer, MotifScorer) else FLANK


def allele_effects(
    model: Model, call_score: np.float32, genome: Codes, alts: Codes, changes: Changes
) -> Effects:
    """`genome` has twice the model's flank on each side of every change. `changes` is trimmed in place."""
    flank = flank_of(model)
    _trim(genome, alts, *changes[:4])
    # On a circle hardly longer than a window, the two flanks meet, and each site must count once.
    unchanged = np.where(
        changes.circle > 0, np.minimum(changes.circle - changes.ref_length, 2 * flank), 2 * flank
    )
    before = np.maximum(unchanged - flank, 0)

    def version(source: Codes, offset: Positions, length: Positions) -> _Version:
        sizes = unchanged + length + 2 * flank + 1
        first = np.cumsum(sizes) - sizes + flank
        codes = np.full(sizes.sum(), UNKNOWN, np.uint8)
        _lay_out(genome, *changes[:2], source, offset, length, before, unchanged, flank, first, codes)
        return _Version(codes, first, length)

    old = version(genome, changes.offset, changes.ref_length)
    new = version(alts, changes.alt_offset, changes.alt_length)
    effects = Effects.none(len(before))
    for old_scores, new_scores in zip(
        _scores(model, old, unchanged), _scores(model, new, unchanged), strict=True
    ):
        shape = (before, unchanged, call_score)
        _add_losses(*old, old_scores, *new, new_scores, *shape, effects.lost, effects.best_loss)
        _add_losses(*new, new_scores, *old, old_scores, *shape, effects.gained, effects.best_gain)
    return effects


def _scores(model: Model, version: _Version, unchanged: Positions) -> NDArray[np.float32]:
    """For each of the model's modifications, the score at every position."""
    scorer, codes = model.scorer, version.codes
    scores = np.full((len(model.modifications), len(codes)), _NO_SITE, np.float32)
    if isinstance(scorer, MotifScorer):
        found = scorer.find_in(codes, version.first, unchanged + version.changed)
        rows = [model.modifications.index(entry.motif.modification) for entry in scorer.entries]
        scores[np.array(rows, np.int64)[found.entry], found.position] = scorer.scores[found.entry]
    else:
        # An unknown base follows each stretch, so only the scored parts have whole windows.
        sites = find_sites(codes, MODIFICATIONS[model.modifications[0]].base_code)
        scores[0, sites] = scorer.score_sites(codes, sites)
    return scores


@kernel
def _trim(
    genome: Codes,
    alts: Codes,
    offset: Positions,
    ref_length: Positions,
    alt_offset: Positions,
    alt_length: Positions,
) -> None:
    for change in range(len(offset)):
        start, alt_start = offset[change], alt_offset[change]
        end, alt_end = start + ref_length[change], alt_start + alt_length[change]
        while start < end and alt_start < alt_end and genome[start] == alts[alt_start]:
            start, alt_start = start + 1, alt_start + 1
        while start < end and alt_start < alt_end and genome[end - 1] == alts[alt_end - 1]:
            end, alt_end = end - 1, alt_end - 1
        offset[change], ref_length[change] = start, end - start
        alt_offset[change], alt_length[change] = alt_start, alt_end - alt_start


@kernel
def _lay_out(
    genome: Codes,
    offset: Positions,
    ref_length: Positions,
    source: Codes,
    source_offset: Positions,
    length: Positions,
    before: Positions,
    unchanged: Positions,
    flank: int,
    first: Positions,
    codes: Codes,
) -> None:
    """Write each stretch, with `length` codes of `source` in place of the changed part."""
    for change in range(len(offset)):
        start, count = offset[change], length[change]
        source_start, target = source_offset[change], first[change] + before[change]
        after_start = start + ref_length[change] - count
        turn = count + unchanged[change] if unchanged[change] < 2 * flank else 0
        for place in range(-before[change] - flank, count + unchanged[change] - before[change] + flank):
            at = place % turn if turn else place
            if at < 0:
                codes[target + place] = genome[start + at]
            elif at < count:
                codes[target + place] = source[source_start + at]
            else:
                codes[target + place] = genome[after_start + at]


@kernel
def _add_losses(
    codes: Codes,
    first: Positions,
    changed: Positions,
    scores: Scores,
    other_codes: Codes,
    other_first: Positions,
    other_changed: Positions,
    other_scores: Scores,
    before: Positions,
    unchanged: Positions,
    call_score: np.float32,
    lost: NDArray[np.int64],
    best_loss: Scores,
) -> None:
    """Count the calls that the other version lacks, and find the largest fall of a score."""
    for change in range(len(first)):
        start, other_start = first[change], other_first[change]
        change_start, change_end = before[change], before[change] + changed[change]
        growth = other_changed[change] - changed[change]
        count, best = lost[change], best_loss[change]
        for place in range(unchanged[change] + changed[change]):
            at = np.uint64(start + place)
            twin = np.uint64(other_start + place + (growth if place >= change_end else 0))
            is_kept = growth == 0 or not change_start <= place < change_end
            other = other_scores[twin] if is_kept and codes[at] == other_codes[twin] else np.float32(_NO_SITE)
            count += (scores[at] >= call_score) & (other < call_score)
            best = max(best, scores[at] - max(other, np.float32(0)))
        lost[change], best_loss[change] = count, best
