"""Telling enzymes' motifs from the signals that other modifications cause.

There are three kinds of false signal, and each has a real motif behind it:

- A basecaller confuses 4mC with 5mC on the same base. Whichever of the two has more of the reads is real.
- A modified base disturbs the signal of its neighbours on the same strand. Beside 6mA in GATC, the C then
  looks like 4mC, at fewer sites or in fewer reads. This is called a shadow.
- An enzyme slips, or a caller errs, at some sites of some context. In a run that finds nearly every site of
  another motif, a motif with few sites called is therefore weak. In a shallow run, all motifs are so sparse.
"""

from collections.abc import Sequence

import numpy as np

from scan4mc.core.alphabet import G
from scan4mc.core.modifications import DEFAULT_MODIFICATION, MODIFICATIONS
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import MODIFIED, Calls, CallTrack, State
from scan4mc.methylome.discovery.partners import has_partner
from scan4mc.methylome.discovery.tallies import MotifTally

_SHADOW_OFFSETS = np.array([offset for offset in range(-12, 13) if offset])
_SHADOW_SAMPLE = 1000
# A shadow has this share of its calls at one offset from stronger motifs, and is fainter than they are.
_SHARE_IN_SHADOW = 0.7
_FAINTER_STRENGTH, _FAINTER_QV = 0.9, 0.7
# A run is not shallow if some motif has this share of its sites called.
_WELL_DETECTED = 0.55
_NEARLY_ALL = 0.8
# Beside the best motif, a weak one has under this share of its fraction, or of its QV or level.
_WEAK_FRACTION, _WEAK_SIGNAL = 0.5, 1 / 3


def rival_of(calls: Calls, modification: str) -> str | None:
    """The other modification of the same base, if the file measured it."""
    base = MODIFICATIONS[modification].base
    return next(
        (name for name in calls.tracks if name != modification and MODIFICATIONS[name].base == base), None
    )


def overruled_sites(calls: Calls, modification: str) -> Positions:
    """The modified sites at which the other modification of the base has the stronger signal."""
    track = calls.tracks[modification]
    if (rival := rival_of(calls, modification)) is None:
        return np.empty(0, np.int64)
    sites = track.sites(MODIFIED)
    return sites[_signal(calls.tracks[rival], sites) > _signal(track, sites)]


def true_modification(calls: Calls, tally: MotifTally) -> str:
    """Which modification of its base a motif has. 4mC is rarer, and wins a tie only if nothing is typed."""
    name = tally.motif.modification
    if (rival := rival_of(calls, name)) is None:
        return name
    signals = {each: _signal(calls.tracks[each], tally.assessed).sum() for each in (name, rival)}
    if not any(signals.values()):
        return DEFAULT_MODIFICATION
    return max(signals, key=lambda each: (signals[each], each != DEFAULT_MODIFICATION))


def _signal(track: CallTrack, sites: Positions) -> np.ndarray:
    """The share of reads modified. Where the file gives none, a typed call is 1 and anything else is 0."""
    levels = track.levels_at(sites)
    return np.where(np.isnan(levels), track.are(sites, [State.CALLED]), levels * track.are(sites, MODIFIED))


def shadow_caster(calls: Calls, tally: MotifTally, others: Sequence[MotifTally]) -> MotifTally | None:
    """The motif whose shadow this one is, if any."""
    casters = [other for other in others if _may_cast(other, tally)]
    if not casters or not len(tally.called):
        return None
    sites = tally.called[:: len(tally.called) // _SHADOW_SAMPLE + 1]
    minus = calls.codes[sites] >= G
    neighbours = sites + np.where(minus, -1, 1) * _SHADOW_OFFSETS[:, None]
    is_same_strand = (calls.codes[neighbours] >= G) == minus
    # hits[caster, offset, site] is whether the caster has a site at that offset from this one.
    hits = np.array([_is_in(neighbours, calls.genome.motif_sites(each.motif)) for each in casters])
    hits &= is_same_strand
    shares = hits.any(0).mean(1)
    if shares.max() < _SHARE_IN_SHADOW:
        return None
    return casters[int(hits[:, shares.argmax()].sum(1).argmax())]


def _may_cast(caster: MotifTally, shadow: MotifTally) -> bool:
    # An enzyme's motif can be a palindrome around another, as GGATCC is around GATC. A shadow is not.
    if shadow.motif.is_palindrome and len(shadow.motif.letters) > len(caster.motif.letters):
        return False
    if caster.qv and shadow.qv:
        if shadow.qv < _FAINTER_QV * caster.qv:
            return True
        if shadow.qv > caster.qv / _FAINTER_QV:
            return False
    return shadow.strength < _FAINTER_STRENGTH * caster.strength


def _is_in(values: Positions, ascending: Positions) -> np.ndarray:
    return ascending[np.searchsorted(ascending, values) % len(ascending)] == values


def _sure_share(tally: MotifTally) -> float:
    """A motif with few sites can have most of them called by luck, so its fraction is discounted."""
    return len(tally.modified) / (len(tally.assessed) + 2 * len(tally.assessed) ** 0.5)


def is_weak(tally: MotifTally, motifs: Sequence[MotifTally], is_blurred: bool) -> bool:
    """`motifs` are all those of its organism, of every modification."""
    if (
        is_blurred
        and tally.share_modified < _NEARLY_ALL
        and not has_partner(tally.motif, [each.motif for each in motifs])
    ):
        return True
    best = max(motifs, key=_sure_share)
    if _sure_share(best) < _WELL_DETECTED:
        return False
    is_faint = tally.qv is not None and best.qv is not None and tally.qv < _WEAK_SIGNAL * best.qv
    if is_blurred and is_faint:
        return True
    if (is_blurred or is_faint) and tally.share_modified < _NEARLY_ALL * best.share_modified:
        return True
    return (
        tally.modified_level < _WEAK_SIGNAL * best.modified_level
        or tally.share_modified < _WEAK_FRACTION * best.share_modified
    )
