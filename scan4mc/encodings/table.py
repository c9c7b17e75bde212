"""Every encoding, by name."""

from collections.abc import Iterable

from scan4mc.core.checks import Tree
from scan4mc.core.errors import InputError, ModelError, suggest
from scan4mc.core.names import split_names
from scan4mc.encodings.base import Encoding
from scan4mc.encodings.composition import GappedKmers, Kmers, PooledKmers, WeightedKmers, either_strand
from scan4mc.encodings.covariance import Covariance
from scan4mc.encodings.information import MutualInformation
from scan4mc.encodings.neighbours import Neighbours
from scan4mc.encodings.positional import (
    ONE_HOT,
    RING_AND_BONDS,
    PositionProfile,
    ProfileWithRunningFrequency,
    RunningFrequency,
    base_shares,
    dinucleotide_bits,
)
from scan4mc.encodings.propensity import Propensity
from scan4mc.encodings.properties import EIIP, Properties
from scan4mc.encodings.pseudo import PseudoComposition, parallel, series

_DINUCLEOTIDE = Properties.read("dinucleotide_properties")
_TRINUCLEOTIDE = Properties.read("trinucleotide_properties")
_HELIX = Properties.read("dinucleotide_six_standardised")
_BENDING = _TRINUCLEOTIDE.select("dnase_i", "bendability_dnase").standardised()
_IFL_PCP = Properties.read("dinucleotide_pcp10_ifl").standardised()
# 4mcPred-IFL divides by the number of dinucleotides, where the definition has the number of properties.
_IFL_PSEUDO = parallel(Properties.read("dinucleotide_psednc3_ifl").standardised(), divisor=16)
_GAPPED = [(x, gap, y) for gap in (1, 2, 3) for x in (1, 2, 3) for y in (1, 2, 3) if x + y < 6]

ENCODINGS: dict[str, Encoding] = {
    encoding.name: encoding
    for encoding in (
        *(Kmers(k) for k in range(1, 6)),
        PositionProfile("bpf", "one-hot base at each position", ONE_HOT),
        PositionProfile("dpe", "each dinucleotide as 4 bits, in A, T, C, G order", dinucleotide_bits("ATCG")),
        RunningFrequency("lpdf", "running frequency of the dinucleotide at each position", 2),
        ProfileWithRunningFrequency(
            "rfhc", "ring, bonds, group and running frequency of each base", RING_AND_BONDS
        ),
        WeightedKmers("dpcp", "2-mer frequencies times 15 properties", _DINUCLEOTIDE.scaled()),
        WeightedKmers("tpcp", "3-mer frequencies times 11 properties", _TRINUCLEOTIDE.scaled()),
        *(
            PooledKmers(
                f"rckmer{k}", f"frequency of each {k}-mer with its reverse complement", k, either_strand
            )
            for k in range(1, 6)
        ),
        GappedKmers("ksnc", "frequency of base pairs 0 to 3 bases apart", [(1, gap, 1) for gap in range(4)]),
        GappedKmers("gapped", "frequency of two words of 1 to 3 bases, 1 to 3 bases apart", _GAPPED),
        PositionProfile("enac", "base composition of each 5-base stretch", base_shares(5)),
        PositionProfile("dbe", "each dinucleotide as 4 bits, in A, C, G, T order", dinucleotide_bits("ACGT")),
        PositionProfile("ncp", "ring, bonds and group of each base", RING_AND_BONDS),
        RunningFrequency("anf", "running frequency of the base at each position", 1),
        PositionProfile("eiip", "electron-ion interaction pseudopotential of each base", EIIP),
        WeightedKmers("pseeiip", "3-mer frequencies times their pseudopotentials", EIIP.summed(3)),
        Covariance("dac", "auto-covariance of 6 properties at 3 lags", _HELIX, 3, auto=True, cross=False),
        Covariance("dcc", "cross-covariance of 6 properties at 3 lags", _HELIX, 3, auto=False, cross=True),
        Covariance("pcp", "both covariances of 10 properties at 4 lags", _IFL_PCP, 4, auto=True, cross=True),
        PseudoComposition("psednc", "2-mers, parallel correlation of dinucleotides", 2, parallel(_HELIX)),
        PseudoComposition("psednc-ifl", "psednc as in 4mcPred-IFL", 2, _IFL_PSEUDO, lags=6, weight=0.9),
        PseudoComposition("psetnc", "3-mers, parallel correlation of dinucleotides", 3, parallel(_HELIX)),
        PseudoComposition("pseknc4", "4-mers, parallel correlation of dinucleotides", 4, parallel(_HELIX)),
        PseudoComposition(
            "pcpsetnc", "3-mers, parallel correlation of trinucleotides", 3, parallel(_BENDING)
        ),
        PseudoComposition("scpsednc", "2-mers, series correlation of dinucleotides", 2, series(_HELIX)),
        PseudoComposition("scpsetnc", "3-mers, series correlation of trinucleotides", 3, series(_BENDING)),
        MutualInformation("mmi", "mutual information of pairs and triples", pseudocount=0, with_bases=False),
        MutualInformation("mmi-ifl", "mmi as in 4mcPred-IFL", pseudocount=0.001, with_bases=True),
        Propensity("pstnp", "position-specific trinucleotide propensity", double_strand=False),
        Propensity("pstnp-ds", "pstnp with each base and its complement as one", double_strand=True),
        Neighbours("knn", "share of sites among the 10 to 200 nearest training windows"),
    )
}


def resolve_encoding(name: str) -> Encoding:
    if encoding := ENCODINGS.get(name.lower()):
        return encoding
    raise InputError(f"unknown encoding {name!r}. {suggest(name.lower(), ENCODINGS)}")


def resolve_encodings(names: str | Iterable[str]) -> list[Encoding]:
    """The encodings of these names, each once. A text may hold several names between commas."""
    return list(dict.fromkeys(map(resolve_encoding, split_names(names))))


def encoding_from_tree(tree: Tree) -> Encoding:
    """The inverse of `Encoding.to_tree`. Arrays are checked, and bad ones raise ModelError."""
    if tree["name"] not in ENCODINGS:
        raise ModelError(f"its encoding, {tree['name']!r}, is unknown to this version of scan4mc")
    return ENCODINGS[tree["name"]].restored(tree)
