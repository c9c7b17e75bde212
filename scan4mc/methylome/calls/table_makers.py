"""Knowing a motif table by its header: who made it, and what its columns mean."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scan4mc.core.errors import InputError
from scan4mc.core.names import bare_name
from scan4mc.core.tables import HEAD_LINES, Header, Row, find_header, find_separator, read_rows
from scan4mc.methylome.calls.type_names import type_in_label

_TITLES = {
    "motif": ("motif", "motifString", "motifs"),
    "position": (
        *("centerPos", "mod_position", "Methylated_position_1", "offset"),
        *("position", "Modified Position", "pos"),
    ),
    "type": (
        *("modification", "modificationType", "Motification Type", "mod_type", "mod_code"),
        *("Methylation_type", "type"),
    ),
    "fraction": (
        *("fraction", "frac_mod", "Methylation_coverage", "fraction detected"),
        *("percent of Motifs Detected", "percent Motifs Detected", "percent detected"),
    ),
    "bin": ("bin", "reference", "contig"),
    "level": ("level",),
    "status": ("status",),
    "confidence": ("confidence",),
    "modified": ("n_mod", "n_mod_bin", "nDetected", "number of Motifs Detected", "called", "high_count"),
    "unmodified": ("n_nomod", "n_nomod_bin", "low_count"),
    "total": ("nGenome", "number of Motifs in Genome", "total"),
    "partner_motif": ("motif_complement",),
    "partner_position": ("mod_position_complement",),
    "partner_modified": ("n_mod_complement",),
    "partner_unmodified": ("n_nomod_complement",),
    "first_share": ("Methylated_position_1_percent",),
    "second_position": ("Methylated_position_2",),
    "second_share": ("Methylated_position_2_percent",),
}
_REQUIRED = ("motif", "position")
_MOTIF_TITLES = {bare_name(title) for title in _TITLES["motif"]}

# The makers' other columns, and row numbers, which hold neither a type nor a fraction.
_HARMLESS_TITLE = re.compile(
    "id|no|index|row|length|start|end|mean.*|objectivescore|grouptag|partner.*|motiftype|motifraw|midcount"
)
_TITLE_OF_A_TYPE = re.compile("type|mod|meth|kind|class|code|mark|base|chem")
_TITLE_OF_A_FRACTION = re.compile("frac|percent|pct|ratio|share|prop|freq|detected|methylated|modified")
_NUMBER = re.compile(r"[0-9]*[.,]?[0-9]+([eE]-?[0-9]+)?\s*%?")


class Maker(NamedTuple):
    name: str
    origins: tuple[int, ...]
    """What its positions may count from. If it has used both, the motifs' letters decide."""
    usual_origin: int | None = None
    """The one to take if the letters fit both."""
    has_loose_rows: bool = False
    """Whether a row may have no type, or a position that is not a modified base of its motif."""


PACBIO = Maker("PacBio", (0, 1), has_loose_rows=True)
SMRT_REPORT = Maker("SMRT Analysis", (0, 1), usual_origin=1, has_loose_rows=True)
NANOMOTIF = Maker("nanomotif", (0,))
MODKIT = Maker("modkit", (0,))
MICROBEMOD = Maker("MicrobeMod", (1,))
PLAIN = Maker("plain", (1,))
UNKNOWN_MAKER = Maker("plain", (0, 1))


def table_rows(lines: Sequence[str], source: object) -> list[Row]:
    """The rows of a motif table, with titles that tell its columns apart."""
    if not any(find_separator(lines) in line for line in lines[:HEAD_LINES] if not line.startswith("#")):
        lines = ["\t".join(line.split()) for line in lines]
    return [_with_clear_titles(row) for row in read_rows(lines, source)]


def _with_clear_titles(row: Row) -> Row:
    # One of PacBio's own tables has spaces between its first two titles, and tabs elsewhere.
    cells = [part for cell in row.cells for part in re.split(" {2,}", cell)]
    if _MOTIF_TITLES.isdisjoint(map(bare_name, cells)):
        return row
    # Only the sign tells "% of Motifs Detected" from "# of Motifs Detected".
    titles = [re.sub(r"^#\s*(of )?", "number of ", cell, flags=re.IGNORECASE) for cell in cells[1:]]
    return Row(row.line, [title.replace("%", "percent ") for title in (cells[0], *titles)])


def find_motif_header(rows: Sequence[Row], source: object) -> Header | None:
    return find_header(rows, _TITLES, _REQUIRED, source)


def maker_of(header: Header) -> Maker:
    titles = {column: bare_name(header.titles[place]) for column, place in header.columns.items()}
    match titles["position"]:
        case "centerpos":
            return PACBIO
        case "modifiedposition":
            return SMRT_REPORT
        case "methylatedposition1":
            return MICROBEMOD
        case "modposition":
            return NANOMOTIF if titles.get("type") == "modtype" else UNKNOWN_MAKER
        case "offset":
            return MODKIT if titles.get("type") == "modcode" else UNKNOWN_MAKER
    return PLAIN


def refuse_unclear_columns(header: Header, body: Sequence[Row], source: object) -> None:
    """A missing type or fraction has a default, which is wrong if the table gives it under another title."""
    columns = header.columns.keys()
    has_counts = "modified" in columns and not columns.isdisjoint(("unmodified", "total"))
    has_fraction = has_counts or not columns.isdisjoint(("fraction", "confidence"))
    others = header.other_titles()
    if not has_fraction and "modified" in columns:
        others[header.columns["modified"]] = header.titles[header.columns["modified"]]
    for place, title in others.items():
        name = bare_name(title)
        cells = [row.cells[place] for row in body if place < len(row.cells) and row.cells[place]]
        if not cells or _HARMLESS_TITLE.fullmatch(name):
            continue
        are_numbers = 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)
        may_be_type = any(map(type_in_label, cells)) or (_TITLE_OF_A_TYPE.search(name) and not are_numbers)
        if "type" not in columns and may_be_type:
            meaning, known_title = "the type of modification", "modification"
        elif not has_fraction and (are_numbers or _TITLE_OF_A_FRACTION.search(name)):
            meaning, known_title = "the share of sites that are modified", "fraction"
        else:
            continue
        raise InputError(
            f"the column {title[:60]!r} is not understood, and may hold {meaning}. "
            f"If it does, name it `{known_title}`. If not, remove it.",
            source,
            header.line,
        )
