"""Refusing a VCF whose REF is not the genome's, with the cause that fits its rows."""

from typing import NamedTuple

import numpy as np

from scan4mc.annotation.alleles import ANOTHER_ASSEMBLY, Alleles, Integers, codes_of, lengths_of
from scan4mc.annotation.vcf import VcfBlock
from scan4mc.core.alphabet import BASES, Codes
from scan4mc.core.motifs import IUPAC, reverse_complement_letters
from scan4mc.genome.genome import Genome

_ALLELES_EXAMINED = 200


class _Comparison(NamedTuple):
    ref: str
    alts: list[str]
    around: str
    """The genome from one base before REF to one base after it."""

    @property
    def found(self) -> str:
        return self.around[1:-1]


def check_refs(block: VcfBlock, alleles: Alleles, genome: Genome, codes: Codes, offsets: Integers) -> None:
    """`codes` and `offsets` are the alleles' surroundings."""
    lengths = lengths_of(alleles.ref)
    firsts = np.cumsum(lengths) - lengths
    found = codes[np.repeat(offsets - firsts, lengths) + np.arange(lengths.sum())]
    differing = np.flatnonzero(np.logical_or.reduceat(found != codes_of(alleles.ref), firsts)).tolist()
    if not differing:
        return
    alts = block.column("ALT").take(alleles.row)

    def compare(at: int) -> _Comparison:
        start = alleles.start.item(at)
        around = genome.letters(alleles.record.item(at), start - 1, start + lengths.item(at) + 1)
        return _Comparison(
            alleles.ref[at].as_py().upper(), alts[at].as_py().upper().split(","), around.upper()
        )

    compared = {at: compare(at) for at in differing}
    wrong = {at: each for at, each in compared.items() if not all(map(_allows, each.found, each.ref))}
    if wrong:
        at, first = next(iter(wrong.items()))
        sample = [compare(other) for other in range(min(len(lengths), _ALLELES_EXAMINED))]
        cause = _likely_cause(list(wrong.values()), [first, *sample])
        causes = f"{cause}. Otherwise, {ANOTHER_ASSEMBLY}" if cause else ANOTHER_ASSEMBLY
        raise block.error(
            alleles.row.item(at),
            f"REF is {first.ref:.30} at {genome.names[alleles.record[at]]}:{alleles.start[at] + 1}, where "
            f"{genome.source} has {first.found:.30}. "
            f"Of the {len(lengths):,} alleles read with it, {len(wrong):,} differ. "
            f"Most likely {causes}.",
        )


def _likely_cause(wrong: list[_Comparison], sample: list[_Comparison]) -> str | None:
    """A shift would move every row, so it must also fit those of `sample` that match by chance."""
    if all("N" in each.found for each in wrong):
        return "the genome is masked with N there. Give the unmasked or soft-masked genome"
    if all(each.found in each.alts for each in wrong):
        return "REF and ALT are swapped, or the genome already has these variants"
    if all(each.around[2:] == each.ref for each in sample):
        return "POS counts from 0, as in BED. In VCF it counts from 1"
    if all(each.around[:-2] == each.ref for each in sample):
        return "POS is one too high"
    if all(each.found == reverse_complement_letters(each.ref) for each in wrong):
        return "the alleles are those of the minus strand. VCF gives the plus strand"
    return None


def _allows(genome_letter: str, ref_letter: str) -> bool:
    """Where the genome has a letter such as R, VCF has one of the bases that it stands for."""
    if ref_letter not in BASES:
        return genome_letter not in BASES
    return genome_letter in IUPAC[:-1] and bool(IUPAC.index(genome_letter) & IUPAC.index(ref_letter))
