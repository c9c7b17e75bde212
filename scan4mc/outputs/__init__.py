"""The output formats, by suffix. A format's writer is imported when a scan needs it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.files import STDIO, StrPath, write_errors


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    writer: str
    default_rows: Literal["all", "calls"]
    needs_context: bool = False
    takes_bins: bool = False
    index_suffixes: tuple[str, ...] = ()
    """The writer puts one of these indexes beside the file."""

    def rows(self, bin_size: int | None) -> Literal["all", "calls"]:
        """What is written, or counted in bins, unless an option selects other sites."""
        return "calls" if self.takes_bins and bin_size is not None else self.default_rows


FORMATS = {
    "parquet": Format((".parquet",), "scan4mc.outputs.parquet:ParquetWriter", "all"),
    "bed": Format((".bed",), "scan4mc.outputs.bed:BedWriter", "calls"),
    "indexed bed": Format(
        (".bed.gz",), "scan4mc.outputs.indexed_bed:IndexedBedWriter", "calls", index_suffixes=(".tbi", ".csi")
    ),
    "tsv": Format((".tsv", ".tsv.gz"), "scan4mc.outputs.tsv:TsvWriter", "calls", needs_context=True),
    "bigwig": Format((".bw", ".bigwig"), "scan4mc.outputs.bigwig:BigWigWriter", "all", takes_bins=True),
    "bedgraph": Format((".bedgraph",), "scan4mc.outputs.bedgraph:BedGraphWriter", "all", takes_bins=True),
    "bigbed": Format((".bb", ".bigbed"), "scan4mc.outputs.bigbed:BigBedWriter", "calls"),
    "gff3": Format((".gff3", ".gff"), "scan4mc.outputs.gff3:Gff3Writer", "calls", needs_context=True),
}
SUFFIXES = tuple(suffix for output in FORMATS.values() for suffix in output.suffixes)


def format_of(path: StrPath) -> Format:
    if path == STDIO:
        return FORMATS["bed"]
    for candidate in FORMATS.values():
        if os.fspath(path).lower().endswith(candidate.suffixes):
            return candidate
    raise OutputError(f"cannot tell the format of {path} from its suffix. Use one of {', '.join(SUFFIXES)}.")


def check_outputs(paths: Iterable[StrPath], bin_size: int | None) -> None:
    """Refuse an unknown suffix, and bins that no output would show."""
    formats = [format_of(path) for path in paths]
    if bin_size is not None and not any(output.takes_bins for output in formats):
        raise InputError("--bin needs a bigWig (.bw) or bedGraph (.bedgraph) output. Add one, or drop --bin.")


def index_paths(path: StrPath) -> list[Path]:
    """Every name that this output's index can have."""
    return [Path(f"{Path(path).resolve()}{suffix}") for suffix in format_of(path).index_suffixes]


def remove_indexes(path: StrPath) -> None:
    """Call this just before an output is replaced: tabix takes an old .csi in preference to a new .tbi."""
    for index in index_paths(path):
        with write_errors(index):
            index.unlink(missing_ok=True)
