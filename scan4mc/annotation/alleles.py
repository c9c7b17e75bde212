"""The ALT alleles of a block of VCF rows, placed on the genome and checked against it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.annotation.vcf import VcfBlock
from scan4mc.core.alphabet import Codes, encode
from scan4mc.genome.genome import Genome
from scan4mc.genome.record_names import RecordNames

Integers = NDArray[np.int64]

# To read through a gap of this many bases costs about as much as another read does.
_GAP_READ_THROUGH = 512
ANOTHER_ASSEMBLY = "the VCF was made on another assembly or strain"


@dataclass(frozen=True)
class Alleles:
    """The arrays have an element for each allele that is made of A, C, G and T."""

    place: Integers
    """Its index among all the ALT alleles of the block."""
    row: Integers
    record: Integers
    start: Integers
    ref: pa.StringArray
    alt: pa.StringArray
    alleles_of_row: Integers
    """How many ALT alleles each row of the block has, the skipped ones included."""
    skipped: Counter[str]


def find_alleles(block: VcfBlock, genome: Genome, has_model: NDArray[np.bool_]) -> Alleles:
    """The alleles that can be scored. `has_model` says for each record whether any on it can."""
    lists = pc.split_pattern(block.column("ALT"), ",")
    is_bases = pc.match_substring_regex(lists.values, "^[ACGTacgt]+$")
    place = np.flatnonzero(is_bases.to_numpy(zero_copy_only=False))
    row = pc.list_parent_indices(lists).to_numpy()[place]
    skipped = Counter(map(_why_skipped, lists.values.filter(pc.invert(is_bases)).to_pylist()))

    chrom = block.column("CHROM").take(row).dictionary_encode()
    records = [_record_named(name, genome, block.source) for name in chrom.dictionary.to_pylist()]
    record = np.array(records, np.int64)[chrom.indices.to_numpy()]
    if unbinned := np.count_nonzero(~(kept := has_model[record])):
        skipped["in_no_bin"] = int(unbinned)
        place, row, record = place[kept], row[kept], record[kept]

    start, ref = block.positions()[row] - 1, block.column("REF").take(row)
    if (wrong := (start < 0) | (start + lengths_of(ref) > genome.lengths[record])).any():
        at = int(wrong.argmax())
        problem = (
            f"REF lies outside {genome.names[record[at]]}, which has {genome.lengths[record[at]]:,} bases"
        )
        raise block.error(row[at], f"{problem}. Either POS does not count from 1, or {ANOTHER_ASSEMBLY}.")
    if (at := pc.index(pc.ascii_is_alpha(ref), False).as_py()) >= 0:
        problem = f"REF is {ref[at].as_py()[:40]!r}, not bases"
        raise block.error(
            row[at], f"{problem}. In VCF, an indel's REF and ALT start with the base before it."
        )
    counts = np.diff(lists.offsets.to_numpy()).astype(np.int64)
    return Alleles(place, row, record, start, ref, lists.values.take(place), counts, skipped)


def read_surroundings(alleles: Alleles, genome: Genome, margin: int) -> tuple[Codes, Integers]:
    """The genome from `margin` bases before each REF to as many after it, and where each REF is in that."""
    order = np.lexsort((alleles.start, alleles.record))
    record, low = alleles.record[order], alleles.start[order] - margin
    high = low + lengths_of(alleles.ref)[order] + 2 * margin
    is_first = np.r_[True, (record[1:] != record[:-1]) | (low[1:] > high[:-1] + _GAP_READ_THROUGH)]
    firsts, stretch = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    records, lows, highs = record[firsts], low[firsts], np.maximum.reduceat(high, firsts)
    columns = (records, lows, highs, genome.circular[records])
    letters = genome.read_stretches(zip(*(column.tolist() for column in columns), strict=True))
    offsets = np.empty_like(low)
    offsets[order] = (np.cumsum(highs - lows) - highs)[stretch] + low + margin
    return encode(letters.decode()), offsets


def lengths_of(texts: pa.StringArray) -> Integers:
    return pc.binary_length(texts).to_numpy().astype(np.int64)


def codes_of(texts: pa.StringArray) -> Codes:
    """The codes of all the texts, end to end."""
    return encode(pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_py())


def _record_named(name: str, genome: Genome, source: str) -> int:
    if name not in genome.record_of_name:
        raise RecordNames(genome.names, genome.source).mismatch([name], source)
    return genome.record_of_name[name]


def _why_skipped(allele: str) -> str:
    if allele.startswith("<"):
        return "symbolic"
    if allele in ("", "."):
        return "missing"
    if allele == "*":
        return "spanning_deletion"
    return "breakend" if set(allele) & set("[].") else "not_acgt"
