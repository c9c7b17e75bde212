"""A sample sheet, which has a header, or a list with one path a line."""

import difflib
import os
from pathlib import Path

from scan4mc.batching.sample import Sample
from scan4mc.core.errors import InputError
from scan4mc.core.names import bare_name
from scan4mc.core.tables import Header, Row, find_header, read_rows

COLUMNS = {
    "genome": ("genome", "genome path", "genome file", "fasta", "path", "file"),
    "sample": ("sample", "sample name", "sample id", "name", "id"),
    "species": ("species", "species name"),
    "method": ("method",),
    "model": ("model", "model path", "model file"),
    "circular": ("circular", "is circular", "topology"),
    "bins": ("bins", "bins path", "bins file"),
    "calls": ("calls", "calls path", "calls file"),
}

# A title that has one of these parts may be meant for a column, or may only describe the sample.
_HINTS_OF_COLUMN = {
    "species": ("species", "organism", "taxon", "scientificname", "latinname"),
    "circular": ("circular", "linear"),
    "calls": ("pileup", "bedmethyl", "modifications", "basemods"),
    "model": ("modelname",),
    "method": ("methodname",),
    "bins": ("binstable",),
}
_BATCH_OPTIONS = (
    *("motif", "motifs", "modification", "per-record", "enzyme-model", "format", "region", "regions"),
    *("strand", "max-pvalue", "min-score", "all", "prefilter", "bin"),
)
_OPTION_OF_TITLE = {
    **{bare_name(option): option for option in _BATCH_OPTIONS},
    "pvalue": "max-pvalue",
    "cutoff": "min-score",
    "threshold": "min-score",
    "bed": "regions",
    "allsites": "all",
    "binsize": "bin",
}
_NOTE = "note"
_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "circular"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "linear"), False),
}

Entry = dict[str, str]


def parse_sheet(text: str, source: str, folder: Path) -> list[Sample]:
    """`folder` is the one that holds the sheet."""
    lines = [f"{line}\n" for line in text.split("\n")]
    rows = read_rows(lines, source)
    if header := find_header(rows, COLUMNS, ["genome"], source):
        body = list(header.body(rows, source))
        _refuse_ignored_settings(header, body, source)
        entries = [_entry(header, row, source) for row in body]
    else:
        entries = [{"genome": path} for line in lines if (path := line.strip().strip('"')) and path[0] != "#"]
    if not entries:
        raise InputError("names no genome", source)

    # A list that `find` or `ls` wrote to another folder holds paths from the working folder.
    genomes = [entry["genome"] for entry in entries]
    relative = [genome for genome in genomes if not _located(genome, Path()).is_absolute()]
    if not _any_exists(relative, folder) and _any_exists(relative, Path()):
        folder = Path()
    if header is None and not _any_exists(genomes, folder):
        raise InputError(
            f"read as a list of genomes, it names none that exists; the first is {genomes[0][:80]!r}. "
            "A sample sheet needs a header row with a column named genome.",
            source,
        )
    return [_sample(entry, folder) for entry in entries]


def _refuse_ignored_settings(header: Header, body: list[Row], source: str) -> None:
    """Other columns are the user's notes, unless they look as if they should change the result."""
    for place, title in header.other_titles().items():
        name = bare_name(title)
        if name.startswith(_NOTE) or not any(any(row.cells[place : place + 1]) for row in body):
            continue
        if name in _OPTION_OF_TITLE:
            remedy = f"Give --{_OPTION_OF_TITLE[name]} for the whole batch"
        elif column := _column_resembling(name, header):
            remedy = f"If it is meant as the sheet's `{column}`, name it so"
        else:
            continue
        raise InputError(
            f"the column {title[:60]!r} would be ignored. {remedy}. If it only describes the samples, "
            f"start its title with `{_NOTE}`.",
            source,
            header.line,
        )


def _column_resembling(name: str, header: Header) -> str | None:
    absent = [column for column in _HINTS_OF_COLUMN if column not in header.columns]
    hinted = [column for column in absent if any(hint in name for hint in _HINTS_OF_COLUMN[column])]
    return next(iter(hinted or difflib.get_close_matches(name, absent, cutoff=0.8)), None)


def _entry(header: Header, row: Row, source: str) -> Entry:
    entry = {column: cell for column in header.columns if (cell := header.cell(row, column))}
    if "genome" not in entry:
        raise InputError("this row names no genome. Fill it in, or remove the row.", source, row.line)
    if entry.get("circular", "no").lower() not in _FLAGS:
        raise InputError(f"`circular` is yes or no, not {entry['circular'][:40]!r}", source, row.line)
    return entry


def _sample(entry: Entry, folder: Path) -> Sample:
    paths = {name: _located(entry[name], folder) for name in ("model", "bins", "calls") if name in entry}
    return Sample(
        genome=_located(entry["genome"], folder),
        name=entry.get("sample"),
        species=entry.get("species"),
        method=entry.get("method"),
        circular=_FLAGS.get(entry.get("circular", "").lower()),
        **paths,
    )


def _located(path: str, folder: Path) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 (Path's raises for an unknown user)


def _any_exists(paths: list[str], folder: Path) -> bool:
    return any(os.path.lexists(_located(path, folder)) for path in paths)
