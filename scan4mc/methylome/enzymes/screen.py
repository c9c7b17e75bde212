"""Picking out the few open reading frames that could be methyltransferases or their subunits.

No gene finder is needed for this. Every stretch between two stop codons, in all six frames, is looked up in
the seed index, and passes if it shares far more seeds with some known protein than chance allows, or has
the hallmarks of a methyltransferase. So a short plasmid is treated as a chromosome is, and the pieces of a
broken gene, which a gene finder would drop, are found too.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel
from scan4mc.methylome.enzymes.model import EnzymeModel
from scan4mc.methylome.enzymes.seeds import (
    LETTER_OF_RESIDUE,
    NO_SEED,
    PATTERN_COUNT,
    Integers,
    write_seeds,
)
from scan4mc.methylome.enzymes.translation import open_frames

MIN_CODONS = 40
MIN_SURPRISE = 16.0
MIN_HALLMARK_SCORE = 25.0

# Each residue costs this much, so that scattered chance hallmarks do not add up along a long protein.
_HALLMARK_COST = 0.1
# Seeds that start closer than this overlap, and count as one.
_MIN_SEED_SPACING = 4
# Fewer shared seeds than this are never a surprise, which spares most logarithms.
_MIN_SHARED = 5


class OpenFrame(NamedTuple):
    """A stretch of one strand with no stop codon. It ends before the stop."""

    start: int
    end: int
    surprise: float
    """Minus the logarithm of the chance of sharing as many seeds as it does with its best match."""
    hallmark_score: float


def screen_frames(residues: NDArray[np.uint8], model: EnzymeModel) -> list[OpenFrame]:
    """The open frames of one translated strand that pass, by their start."""
    index = model.proteins
    starts, ends = open_frames(residues, MIN_CODONS)
    surprises, scores = np.empty((2, len(starts)))
    letters = LETTER_OF_RESIDUE[residues]
    shares = index.sizes / index.sizes.sum()
    _score_frames(
        letters, starts, ends, index.starts, index.holders, shares, model.hallmarks, surprises, scores
    )
    passed = np.flatnonzero((surprises >= MIN_SURPRISE) | (scores >= MIN_HALLMARK_SCORE))
    return sorted(map(OpenFrame, *(column[passed].tolist() for column in (starts, ends, surprises, scores))))


@kernel
def _score_frames(
    letters: NDArray[np.uint8],
    starts: Integers,
    ends: Integers,
    first_holders: NDArray[np.int32],
    holders: NDArray[np.int32],
    shares: NDArray[np.float64],
    hallmarks: NDArray[np.uint8],
    surprises: NDArray[np.float64],
    scores: NDArray[np.float64],
) -> None:
    shared = np.zeros(len(shares), np.int64)
    last_position = np.zeros(len(shares), np.int64)
    touched = np.zeros(len(shares), np.int64)
    # The last frame that had each seed, at the place of its first holder. A repeat's seeds count once.
    seen_in = np.full(len(holders) + 1, -1, np.int32)
    for frame in range(len(starts)):
        length = (ends[frame] - starts[frame]) // 3
        protein = np.empty(length, np.uint8)
        for position in range(length):
            protein[position] = letters[starts[frame] + 3 * position]
        seeds = np.empty((length, PATTERN_COUNT), np.int64)
        write_seeds(protein, seeds)

        score = running_score = 0.0
        touched_count = hit_count = 0
        for position in range(length):
            running_score = max(running_score - _HALLMARK_COST, 0.0)
            for pattern in range(PATTERN_COUNT):
                seed = seeds[position, pattern]
                if seed == NO_SEED:
                    continue
                running_score += hallmarks[seed]
                first, last = first_holders[seed], first_holders[seed + 1]
                if first == last or seen_in[first] == frame:
                    continue
                seen_in[first] = frame
                for place in range(first, last):
                    holder = holders[place]
                    if shared[holder] == 0:
                        touched[touched_count] = holder
                        touched_count += 1
                    elif position - last_position[holder] < _MIN_SEED_SPACING:
                        continue
                    shared[holder] += 1
                    last_position[holder] = position
                    hit_count += 1
            score = max(score, running_score)

        surprise = 0.0
        for number in range(touched_count):
            holder = touched[number]
            # By chance a protein would get its share of all the hits. This is Poisson's tail bound.
            found, expected = shared[holder], hit_count * shares[holder]
            if found >= _MIN_SHARED and found > expected:
                surprise = max(surprise, found * math.log(found / expected) - found + expected)
            shared[holder] = 0
        surprises[frame], scores[frame] = surprise, score
