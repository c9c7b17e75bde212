"""Synthetic calls with known motifs. The matching here shares no code with the product's."""

import random
import re
from functools import cache

from tests.reference import reverse_complement

CODES = {"4mC": "21839", "5mC": "m", "6mA": "a"}
GFF_TYPES = {"4mC": "m4C", "5mC": "m5C", "6mA": "m6A"}
_CLASSES = {"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC", "N": "ACGT"}
_CLASSES |= {"B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG"}


@cache
def sites_of(sequence, motif):
    """The 0-based places, on both strands, of a motif such as "GATC:2"."""
    letters, position = motif.split(":")[:2]
    copy = re.compile("(?={})".format("".join(f"[{_CLASSES.get(letter, letter)}]" for letter in letters)))
    forward = {found.start() + int(position) - 1 for found in copy.finditer(sequence)}
    backward = {found.start() + int(position) for found in copy.finditer(reverse_complement(sequence))}
    return sorted(forward | {len(sequence) - at for at in backward})


def some(sites, share, seed=0):
    return sorted(random.Random(seed).sample(list(sites), round(share * len(sites))))


def noisy_calls(sequence, shares, false=0.1):
    """Each motif's share of its sites, and `false` other cytosines for each of those."""
    true = {at for motif, share in shares.items() for at in some(sites_of(sequence, motif), share, motif)}
    others = [at for at in sites_of(sequence, "C:1") if at not in true]
    return sorted([*true, *random.Random(1).sample(others, round(false * len(true)))])


def strand_at(sequence, at):
    return "-" if sequence[at] in "GT" else "+"


def bed_row(sequence, at, name="4mC", score=0, chrom="chr"):
    return f"{chrom}\t{at}\t{at + 1}\t{name}\t{score}\t{strand_at(sequence, at)}\n"


def bed_rows(sequence, sites, name="4mC", chrom="chr"):
    return [bed_row(sequence, at, name, chrom=chrom) for at in sites]


def gff_row(sequence, at, kind="m4C", qv=80, coverage=50, chrom="chr", strand=None, more=""):
    strand = strand or strand_at(sequence, at)
    window = "N" * (20 - at) + sequence[max(at - 20, 0) : at + 21] + "N" * (at + 21 - len(sequence))
    context = window if strand == "+" else reverse_complement(window)
    cells = [
        chrom,
        "kinModCall",
        kind,
        at + 1,
        at + 1,
        qv,
        strand,
        ".",
        f"coverage={coverage};context={context}",
    ]
    return "\t".join(map(str, cells)) + more + "\n"


def pileup_row(sequence, at, percent, coverage=20, code="21839", chrom="chr", strand=None, differing=0):
    strand, modified = strand or strand_at(sequence, at), round(coverage * percent / 100)
    return (
        f"{chrom}\t{at}\t{at + 1}\t{code}\t{coverage}\t{strand}\t{at}\t{at + 1}\t255,0,0"
        f"\t{coverage}\t{percent:.2f}\t{modified}\t{coverage - modified}\t0\t0\t0\t{differing}\t0\n"
    )


def pileup(sequence, percents, chrom="chr"):
    """A row for each base of each modification in {modification: {site: percent}}. Other sites have 0%."""
    return [
        pileup_row(sequence, at, percent_of.get(at, 0), code=CODES[name], chrom=chrom)
        for name, percent_of in percents.items()
        for at in sites_of(sequence, f"{name[-1]}:1")
    ]


def at_level(sequence, motif, percent, share=1.0, spread=0):
    """{site: percent} for a share of the motif's sites, each within `spread` of `percent`."""
    noise = random.Random(motif)
    sites = some(sites_of(sequence, motif), share, motif)
    return {at: percent + noise.randint(-spread, spread) for at in sites}
