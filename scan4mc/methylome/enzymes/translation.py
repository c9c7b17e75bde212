"""Translating DNA in the bacterial genetic code, or in that of Mycoplasma, and telling which one it uses.

Mycoplasma and its relatives read TGA as tryptophan (code 4), and prefer it to TGG, the only other codon for
it. In every other microbe TGA is a stop. So the two are told apart deep inside long stretches that have no
TAA or TAG: there code 4 has mostly TGA, and the bacterial code has little but TGG. Each such codon is a
piece of evidence, so the method needs no training, and one stray TGA in a broken gene does not sway it.
A TGA does not count where another frame has a long gene, whose shadow that stretch then is.
"""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import BASES, UNKNOWN, Codes
from scan4mc.core.jit import kernel
from scan4mc.methylome.enzymes.batches import Batch
from scan4mc.methylome.enzymes.seeds import Integers

STOP = ord("*")
GAP = ord("-")
"""A codon with no known base: a gap in the assembly, or the end of a record."""

# The amino acids of AAA, AAC, AAG, AAT, ACA and so on.
_AMINO_ACIDS = b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
_SYMBOLS = UNKNOWN + 1
_TGA_MARK, _TRYPTOPHAN = ord("u"), ord("W")

_DEEP_CODONS = 60
# The log-odds of code 4 that each deep codon adds, if TGA has 70% of them there and 10% elsewhere.
_TGA_LOG_ODDS, _TGG_LOG_ODDS = np.log(0.7 / 0.1), np.log(0.3 / 0.9)
_PRIOR_LOG_ODDS = -2.5
# An organism's other records settle a short one, but do not outweigh a long one, which may be a contaminant.
_MAX_BORROWED_LOG_ODDS = 10


def _codon_table(tga: int) -> NDArray[np.uint8]:
    table = np.full((_SYMBOLS,) * 3, ord("X"), np.uint8)
    table[:UNKNOWN, :UNKNOWN, :UNKNOWN] = np.frombuffer(_AMINO_ACIDS, np.uint8).reshape(4, 4, 4)
    table[UNKNOWN, UNKNOWN, UNKNOWN] = GAP
    table[tuple(map(BASES.index, "TGA"))] = tga
    return table


BACTERIAL_CODE = _codon_table(STOP)
MYCOPLASMA_CODE = _codon_table(_TRYPTOPHAN)
_UNDECIDED_CODE = _codon_table(_TGA_MARK)


def translate(codes: Codes, table: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The residue of the codon that starts at each base, in ASCII. Every third one is in one frame."""
    residues = np.full(len(codes), GAP, np.uint8)
    _write_residues(codes, table, residues)
    return residues


@kernel
def _write_residues(codes: Codes, table: NDArray[np.uint8], residues: NDArray[np.uint8]) -> None:
    for at in range(len(codes) - 2):
        residues[at] = table[codes[at], codes[at + 1], codes[at + 2]]


def open_frames(residues: NDArray[np.uint8], min_codons: int) -> tuple[Integers, Integers]:
    """The starts and ends of the stretches between stops or gaps, in order within each frame in turn."""
    starts, ends = np.empty((2, len(residues) // min_codons + 1), np.int64)
    count = _write_frames(residues, min_codons, starts, ends)
    return starts[:count], ends[:count]


@kernel
def _write_frames(residues: NDArray[np.uint8], min_codons: int, starts: Integers, ends: Integers) -> int:
    count = 0
    for frame in range(3):
        start = frame
        for end in range(frame, len(residues), 3):
            if residues[end] == STOP or residues[end] == GAP:
                if end - start >= 3 * min_codons:
                    starts[count], ends[count] = start, end
                    count += 1
                start = end + 3
    return count


def mycoplasma_log_odds(batch: Batch) -> NDArray[np.float64]:
    """Each segment's evidence for code 4."""
    in_gene = np.zeros(len(batch.codes), bool)
    views = (in_gene, in_gene[::-1])
    for codes, view in zip(batch.strands, views, strict=True):
        for start, end in zip(*open_frames(translate(codes, BACTERIAL_CODE), 2 * _DEEP_CODONS), strict=True):
            view[start:end] = True
    log_odds = np.zeros(len(batch.segments))
    for is_minus, codes in enumerate(batch.strands):
        residues = translate(codes, _UNDECIDED_CODE)
        is_deep = np.zeros(len(codes), bool)
        for start, end in zip(*open_frames(residues, 2 * _DEEP_CODONS), strict=True):
            is_deep[start + 3 * _DEEP_CODONS : end - 3 * _DEEP_CODONS : 3] = True
        is_tga = is_deep & (residues == _TGA_MARK) & ~views[is_minus]
        is_tgg = is_deep & (residues == _TRYPTOPHAN)
        for is_counted, weight in ((is_tga, _TGA_LOG_ODDS), (is_tgg, _TGG_LOG_ODDS)):
            places = np.flatnonzero(is_counted[::-1] if is_minus else is_counted)
            log_odds += weight * np.bincount(batch.segment_at(places), minlength=len(log_odds))
    return log_odds


def uses_mycoplasma_code(log_odds: NDArray[np.float64], organisms: Integers) -> NDArray[np.bool_]:
    """For each record, given its own evidence and the number of its organism."""
    of_others = np.bincount(organisms, log_odds)[organisms] - log_odds
    borrowed = of_others.clip(-_MAX_BORROWED_LOG_ODDS, _MAX_BORROWED_LOG_ODDS)
    return log_odds + borrowed + _PRIOR_LOG_ODDS > 0
