"""A motif as the search sees it: the letters around its modified base, by their columns in the window.

The modified base is in column 20 and is left out, as is each N. So GANTC with its A modified is
((19, G), (22, T), (23, C)), where a letter is a set of bases: four bits, with A the lowest.
"""

import numpy as np

from scan4mc.core.alphabet import FLANK
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import IUPAC, Motif

Pattern = tuple[tuple[int, int], ...]

ANY_BASE = IUPAC.index("N")
HAS_BASE = (np.arange(len(IUPAC))[:, None] >> np.arange(4) & 1).astype(bool)
"""HAS_BASE[letter, code] is whether that letter allows that base."""


def with_letter(pattern: Pattern, column: int, bases: int) -> Pattern:
    others = [item for item in pattern if item[0] != column]
    return tuple(sorted(others if bases == ANY_BASE else [*others, (column, int(bases))]))


def pattern_of(motif: Motif) -> Pattern:
    columns = enumerate(motif.base_sets, FLANK + 1 - motif.position)
    return tuple((column, bases) for column, bases in columns if bases != ANY_BASE and column != FLANK)


def motif_of(pattern: Pattern, modification: str) -> Motif:
    sets = {FLANK: 1 << MODIFICATIONS[modification].base_code, **dict(pattern)}
    columns = range(min(sets), max(sets) + 1)
    letters = "".join(IUPAC[sets.get(column, ANY_BASE)] for column in columns)
    return Motif(letters, FLANK - columns[0] + 1, modification)
