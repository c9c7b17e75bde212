"""A sample sheet, which has a header, or a list with one path a line."""

import os
from collections.abc import Iterator
from pathlib import Path

from scan4mc.batching.sample import Sample
from scan4mc.core.errors import InputError
from scan4mc.core.names import bare_name
from scan4mc.core.tables import Row, read_rows

# Of a column's spellings, the first that the header has is used.
COLUMNS = {
    "genome": ("genome", "genomepath", "genomefile", "fasta", "path", "file"),
    "sample": ("sample", "samplename", "sampleid", "name", "id"),
    "species": ("species", "speciesname"),
    "method": ("method",),
    "model": ("model", "modelpath", "modelfile"),
}

_ROWS_TO_FIND_HEADER = 50

Entry = dict[str, str]


def parse_sheet(text: str, source: str, folder: Path) -> list[Sample]:
    """`folder` is the one that holds the sheet."""
    lines = [f"{line}\n" for line in text.split("\n")]
    headers = [
        row for row in read_rows(lines, source)[:_ROWS_TO_FIND_HEADER] if "genome" in _columns(row)
    ]
    if headers:
        header = max(headers, key=lambda row: len(_columns(row)))
        entries = list(_sheet_entries(read_rows(lines, source), header, source))
    else:
        entries = [{"genome": path} for line in lines if (path := line.strip().strip('"')) and path[0] != "#"]
    if not entries:
        raise InputError("names no genome", source)

    # A list that `find` or `ls` wrote to another folder holds paths from the working folder.
    genomes = [entry["genome"] for entry in entries]
    relative = [genome for genome in genomes if not _located(genome, Path()).is_absolute()]
    if not _any_exists(relative, folder) and _any_exists(relative, Path()):
        folder = Path()
    if not headers and not _any_exists(genomes, folder):
        raise InputError(
            f"read as a list of genomes, it names none that exists; the first is {genomes[0][:80]!r}. "
            "A sample sheet needs a header row with a column named genome.",
            source,
        )
    return [
        Sample(
            _located(entry["genome"], folder),
            entry.get("sample"),
            entry.get("species"),
            entry.get("method"),
            _located(entry["model"], folder) if "model" in entry else None,
        )
        for entry in entries
    ]


def _located(path: str, folder: Path) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 (Path's raises for an unknown user)


def _any_exists(paths: list[str], folder: Path) -> bool:
    return any(os.path.lexists(_located(path, folder)) for path in paths)


def _titles(row: Row) -> list[str]:
    return [bare_name(cell) for cell in row.cells]


def _columns(row: Row) -> dict[str, str]:
    titles = _titles(row)
    found = {column: [title for title in known if title in titles] for column, known in COLUMNS.items()}
    return {column: spellings[0] for column, spellings in found.items() if spellings}


def _sheet_entries(rows: list[Row], header: Row, source: str) -> Iterator[Entry]:
    titles, columns = _titles(header), _columns(header)
    for title in columns.values():
        if titles.count(title) > 1:
            raise InputError(f"two columns are named {title}. Keep one.", source, header.line)
    for row in rows:
        if row.line <= header.line or _columns(row) == columns:
            continue
        # A sample may be called #1, so a comment is a row with no other cell, or a first path with a #.
        if row.cells[0].startswith("#") and (titles[0] == columns["genome"] or not any(row.cells[1:])):
            continue
        if any(row.cells[len(titles) :]):
            raise InputError(
                "this row has more cells than the header. Quote a cell that holds the separator.",
                source,
                row.line,
            )
        cells = dict(zip(titles, row.cells, strict=False))
        entry = {column: cells[title] for column, title in columns.items() if cells.get(title)}
        if "genome" not in entry:
            raise InputError("this row names no genome. Fill it in, or remove the row.", source, row.line)
        yield entry
