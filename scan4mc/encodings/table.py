"""Every encoding, by name."""

from typing import Any

from scan4mc.core.errors import InputError, ModelError, suggest
from scan4mc.encodings.base import Encoding
from scan4mc.encodings.composition import Kmers, WeightedKmers
from scan4mc.encodings.positional import (
    ONE_HOT,
    RING_AND_BONDS,
    Density,
    PositionProfile,
    ProfileWithDensity,
    dinucleotide_bits,
)
from scan4mc.encodings.properties import Properties

_DINUCLEOTIDE = Properties.read("dinucleotide_properties")
_TRINUCLEOTIDE = Properties.read("trinucleotide_properties")

ENCODINGS: dict[str, Encoding] = {
    encoding.name: encoding
    for encoding in (
        *(Kmers(k) for k in range(1, 6)),
        PositionProfile("bpf", "one-hot base at each position", ONE_HOT),
        PositionProfile("dpe", "each dinucleotide as 4 bits, in A, T, C, G order", dinucleotide_bits("ATCG")),
        Density("lpdf", "running frequency of the dinucleotide at each position", 2),
        ProfileWithDensity("rfhc", "ring, bonds, group and running frequency of each base", RING_AND_BONDS),
        WeightedKmers("dpcp", "2-mer frequencies times 15 properties", _DINUCLEOTIDE.scaled()),
        WeightedKmers("tpcp", "3-mer frequencies times 11 properties", _TRINUCLEOTIDE.scaled()),
    )
}


def resolve_encoding(name: str) -> Encoding:
    if encoding := ENCODINGS.get(name.lower()):
        return encoding
    raise InputError(f"unknown encoding {name!r}. {suggest(name.lower(), ENCODINGS)}")


def encoding_from_tree(tree: dict[str, Any]) -> Encoding:
    """The inverse of `Encoding.to_tree`. Arrays are checked, and bad ones raise ModelError."""
    if tree["name"] not in ENCODINGS:
        raise ModelError(f"its encoding, {tree['name']!r}, is unknown to this version of scan4mc")
    return ENCODINGS[tree["name"]].restored(tree)
