"""Making a file that the scan can read out of text as people paste or save it.

A message about the file must name the right line. So text with headers keeps its lines where they were,
and text without is checked in full before it is rewritten.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from scan4mc.core.alphabet import WINDOW
from scan4mc.core.errors import InputError
from scan4mc.core.files import open_binary
from scan4mc.genome.fasta_index import describe_character
from scan4mc.genome.fasta_kernel import NUCLEOTIDES
from scan4mc.genome.genbank_records import is_genbank
from scan4mc.web.bare_text import (
    LONGEST_WINDOW,
    Record,
    is_mostly_bases,
    is_window_table,
    read_bare_text,
    read_window_table,
)

# A larger file is not typed by hand, and goes to the scan as it is.
MAX_TIDIED_BYTES = 20_000_000

# Word processors and web pages put these between the bases.
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b-\u200d\u2060\ufeff]")
_ORIGIN = re.compile(r"^[ \t]*ORIGIN\b.*", re.MULTILINE)
_RECORD_END = re.compile(r"^[ \t]*//[ \t]*$", re.MULTILINE)
_HEADER = re.compile(r"^[ \t]*>[ \t]*(.*)", re.MULTILINE)
_NOT_BASES = re.compile(r"^;.*|[\s\d]+", re.MULTILINE)
_STARTS_AS_A_LINE_OF_BASES = re.compile(r'\s*(?!ID   )["\w]')
# A protein may be in numbered blocks too.
_LETTERS_OF_ONE_CASE = re.compile(r"[A-Z*\d\s]+|[a-z*\d\s]+")
_NO_NUCLEOTIDE = re.compile(rf"[^{NUCLEOTIDES}\d\s]", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """How an upload was understood."""

    windows: list[Record] = field(default_factory=list)
    """If most of its records are about as short as a window, those records."""
    has_only_windows: bool = False
    note: str = ""


def tidy_upload(path: Path) -> Reading:
    """Rewrite the file, if that makes it readable. What is wrong with any other is for the scan to say."""
    original = _short_text(path)
    if original is None:
        return Reading()
    text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", original))
    name, reading = path.name.partition(".")[0], Reading()
    if is_genbank(text.lstrip()[:10_000].encode()):
        text = text.lstrip(" \t")
    else:
        text = _without_genbank_marks(text, name)
        if text.lstrip().startswith(">"):
            reading = _find_windows(_fasta_records(text))
            if reading.has_only_windows:
                text = _with_unique_names(text)
        elif is_window_table(text):
            records = read_window_table(text, path.name)
            reading, text = _find_windows(records), _as_fasta(records)
        elif _STARTS_AS_A_LINE_OF_BASES.match(text) and is_mostly_bases(text):
            records, note = read_bare_text(text, path.name, name)
            reading, text = _find_windows(records, note), _as_fasta(records)
        elif _LETTERS_OF_ONE_CASE.fullmatch(text) and (other := _NO_NUCLEOTIDE.search(text)):
            raise InputError(describe_character(other[0]), path.name, text.count("\n", 0, other.start()) + 1)
    if text != original:
        path.write_text(text, encoding="utf-8")
    return reading


def _short_text(path: Path) -> str | None:
    with open_binary(path) as stream:
        data = stream.read(MAX_TIDIED_BYTES + 1)
    if len(data) > MAX_TIDIED_BYTES or b"\0" in data:
        return None
    try:
        return data.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        return None


def _without_genbank_marks(text: str, name: str) -> str:
    """Keep the bases between each ORIGIN and its //. If there is no header, ORIGIN becomes one."""
    if "ORIGIN" not in text and "//" not in text:
        return text
    if text.lstrip().startswith(">") or not _ORIGIN.search(text):
        return _RECORD_END.sub("", _ORIGIN.sub("", text))
    before, *blocks = _ORIGIN.split(text)
    parts = ["\n" * before.count("\n")]
    for number, block in enumerate(blocks, 1):
        bases, *after = _RECORD_END.split(block, maxsplit=1)
        header = f">{name}_{number}" if len(blocks) > 1 else f">{name}"
        parts += [header, bases, "\n" * "".join(after).count("\n")]
    return "".join(parts)


def _fasta_records(text: str) -> list[Record]:
    """A window is named by its whole header, since "site 1" and "site 2" have the same first word."""
    _, *parts = _HEADER.split(text)
    return [
        Record(header.strip(), _NOT_BASES.sub("", body))
        for header, body in zip(parts[::2], parts[1::2], strict=True)
    ]


def _find_windows(records: list[Record], note: str = "") -> Reading:
    short = [record for record in records if len(record.letters) <= LONGEST_WINDOW]
    if 2 * len(short) > len(records) and any(WINDOW // 2 <= len(each.letters) <= WINDOW for each in short):
        return Reading(short, len(short) == len(records), note)
    return Reading(note=note)


def _as_fasta(records: list[Record]) -> str:
    return _with_unique_names("".join(f">{record.name}\n{record.letters}\n" for record in records))


def _with_unique_names(text: str) -> str:
    """A list of windows may repeat a name or leave one out, which a genome may not."""
    seen: Counter[str] = Counter()

    def unique(header: re.Match[str]) -> str:
        name = next(iter(header[1].split()), "window")
        name = name if name.isprintable() else "window"
        seen[name] += 1
        return f">{name}" if seen[name] == 1 else f">{name}#{seen[name]}"

    return _HEADER.sub(unique, text)
