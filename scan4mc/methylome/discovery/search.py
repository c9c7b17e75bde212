"""From the calls of one modification to its motifs, one at a time.

A beam search adds a letter at a time, and keeps the pattern that gains most over its cost. That seed can be
a blend: with CCGG and CCWGG both modified, it may be CCDG. So it is first narrowed until all of its sites
are modified alike, to CCGG, and then widened by any letter that adds only sites like those. If the result
stands out from the sites that miss it by one base, it is a motif. Its sites are set aside, and the search
starts again.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import FLANK
from scan4mc.methylome.discovery.counts import BaseCounts, Evidence
from scan4mc.methylome.discovery.edges import is_caller_bias, stands_out
from scan4mc.methylome.discovery.likelihood import (
    ALIKE,
    CLEAR_DIFFERENCE,
    MOTIF_COST,
    by_letter,
    cost,
    costs_with_each_letter,
    gain,
    rate,
)
from scan4mc.methylome.discovery.patterns import ANY_BASE, Pattern, with_letter

# A part called less than this share as often as the rest is not methylated at all.
_DEAD = 0.25
# The rest of a blend holds the other motif, and is called less than this share as often as the part kept.
_BLENDED = 0.6
# A narrower letter must gain at least this many nats.
_LEAST_PRICE = 3.0
_MAX_MOTIFS = 100
_MAX_REJECTIONS = 12
_REFITS = 2
_ROUNDING = 1e-6
_SINGLE_BASES = (1, 2, 4, 8)
_BEAM = 32
_CHILDREN = 8
_MAX_COLUMNS = 12
_IDLE_DEPTHS = 2
# These are all the words of four bases that hold the modified one.
_WORDS: list[Pattern] = [
    tuple(zip([column for column in range(first, first + 4) if column != FLANK], bases, strict=True))
    for first in range(FLANK - 3, FLANK + 1)
    for bases in product(_SINGLE_BASES, repeat=3)
]


class Narrowing(NamedTuple):
    pattern: Pattern
    kept: BaseCounts
    dropped: BaseCounts


class Patterns(NamedTuple):
    kept: list[Pattern]
    rare: list[Pattern]
    """These stand out, but too few of their sites are modified. In a mix, they may hold for some records."""


def find_patterns(evidence: Evidence, rough: Evidence, least_rate: float) -> Patterns:
    """The search runs on `rough`, and its results are judged on `evidence`."""
    found = Patterns([], [])
    rejected: list[Pattern] = []
    while len(found.kept) < _MAX_MOTIFS and len(rejected) < _MAX_REJECTIONS:
        seed = find_seed(rough.without(found.kept + rejected))
        if seed is None:
            break
        unexplained = evidence.without(found.kept)
        pattern = refine(unexplained, seed)
        is_distinct = stands_out(unexplained, pattern)
        if is_distinct and rate(unexplained.total(pattern)) >= least_rate:
            found.kept.append(pattern)
            continue
        # A broad, weak bias can outweigh a rare motif, and would hide it from the search.
        rejected.append(seed)
        if is_distinct:
            found.rare.append(pattern)
    for _ in range(_REFITS):
        found = found._replace(kept=_refit(evidence, found.kept))
    return found


def _refit(evidence: Evidence, patterns: list[Pattern]) -> list[Pattern]:
    """Fit each motif again to the sites that the others leave, and drop it if it adds nothing."""
    kept = list(patterns)
    totals = cache(evidence.total)
    for pattern in sorted(patterns, key=lambda pattern: totals(pattern)[0]):
        kept.remove(pattern)
        # A weak motif does not explain a strong one inside it.
        least = ALIKE * rate(totals(pattern))
        left = evidence.without([other for other in kept if rate(totals(other)) >= least])
        if stands_out(left, pattern) and not is_caller_bias(left, refined := refine(left, pattern)):
            kept.append(refined)
    return kept


def find_seed(evidence: Evidence) -> Pattern | None:
    """The pattern that gains most over its cost, as far as a beam search can tell."""
    # Among many false calls, no single letter of a rare motif stands out, but a word of it does.
    return _beam_search(evidence, [()]) or _beam_search(evidence, _WORDS)


def _beam_search(evidence: Evidence, beam: list[Pattern]) -> Pattern | None:
    best, best_value, best_depth = None, MOTIF_COST, len(beam[0]) + 4
    for depth in range(len(beam[0]) + 1, _MAX_COLUMNS + 1):
        values = _longer_patterns(evidence, beam)
        beam = sorted(values, key=values.__getitem__, reverse=True)[:_BEAM]
        if beam and values[beam[0]] > best_value:
            best, best_value, best_depth = beam[0], values[beam[0]], depth
        if not beam or depth >= best_depth + _IDLE_DEPTHS:
            break
    return best


def _longer_patterns(evidence: Evidence, beam: list[Pattern]) -> dict[Pattern, float]:
    """The best patterns that have one more letter, each with its gain less its cost."""
    everything = evidence.total()[:, None, None, None]
    inside = by_letter(np.stack([evidence.profile(pattern) for pattern in beam], axis=1))
    # A sample can miss all of a rare pattern's unmodified sites.
    inside[1] = np.minimum(inside[1] + (evidence.step - 1) / 2, everything[1])
    gains = gain(inside, everything - inside)
    # No longer pattern can gain more than it would by keeping these modified sites and losing all the others.
    ceilings = inside[0] * (1 - np.log(np.maximum(rate(everything), _ROUNDING)))
    longer = {}
    for pattern, its_gains, its_ceilings in zip(beam, gains, ceilings, strict=True):
        costs = costs_with_each_letter(pattern)
        values = np.where(its_ceilings > costs + MOTIF_COST, its_gains - costs, -np.inf)
        values[[FLANK, *(column for column, _ in pattern)]] = -np.inf
        letters, best_of_column = values.argmax(1).tolist(), values.max(1)
        best_columns = np.argsort(-best_of_column, kind="stable")[: _CHILDREN if pattern else _BEAM]
        for column in best_columns[best_of_column[best_columns] > -np.inf].tolist():
            longer[with_letter(pattern, column, letters[column])] = best_of_column[column]
    return longer


def refine(evidence: Evidence, seed: Pattern) -> Pattern:
    """Narrow the seed to sites that are all alike, and then widen it to all the sites that are like those."""
    pattern = seed
    while split := _best_split(evidence, pattern) or _best_double_split(evidence, pattern):
        pattern = split.pattern
    while (wider := _best_widening(evidence, pattern)) is not None:
        pattern = wider
    return pattern


def _best_split(evidence: Evidence, pattern: Pattern) -> Narrowing | None:
    """The narrower letter that best parts often called sites from rarely called ones, if it pays."""
    inside = by_letter(evidence.profile(pattern))
    outside = inside[:, :, ANY_BASE:] - inside
    price = costs_with_each_letter(pattern) - cost(pattern)
    # Narrowing S to C makes a motif cheaper. That needs evidence, unless other motifs explain every G.
    price = np.where(outside.sum(0) > _ROUNDING, np.maximum(price, _LEAST_PRICE), price + _ROUNDING)
    value = gain(inside, outside) - price
    value[inside[0] == 0] = 0
    for column, bases in pattern:
        value[column, np.arange(ANY_BASE + 1) & ~bases != 0] = 0
    column, bases = map(int, np.unravel_index(value.argmax(), value.shape))
    if value[column, bases] <= 0:
        return None
    return Narrowing(with_letter(pattern, column, bases), inside[:, column, bases], outside[:, column, bases])


def _best_double_split(evidence: Evidence, pattern: Pattern) -> Narrowing | None:
    """The same with two letters. SATS blends GATC with CATG, and neither S alone shows it."""
    whole = evidence.total(pattern)
    best, best_value = None, 2 * _LEAST_PRICE
    for column, bases in pattern:
        for base in (base for base in _SINGLE_BASES if base & bases and base != bases):
            if split := _best_split(evidence, with_letter(pattern, column, base)):
                rest = whole - split.kept
                value = float(gain(split.kept, rest)) - max(cost(split.pattern) - cost(pattern), 0)
                if value > best_value and rate(rest) < _BLENDED * rate(split.kept):
                    best, best_value = split._replace(dropped=rest), value
    return best


def _best_widening(evidence: Evidence, pattern: Pattern) -> Pattern | None:
    """The wider letter that gains most, among those that add only sites like the pattern's own."""
    everything, own = evidence.total(), evidence.total(pattern)
    own_value = gain(own, everything - own) - cost(pattern)
    options = []
    for column, bases in pattern:
        counts = by_letter(evidence.profile(with_letter(pattern, column, ANY_BASE))[:, column])
        alike = sum(1 << base for base in range(4) if _is_alike(counts[:, 1 << base], own)) | bases
        for letter in range(1, ANY_BASE + 1):
            if letter != bases and letter & bases == bases and letter & alike == letter:
                wider = with_letter(pattern, column, letter)
                value = float(gain(counts[:, letter], everything - counts[:, letter]) - cost(wider))
                options.append((value, wider, with_letter(pattern, column, letter & ~bases)))
    for value, wider, added in sorted(options, reverse=True):
        if value > own_value and not _has_dead_part(evidence, added):
            return wider
    return None


def _is_alike(added: BaseCounts, own: BaseCounts) -> bool:
    return bool(rate(added) >= ALIKE * rate(own) or gain(own, added) < CLEAR_DIFFERENCE)


def _has_dead_part(evidence: Evidence, pattern: Pattern) -> bool:
    """Whether these sites only look methylated because another motif overlaps some of them."""
    split = _best_split(evidence, pattern)
    return split is not None and bool(rate(split.dropped) < _DEAD * rate(split.kept))
