"""Synthetic calls on any genome, with known motifs. The matching here shares no code with the product's."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import IUPAC, Motif
from scan4mc.genome.open import open_genome

Bases = NDArray[np.uint8]
"""A sequence, with the bit 1, 2, 4 or 8 for A, C, G or T, and 0 for any other letter."""
Sites = NDArray[np.int64]
"""Positions in one record, from 0. A G or T is a site on the minus strand."""

_BIT_OF_BYTE = np.zeros(256, np.uint8)
_BIT_OF_BYTE[list(b"ACGT")] = 1, 2, 4, 8
_COMPLEMENT = np.array([int(f"{bits:04b}"[::-1], 2) for bits in range(16)], np.uint8)
_PLAIN_TSV = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")


def first_record(path: Path) -> str:
    with open_genome(path) as genome:
        return genome.letters(0, 0, genome.lengths.item(0)).upper()


def as_bases(sequence: str) -> Bases:
    return _BIT_OF_BYTE[np.frombuffer(sequence.encode(), np.uint8)]


def motif_sites(bases: Bases, motifs: Sequence[Motif]) -> Sites:
    is_site = np.zeros(len(bases), bool)
    for strand, marks in ((bases, is_site), (_COMPLEMENT[bases[::-1]], is_site[::-1])):
        for motif in motifs:
            starts = np.arange(len(bases) - len(motif.letters) + 1)
            for offset, letter in enumerate(motif.letters):
                starts = starts[strand[starts + offset] & IUPAC.index(letter) > 0]
            marks[starts + motif.position - 1] = True
    return np.flatnonzero(is_site)


def all_sites(bases: Bases, modification: str) -> Sites:
    return motif_sites(bases, [Motif(MODIFICATIONS[modification].base, 1, modification)])


def plant(
    bases: Bases, motifs: Sequence[Motif], dropped: float = 0.1, false: float = 0.1
) -> dict[str, Sites]:
    """The calls of each modification: its motifs' sites less a share, and `false` others for each site."""
    random, calls = np.random.default_rng(0), {}
    for name in sorted({motif.modification for motif in motifs}):
        true = motif_sites(bases, [motif for motif in motifs if motif.modification == name])
        others = np.setdiff1d(all_sites(bases, name), true, assume_unique=True)
        errors = random.choice(others, round(false * len(true)), replace=False)
        calls[name] = np.union1d(true[random.random(len(true)) >= dropped], errors)
    return calls


def write_bed(path: Path, bases: Bases, calls: Mapping[str, Sites]) -> Path:
    tables = [_bed6(bases, sites, name, np.zeros_like(sites)) for name, sites in calls.items()]
    csv.write_csv(pa.concat_tables(tables), path, _PLAIN_TSV)
    return path


def write_pileup(path: Path, bases: Bases, calls: Mapping[str, Sites]) -> int:
    """Write a row for each base of each modification, sorted as modkit does, and return how many.

    There are about 30 reads, of which 90% are modified at a call and 2% elsewhere.
    """
    random, tables = np.random.default_rng(0), []
    for name, called in calls.items():
        sites = all_sites(bases, name)
        coverage = random.poisson(30, len(sites)) + 1
        modified = random.binomial(coverage, np.where(np.isin(sites, called), 0.9, 0.02))
        hundredths = np.rint(10_000 * modified / coverage).astype(np.int64)
        percent = pa.array([f"{each / 100:.2f}" for each in range(10_001)]).take(hundredths)
        table, zeros = (
            _bed6(bases, sites, MODIFICATIONS[name].sam_code, coverage),
            np.zeros(len(sites), np.int8),
        )
        more = [
            sites,
            sites + 1,
            pa.repeat("255,0,0", len(sites)),
            coverage,
            percent,
            modified,
            coverage - modified,
        ]
        more += [zeros, zeros, random.poisson(2, len(sites)), random.poisson(0.2, len(sites)), zeros]
        tables.append(pa.table([*table.columns, *more], names=[str(column) for column in range(18)]))
    rows = pa.concat_tables(tables).sort_by("1")
    csv.write_csv(rows, path, _PLAIN_TSV)
    return len(rows)


def _bed6(bases: Bases, sites: Sites, name: str, scores: Sites) -> pa.Table:
    strand = pa.array(["+", "-"]).take((bases[sites] >= 4).astype(np.int8))
    columns = [pa.repeat("chr", len(sites)), sites, sites + 1, pa.repeat(name, len(sites)), scores, strand]
    return pa.table(columns, names=[str(column) for column in range(6)])
