"""The records of a GenBank file, as Biopython's scanner splits them.

The scanner is used without `SeqIO`, which refuses the LOCUS lines of Prokka and SnapGene, overlooks
`circular` on those of ApE, and accepts a record that is cut short.
"""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, BinaryIO, NamedTuple

from scan4mc.core.errors import InputError

_GENBANK_START = re.compile(rb"(?:\xef\xbb\xbf|[^>]*?[\r\n])?LOCUS[ \t]")
# Prokka leaves no space between a long name and the length, so `digits` may start with the name's end.
_LOCUS = re.compile(r"LOCUS\s+(?P<name>.*?)(?P<digits>\d{1,60})\s+(?P<unit>bp|aa|rc)\b(?P<rest>.*)", re.I)
_NO_VERSION = re.compile(r"[.\d]*|<?unknown.*", re.I)


class GenBankFeature(NamedTuple):
    kind: str
    location: str
    qualifiers: list[tuple[str, str | None]]


@dataclass(frozen=True)
class GenBankRecord:
    name: str
    length: int
    """The length on the LOCUS line. A record that has no sequence still states one."""
    circular: bool
    sequence: str
    features: list[GenBankFeature]


def is_genbank(head: bytes) -> bool:
    """Whether a file that starts so is GenBank. NCBI's release files have a title before the first record."""
    return bool(_GENBANK_START.match(head))


def read_genbank(stream: BinaryIO, source: str, features: bool = False) -> Iterator[GenBankRecord]:
    """Each record is named by its VERSION or, if it has none, by its LOCUS line."""
    from Bio import BiopythonParserWarning
    from Bio.GenBank.Scanner import GenBankScanner

    scanner = GenBankScanner()
    scanner.set_handle(SimpleNamespace(readline=partial(next, _tidy_lines(stream), "")))
    number_of_name: dict[str, int] = {}
    while scanner.find_start():
        number = len(number_of_name) + 1
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", BiopythonParserWarning)
                record = _read_record(scanner, features)
        except InputError:
            raise
        except (ValueError, AssertionError, IndexError) as error:
            cause = "the file is cut short. Fetch it again" if "Premature end" in str(error) else error
            raise InputError(f"{cause!s:.300}", f"{source}, GenBank record {number}") from error
        if number_of_name.setdefault(record.name, number) != number:
            first = number_of_name[record.name]
            raise InputError(f"duplicate name {record.name!r}, in records {first} and {number}", source)
        yield record


def _tidy_lines(stream: BinaryIO) -> Iterator[str]:
    """The file's lines, with the start and end of each record as the scanner needs them."""
    in_record = has_origin = False
    for line in io.TextIOWrapper(stream, encoding="utf-8", errors="replace"):
        if line.startswith("//"):
            if in_record and not has_origin:
                yield "ORIGIN\n"
            yield "//\n"
            # `cat` glues the next record on if a file lacks its last newline.
            in_record, line = False, line[2:]
        has_origin = has_origin or line.startswith("ORIGIN")
        if line.startswith(("LOCUS", "\ufeffLOCUS")):
            if in_record:
                raise ValueError("it is cut short: the next record starts inside it")
            in_record, has_origin = True, False
            line = f"{'LOCUS':12}{line.partition('LOCUS')[2].lstrip(' ')}"
        yield line or "\n"


def _read_record(scanner: Any, with_features: bool) -> GenBankRecord:
    locus = _LOCUS.match(scanner.line)
    if locus is None:
        raise ValueError(f"the LOCUS line gives no length, such as '9609 bp': {scanner.line.strip()[:80]!r}")
    if locus["unit"].lower() == "aa":
        raise ValueError("this is a protein record. Give DNA")
    header = scanner.parse_header()
    features = [GenBankFeature(*feature) for feature in scanner.parse_features(skip=not with_features)]
    sequence = scanner.parse_footer()[1]

    locus_name, length = _name_and_length(locus, sequence)
    versions = [line.split()[1] for line in header if line.startswith("VERSION") and line.split()[1:]]
    name = versions[0] if versions and not _NO_VERSION.fullmatch(versions[0]) else locus_name
    if not name or not name.isprintable() or "\ufffd" in name:
        raise ValueError(f"its name {name!a} is not printable UTF-8 text. Rename the record")
    return GenBankRecord(name, length, "circular" in locus["rest"].lower().split(), sequence, features)


def _name_and_length(locus: re.Match[str], sequence: str) -> tuple[str, int]:
    name, digits = locus["name"], locus["digits"]
    if locus["unit"].lower() == "rc":
        # The master record of a draft assembly counts its contigs, and has no bases of its own.
        digits = "0"
    elif sequence and digits != str(len(sequence)):
        if name.endswith(" ") or not digits.endswith(str(len(sequence))):
            raise ValueError(
                f"it has {len(sequence):,} bases, and its LOCUS line says {digits} bp. "
                "The file is cut short, or was edited"
            )
        name += digits.removesuffix(str(len(sequence)))
    return "_".join(name.split()), len(sequence) or int(digits[-18:])
