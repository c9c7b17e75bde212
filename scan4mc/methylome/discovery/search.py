"""From the calls to one motif: a seed, its most methylated core, and all that is methylated like it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import FLANK
from scan4mc.methylome.calls.motif import ANY_BASE, Pattern
from scan4mc.methylome.discovery.counts import BaseCounts, Evidence
from scan4mc.methylome.discovery.likelihood import (
    MOTIF_COST,
    by_letter,
    cost,
    costs_with_each_letter,
    gain,
    rate,
    with_letter,
)

ALIKE = 0.5
"""Detection varies with the flanks, so sites that are called at least this share as often are one motif."""
# A part called less than this share as often as the rest is not methylated at all.
_DEAD = 0.25
# In nats: what a narrower letter must gain at least, and what shows that two sets of sites are unlike.
_LEAST_PRICE = 3.0
_CLEAR_DIFFERENCE = 7.0
# In real PacBio calls, hills reach 24% of their sites, and 26 times the rate one base away.
_HIGHEST_HILL = 0.4
_STEEPEST_HILL = 40
_ROUNDING = 1e-6
_BEAM = 32
_CHILDREN = 8
_MAX_COLUMNS = 12
_IDLE_DEPTHS = 2
# Every word of four bases that holds the C.
_WORDS: list[Pattern] = [
    tuple(zip([column for column in range(first, first + 4) if column != FLANK], bases, strict=True))
    for first in range(FLANK - 3, FLANK + 1)
    for bases in product((1, 2, 4, 8), repeat=3)
]


class Split(NamedTuple):
    pattern: Pattern
    kept: BaseCounts
    dropped: BaseCounts


def find_seed(evidence: Evidence) -> Pattern | None:
    """The pattern that gains most over its cost, as far as a beam search can tell."""
    # Among many false calls, no single letter of a rare motif stands out, but a word of it does.
    return _beam_search(evidence, [()]) or _beam_search(evidence, _WORDS)


def _beam_search(evidence: Evidence, beam: list[Pattern]) -> Pattern | None:
    everything = evidence.total()[:, None, None]
    best, best_value, best_depth = None, MOTIF_COST, len(beam[0]) + 4
    for depth in range(len(beam[0]) + 1, _MAX_COLUMNS + 1):
        values: dict[Pattern, float] = {}
        for pattern in beam:
            inside = by_letter(evidence.profile(pattern))
            # A sample can miss all of a rare pattern's unmodified sites.
            inside[1] = np.minimum(inside[1] + (evidence.unmodified.weight - 1) / 2, everything[1])
            value = gain(inside, everything - inside) - costs_with_each_letter(pattern)
            value[inside[0] == 0] = value[[column for column, _ in pattern]] = value[FLANK] = -np.inf
            letters, best_in_column = value.argmax(1).tolist(), value.max(1)
            for column in np.argsort(-best_in_column, kind="stable")[
                : _CHILDREN if pattern else _BEAM
            ].tolist():
                if best_in_column[column] > -np.inf:
                    values[with_letter(pattern, column, letters[column])] = best_in_column[column]
        beam = sorted(values, key=values.__getitem__, reverse=True)[:_BEAM]
        if beam and values[beam[0]] > best_value:
            best, best_value, best_depth = beam[0], values[beam[0]], depth
        if depth >= best_depth + _IDLE_DEPTHS:
            break
    return best


def refine(evidence: Evidence, seed: Pattern) -> Pattern:
    """A seed can be a blend of two motifs, so it is first cut down to sites that are all alike."""
    pattern = seed
    while split := _best_split(evidence, pattern):
        pattern = split.pattern
    while (wider := _best_widening(evidence, pattern)) is not None:
        pattern = wider
    return pattern


def _best_split(evidence: Evidence, pattern: Pattern) -> Split | None:
    """The narrower letter that best parts often called sites from rarely called ones, if it pays."""
    inside = by_letter(evidence.profile(pattern))
    outside = inside[:, :, ANY_BASE:] - inside
    price = costs_with_each_letter(pattern) - cost(pattern)
    # Narrowing S to C makes a motif cheaper. That needs evidence, unless other motifs explain every G.
    price = np.where(outside.any(0), np.maximum(price, _LEAST_PRICE), price + _ROUNDING)
    value = gain(inside, outside) - price
    value[inside[0] == 0] = 0
    for column, bases in pattern:
        value[column, np.arange(ANY_BASE + 1) & ~bases != 0] = 0
    column, bases = map(int, np.unravel_index(value.argmax(), value.shape))
    if value[column, bases] <= 0:
        return None
    return Split(with_letter(pattern, column, bases), inside[:, column, bases], outside[:, column, bases])


def _best_widening(evidence: Evidence, pattern: Pattern) -> Pattern | None:
    """The wider letter that gains most, among those that add only sites like the pattern's own."""
    everything, own = evidence.total(), evidence.total(pattern)
    own_value = gain(own, everything - own) - cost(pattern)
    options = []
    for column, bases in pattern:
        counts = by_letter(evidence.in_column(with_letter(pattern, column, ANY_BASE), column))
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
    return bool(rate(added) >= ALIKE * rate(own) or gain(own, added) < _CLEAR_DIFFERENCE)


def _has_dead_part(evidence: Evidence, pattern: Pattern) -> bool:
    """Whether these sites only look methylated because another motif overlaps some of them."""
    split = _best_split(evidence, pattern)
    return split is not None and bool(rate(split.dropped) < _DEAD * rate(split.kept))


def stands_out(evidence: Evidence, pattern: Pattern) -> bool:
    """Whether the pattern pays its cost, both against all other sites and against those one base away."""
    own, near, far = _surroundings(evidence, pattern)
    return bool(min(gain(own, near), gain(own, near + far)) > cost(pattern) + MOTIF_COST)


def is_caller_bias(evidence: Evidence, pattern: Pattern) -> bool:
    """An enzyme's motif has sharp edges. A caller's errors make a low hill, whose top can pass for a motif.

    On a hill, the sites one base away are well above the background, and not far below the top.
    """
    own, near, far = _surroundings(evidence, pattern)
    raised = rate(far) < ALIKE * rate(near) and gain(near, far) > _CLEAR_DIFFERENCE
    return bool(raised and rate(own) < np.minimum(_HIGHEST_HILL, _STEEPEST_HILL * rate(near)))


def _surroundings(evidence: Evidence, pattern: Pattern) -> tuple[BaseCounts, BaseCounts, BaseCounts]:
    """The pattern's sites, those that miss it by one base, and the rest."""
    own, near = evidence.total(pattern), np.zeros(2)
    for column, _ in pattern:
        near += evidence.total(with_letter(pattern, column, ANY_BASE)) - own
    return own, near, evidence.total() - own - near
