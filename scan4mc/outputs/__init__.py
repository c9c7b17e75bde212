"""The output formats, and how a name picks one. A format's writer is imported when a scan needs it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.files import StrPath, is_stream, output_name, refuse_interleaving
from scan4mc.core.publishing import INDEX_SUFFIXES

_COMPRESSION_SUFFIXES = (".gz", ".bgz", ".bz2", ".xz", ".zst", ".zip")


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    opener: str
    """The function of a file and a ScanHeader that returns its Stages, as "module:name" in this package."""
    default_rows: Literal["all", "calls"]
    is_text: bool = False
    needs_context: bool = False
    takes_bins: bool = False
    streamable: bool = True
    """Whether the file is written from start to end, with no going back."""
    has_index: bool = False

    @property
    def name(self) -> str:
        return self.suffixes[0].removeprefix(".")

    def rows(self, bin_size: int | None) -> Literal["all", "calls"]:
        """What is written, or counted in bins, unless an option selects other sites."""
        return "calls" if self.takes_bins and bin_size is not None else self.default_rows


FORMATS = {
    known.name: known
    for known in (
        Format((".parquet",), "parquet.writer:open_parquet", "all"),
        Format((".bed",), "bed:open_bed", "calls", is_text=True),
        Format((".bed.gz",), "tabix:open_indexed_bed", "calls", has_index=True),
        Format((".tsv",), "tsv:open_tsv", "calls", is_text=True, needs_context=True),
        Format((".tsv.gz",), "tsv:open_compressed_tsv", "calls", needs_context=True),
        Format((".bw", ".bigwig"), "big.bigwig:open_bigwig", "all", takes_bins=True, streamable=False),
        Format((".bedgraph",), "bedgraph:open_bedgraph", "all", is_text=True, takes_bins=True),
        Format((".bb", ".bigbed"), "big.bigbed:open_bigbed", "calls", streamable=False),
        Format((".gff3", ".gff"), "gff3:open_gff3", "calls", is_text=True, needs_context=True),
    )
}
SUFFIXES = tuple(suffix for known in FORMATS.values() for suffix in known.suffixes)
FORMAT_NAMES = tuple(suffix.removeprefix(".") for suffix in SUFFIXES)


@dataclass(frozen=True)
class Output:
    """A file or a stream, and the format that goes into it."""

    path: StrPath
    format: Format

    @property
    def name(self) -> str:
        return output_name(self.path)

    @property
    def index_paths(self) -> list[Path]:
        """Every name that its index can have."""
        if is_stream(self.path) or not self.format.has_index:
            return []
        return [Path(f"{os.fspath(self.path)}{suffix}") for suffix in INDEX_SUFFIXES]


def resolve_outputs(
    paths: Iterable[StrPath], format_name: str | None = None, bin_size: int | None = None
) -> list[Output]:
    """Give each path its format, and refuse what could not be written as asked.

    A known suffix decides. `format_name` is for the other names, of which a stream is otherwise BED.
    """
    paths = list(paths)
    chosen = None if format_name is None else format_named(format_name)
    by_suffix = [_format_by_suffix(path) for path in paths]
    outputs = [
        Output(path, known or _format_without_suffix(path, chosen))
        for path, known in zip(paths, by_suffix, strict=True)
    ]
    for output in outputs:
        if chosen is not None and None not in by_suffix and output.format != chosen:
            raise OutputError(
                f"--format {format_name} contradicts the suffix of {output.name}. Make them agree."
            )
        if not output.format.streamable and is_stream(output.path):
            raise OutputError(
                f"cannot write {output.format.name} to {output.name}: this format cannot be streamed, "
                "since its start is written last. Name a file with -o."
            )
    refuse_interleaving(paths)
    if bin_size is not None and not any(output.format.takes_bins for output in outputs):
        raise InputError("--bin needs a bigWig (.bw) or bedGraph (.bedgraph) output. Add one, or drop --bin.")
    return outputs


def format_named(name: str) -> Format:
    """The format that `--format` means by a suffix, with or without its dot."""
    for known in FORMATS.values():
        if isinstance(name, str) and f".{name.lower().removeprefix('.')}" in known.suffixes:
            return known
    raise InputError(f"unknown format {name!r}. Choose from {', '.join(FORMAT_NAMES)}.")


def _format_by_suffix(path: StrPath) -> Format | None:
    name = os.fspath(path).lower()
    return next((known for known in FORMATS.values() if name.endswith(known.suffixes)), None)


def _format_without_suffix(path: StrPath, chosen: Format | None) -> Format:
    if chosen is None:
        if is_stream(path):
            return FORMATS["bed"]
        raise OutputError(
            f"cannot tell the format of {path} from its suffix. Use one of {', '.join(SUFFIXES)}, "
            "or give --format."
        )
    suffix = Path(path).suffix.lower()
    is_gzip = suffix in (".gz", ".bgz") and chosen.name.endswith(".gz")
    if suffix in _COMPRESSION_SUFFIXES and not is_gzip:
        raise OutputError(f"--format {chosen.name} contradicts the suffix of {path}. Make them agree.")
    return chosen
