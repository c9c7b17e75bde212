"""A small synthetic genome to try the page with."""

import textwrap
from functools import cache

import numpy as np

from scan4mc.core.alphabet import LETTERS

_BLOCK_BASES = 5000
# The GC content changes from block to block, so that the plots have something to show.
_RECORDS = {
    "chromosome": (0.50, 0.52, 0.55, 0.51, 0.34, 0.36, 0.50, 0.53, 0.64, 0.52),
    "plasmid": (0.44, 0.58, 0.46),
}


@cache
def example_fasta() -> str:
    random = np.random.default_rng(4)
    lines = []
    for name, gc_contents in _RECORDS.items():
        shares = [np.array([1 - gc, gc, gc, 1 - gc]) / 2 for gc in gc_contents]
        codes = np.concatenate([random.choice(4, _BLOCK_BASES, p=share) for share in shares])
        lines += [f">{name} synthetic, random bases", *textwrap.wrap(LETTERS[codes].tobytes().decode(), 100)]
    return "\n".join(lines) + "\n"
