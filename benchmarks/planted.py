"""Synthetic calls on any genome, with known motifs. The matching here shares no code with the product's."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Sites = NDArray[np.int64]
"""0-based positions in one record. A G is a site on the minus strand."""

_CLASSES = dict(zip("RYSWKMBDHVN", "AG CT CG AT GT AC CGT AGT ACT ACG ACGT".split(), strict=True))  # noqa: SIM905
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


class Planted(NamedTuple):
    motif: str
    position: int
    fraction: float = 1.0


def random_sequence(length: int, gc: float = 0.5, seed: int = 0) -> str:
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    return (
        np.random.default_rng(seed)
        .choice(np.frombuffer(b"ACGT", np.uint8), length, p=shares)
        .tobytes()
        .decode()
    )


def reverse_complement(sequence: str) -> str:
    return sequence.translate(_COMPLEMENT)[::-1]


def cytosines(sequence: str) -> Sites:
    """Those with 20 bases on each side."""
    return 20 + np.flatnonzero(np.isin(np.frombuffer(sequence[20:-20].encode(), "S1"), [b"C", b"G"]))


def motif_sites(sequence: str, motif: str, position: int) -> Sites:
    pattern = re.compile("(?=" + "".join(f"[{_CLASSES.get(letter, letter)}]" for letter in motif) + ")")
    plus = [match.start() + position - 1 for match in pattern.finditer(sequence)]
    minus = [
        len(sequence) - match.start() - position for match in pattern.finditer(reverse_complement(sequence))
    ]
    sites = np.sort(np.array(plus + minus, np.int64))
    return sites[(sites >= 20) & (sites < len(sequence) - 20)]


def plant(
    sequence: str, motifs: Sequence[Planted], dropped: float = 0.1, false: float = 0.1, seed: int = 0
) -> tuple[Sites, Sites]:
    """The true sites, and the calls: those less a share, plus `false` calls per true site at random."""
    random = np.random.default_rng(seed)
    parts = [motif_sites(sequence, motif, position) for motif, position, _ in motifs]
    kept = [part[random.random(len(part)) < row.fraction] for part, row in zip(parts, motifs, strict=True)]
    true = np.unique(np.concatenate(kept))
    others = np.setdiff1d(cytosines(sequence), true, assume_unique=True)
    false_calls = random.choice(others, round(false * len(true)), replace=False)
    return true, np.union1d(random.permutation(true)[round(dropped * len(true)) :], false_calls)


def write_fasta(path: Path, sequence: str, name: str = "chr") -> Path:
    lines = (sequence[start : start + 80] for start in range(0, len(sequence), 80))
    path.write_text(f">{name}\n" + "\n".join(lines) + "\n")
    return path


def write_bed(path: Path, sequence: str, sites: Iterable[int], name: str = "chr") -> Path:
    rows = (f"{name}\t{at}\t{at + 1}\t4mC\t0\t{'+' if sequence[at] == 'C' else '-'}\n" for at in sites)
    path.write_text("".join(rows))
    return path


def gff_row(
    sequence: str, at: int, kind: str = "m4C", qv: int = 80, coverage: int = 50, name: str = "chr"
) -> str:
    minus = sequence[at] in "GT"
    context = sequence[max(at - 20, 0) : at].rjust(20, "N") + sequence[at : at + 21].ljust(21, "N")
    attributes = f"coverage={coverage};context={reverse_complement(context) if minus else context}"
    return f"{name}\tkinModCall\t{kind}\t{at + 1}\t{at + 1}\t{qv}\t{'+-'[minus]}\t.\t{attributes}\n"


def bedmethyl_row(
    sequence: str, at: int, percent: float, coverage: int = 20, code: str = "21839", name: str = "chr"
) -> str:
    strand, modified = "+-"[sequence[at] in "GT"], round(coverage * percent / 100)
    return (
        f"{name}\t{at}\t{at + 1}\t{code}\t{coverage}\t{strand}\t{at}\t{at + 1}\t255,0,0\t"
        f"{coverage}\t{percent:.2f}\t{modified}\t{coverage - modified}\t0\t0\t0\t0\t0\n"
    )
