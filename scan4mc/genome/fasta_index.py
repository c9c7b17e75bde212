"""Validating a FASTA file and indexing it, with a message for each way in which it can be wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import InputError, TooLargeError
from scan4mc.genome.fasta_kernel import MAX_HEADER_BYTES, NUCLEOTIDES, RECORD, STATE, Problem, read_block

MAX_RECORDS = 5_000_000

# The start of a file says what it is, if it is not FASTA.
_HEAD_BYTES = 512
_TAR_MARK = slice(257, 262)
# A first word this long is a sequence without its header, rather than a name without its ">".
_SEQUENCE_WORD = 20

_OTHER_FORMATS = {
    (
        b"@HD",
        b"@SQ",
        b"BAM\1",
        b"CRAM",
    ): "this is a SAM, BAM or CRAM file, not FASTA. Give the reference genome",
    (b"@",): "this is FASTQ, not FASTA. Give an assembly, or convert it with `seqtk seq -a`",
    (b"ID   ",): "this is an EMBL record, not FASTA. Download or export it as FASTA",
    (b"<",): "this is an HTML or XML page, not FASTA. The download probably failed",
    (b"##gff",): "this is a GFF file, not FASTA",
    (b"\xff\xfe", b"\xfe\xff"): "this is UTF-16 text. Save it as plain text (UTF-8)",
    (b"PK\3\4",): "this is a zip archive or an Office file. Unpack it, or save it as plain text",
    (b"7z\xbc\xaf", b"Rar!"): "this is an archive. Unpack it, and give the FASTA file inside",
    (b"%PDF",): "this is a PDF, not FASTA. Give the sequence as plain text",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF"): "this is an image, not FASTA",
    (b"\xd0\xcf\x11\xe0",): "this is an Office file. Save it as plain text",
    (b"{\\rtf",): "this is rich text (RTF). Save it as plain text",
}


@dataclass(frozen=True)
class FastaIndex:
    names: list[str]
    records: NDArray[Any]
    regular: bool
    """Whether `records` locates every base by arithmetic, as pyfaidx needs."""


def describe_character(character: str) -> str:
    """What a character that is no nucleotide says about a sequence."""
    if character == ">":
        return (
            "a header is glued to the end of a sequence line. Add the newline that was missing before `cat`"
        )
    if character in "-.~":
        return f"{character!r} is an alignment gap. Give the unaligned sequence, so that positions are right"
    if character in "Uu":
        return "holds U, so it is RNA. 4mC is a modification of DNA"
    if character.isascii() and (character.isalpha() or character == "*"):
        return f"{character!r} is not a nucleotide. Is this a protein sequence? Give DNA"
    return f"the character {character!a} is not a nucleotide"


def index_fasta(
    blocks: Iterable[bytes], source: str, max_bases: int | None = None, copy: IO[bytes] | None = None
) -> FastaIndex:
    """With `copy`, the bases alone are written there, and the index describes that copy."""
    states = np.zeros(1, STATE)
    state = states[0]
    records, names = np.zeros(0, RECORD), np.zeros(0, np.uint8)
    head = b""
    for block in blocks:
        head = head or block[:_HEAD_BYTES]
        records = _with_room(records, state["records"], len(block))
        names = _with_room(names, state["name_bytes"], len(block))
        bases = np.empty(len(block) if copy else 0, np.uint8)
        problem = read_block(np.frombuffer(block, np.uint8), states, records, names, bases)
        if problem:
            raise InputError(
                _describe(problem, chr(state["bad_byte"]), head), source, int(state["lines"]) + 1
            )
        if state["records"] > MAX_RECORDS:
            raise InputError(f"has more than the limit of {MAX_RECORDS:,} records. Split the file.", source)
        if max_bases is not None and records["length"][: state["records"]].sum() > max_bases:
            raise TooLargeError(f"has more than {max_bases:,} bases", source)
        if copy:
            copy.write(bases[: state["bases"]].data)

    records = records[: state["records"]]
    if not records["length"].any():
        raise InputError(
            "has headers but no sequence" if len(records) else "is empty: it has no sequence", source
        )
    if copy:
        records["offset"] = np.cumsum(records["length"]) - records["length"]
        records["width"] = records["gap"] = 0
    regular = copy is not None or not state["irregular"]
    return FastaIndex(
        _checked_names(names[: state["name_bytes"]].tobytes(), records, source), records, regular
    )


def _with_room(array: NDArray[Any], used: int, more: int) -> NDArray[Any]:
    if used + more <= len(array):
        return array
    grown = np.zeros(2 * (used + more), array.dtype)
    grown[:used] = array[:used]
    return grown


def _describe(problem: Problem, character: str, head: bytes) -> str:
    if problem == Problem.BAD_BYTE:
        return describe_character(character)
    if problem == Problem.DIGIT_AMONG_BASES:
        return "a digit stands among the bases"
    if problem == Problem.LONG_HEADER:
        return f"the header is longer than the limit of {MAX_HEADER_BYTES:,} bytes"
    for starts, description in _OTHER_FORMATS.items():
        if head.lstrip().startswith(starts):
            return description
    if head[_TAR_MARK] == b"ustar":
        return "this is a tar archive. Unpack it, and give the FASTA file inside"
    if b"\0" in head:
        return "this is a binary file, not FASTA"
    first_word = next(iter(head.decode("latin-1").split()), "")
    others = first_word.strip(NUCLEOTIDES + NUCLEOTIDES.lower())
    if len(first_word) >= _SEQUENCE_WORD and first_word.removesuffix("*").isalpha() and others:
        return describe_character(others[0])
    return "no header: a FASTA file starts with a line such as '>chr1'"


def _checked_names(text: bytes, records: NDArray[Any], source: str) -> list[str]:
    index_of: dict[str, int] = {}
    start = 0
    for index, end in enumerate(records["name_end"].tolist()):
        name = text[start:end].decode(errors="surrogateescape")
        start = end
        if not name:
            problem = "the header has no name"
        elif not name.isprintable():
            problem = f"the name {name!a} is not printable UTF-8 text. Rename the record"
        elif index_of.setdefault(name, index) != index:
            first_line = records["line"][index_of[name]]
            problem = f"duplicate name {name!r}, first on line {first_line}. A name ends at the first space"
        else:
            continue
        raise InputError(problem, source, int(records["line"][index]))
    return list(index_of)
