"""Reading DNA that has no header, which may be one sequence or a list of them.

Joining a list would make windows across the joins, and so calls that are in none of the sequences. Lines
are therefore joined only if their layout shows that they are one sequence:

    1 ACGTACGTAC GTACG...       The numbers are positions, so this is one sequence.
    61 TTGACCATGA CCATT...

    1. ACGTACGTACGTACG...       The numbers count lines, so each line is a sequence.
    2. TTGACCATGACCATT...

Without numbers or names, lines of a usual width such as 60 are one sequence, and lines about as short as
a window are a list. Any other layout is refused.
"""

import io
import re
from itertools import pairwise
from typing import NamedTuple

from scan4mc.core.alphabet import WINDOW
from scan4mc.core.errors import InputError
from scan4mc.genome.fasta_index import describe_character
from scan4mc.genome.fasta_kernel import NUCLEOTIDES
from scan4mc.genome.window_tables import WindowTable

# A window with a few bases too many is still meant as a window.
LONGEST_WINDOW = WINDOW + 4

_LETTERS = NUCLEOTIDES + NUCLEOTIDES.lower()
_WORD = re.compile(r'^\s*\d+[.):]?(?=[A-Za-z]{20})|[^\s,;"]+')
_NUMBER = re.compile(r"\d{1,18}[.):]?")
_WINDOW_CELL = re.compile(
    rf'[\t,;][ "]*[ACGTN]{{{WINDOW}}}\b|\b[ACGTN]{{{WINDOW}}}[ "]*[\t,;]', re.IGNORECASE
)
_MARK_OF_A_NAME = re.compile(r"[\d_]")
_USUAL_WIDTHS = (50, 60, 70, 75, 80, 90, 100, 120)
_SHORTEST_LONG_WORD = 8
_ADD_HEADERS = "Put a header line, such as >name, above each sequence."


class Record(NamedTuple):
    name: str
    letters: str


class _Line(NamedTuple):
    label: str
    letters: str


def is_mostly_bases(text: str, share: float = 0.55) -> bool:
    """Protein and prose have about a third of these letters, and DNA with some names has far more."""
    letters = re.sub(r"[^A-Za-z]", "", text[:10_000]).upper()
    return sum(map(letters.count, "ACGTUN")) > share * len(letters)


def read_bare_text(text: str, source: str, name: str) -> tuple[list[Record], str]:
    """The records, and a note on how several lines were understood. A single sequence is called `name`."""
    numbered = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(numbered) > 1 and _is_heading(numbered[0][1]):
        del numbered[0]
    lines = [_split(line, source, number) for number, line in numbered]
    if len(lines) == 1:
        ((label, letters),) = lines
        return [Record(name if _NUMBER.fullmatch(label) or not label else label, letters)], ""
    if _are_numbered_by_position(lines) or _are_wrapped(lines):
        note = f"The {len(lines):,} lines had no header, and were read as one sequence."
        return [Record(name, "".join(line.letters for line in lines))], note
    are_short = 2 * sum(len(line.letters) <= LONGEST_WINDOW for line in lines) > len(lines)
    if not are_short and not all(line.label for line in lines):
        raise InputError(f"these lines may be one sequence or several. {_ADD_HEADERS}", source)
    records = [Record(line.label or str(number), line.letters) for number, line in enumerate(lines, 1)]
    return (
        records,
        "Each line was read as a sequence of its own. To join them, put one header line above them.",
    )


def is_window_table(text: str) -> bool:
    """Whether a cell near the start holds a window, as in a CSV file or in rows copied from a spreadsheet."""
    return bool(_WINDOW_CELL.search(text[:10_000])) and not text.lstrip().startswith(("@", "<"))


def read_window_table(text: str, source: str) -> list[Record]:
    entries = WindowTable(io.StringIO(text), source, None).entries()
    for entry in entries:
        _check_letters(entry.window, source, entry.line)
    return [Record(" ".join(entry.id.split()), entry.window) for entry in entries]


def _check_letters(letters: str, source: str, line: int) -> None:
    if others := letters.strip(_LETTERS):
        raise InputError(describe_character(others[0]), source, line)


def _is_sequence(word: str) -> bool:
    """A long word may have a few wrong letters, which are then refused rather than taken for a name."""
    if not word.strip("ACGTNacgtn"):
        return True
    return (
        len(word) >= _SHORTEST_LONG_WORD and not _MARK_OF_A_NAME.search(word) and is_mostly_bases(word, 0.7)
    )


def _is_heading(line: str) -> bool:
    """Whether a first line is a title, or the header of a table."""
    has_bases = any(_is_sequence(word) or len(word) > WINDOW // 2 for word in _WORD.findall(line))
    return not has_bases and bool(line.strip(_LETTERS))


def _split(line: str, source: str, number: int) -> _Line:
    if not line.strip(_LETTERS):
        return _Line("", line)
    words = [word.strip() for word in _WORD.findall(line)]
    sequences = [word for word in words if _is_sequence(word)]
    long_sequences = [word for word in sequences if len(word) > WINDOW // 2]
    if len(long_sequences) > 1:
        raise InputError("holds several sequences. Put each on a line of its own.", source, number)
    if long_sequences and len(long_sequences[0]) == WINDOW:
        # A label such as N or CAT beside a whole window is not more bases.
        sequences = long_sequences
    elif len(sequences) != 1:
        sequences = [word for word in words if not _NUMBER.fullmatch(word)]
    letters = "".join(sequences)
    _check_letters(letters, source, number)
    used = set(sequences)
    label = next((word for word in words if word not in used), "")
    return _Line(label.rstrip(".):"), letters)


def _are_numbered_by_position(lines: list[_Line]) -> bool:
    """GenBank numbers each line's first base, and EMBL its last."""
    if not all(_NUMBER.fullmatch(line.label) for line in lines):
        return False
    steps = [int(second.label) - int(first.label) for first, second in pairwise(lines)]
    lengths = [len(line.letters) for line in lines]
    return steps in (lengths[:-1], lengths[1:])


def _are_wrapped(lines: list[_Line]) -> bool:
    *full, last = (len(line.letters) for line in lines)
    if any(line.label for line in lines) or len(set(full)) > 1 or last > full[0]:
        return False
    return full[0] in _USUAL_WIDTHS or (full[0] > LONGEST_WINDOW and len(full) > 1 and last < full[0])
