"""The output formats, by suffix. A format's writer is imported when a scan needs it."""

import os
from dataclasses import dataclass
from typing import Literal

from scan4mc.core.errors import OutputError
from scan4mc.core.files import STDIO, StrPath


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    writer: str
    default_rows: Literal["all", "calls"]
    needs_context: bool = False


FORMATS = {
    "parquet": Format((".parquet",), "scan4mc.outputs.parquet:ParquetWriter", "all"),
    "bed": Format((".bed",), "scan4mc.outputs.bed:BedWriter", "calls"),
    "tsv": Format((".tsv", ".tsv.gz"), "scan4mc.outputs.tsv:TsvWriter", "calls", needs_context=True),
}


def format_of(path: StrPath) -> Format:
    if path == STDIO:
        return FORMATS["bed"]
    for candidate in FORMATS.values():
        if os.fspath(path).lower().endswith(candidate.suffixes):
            return candidate
    known = ", ".join(suffix for candidate in FORMATS.values() for suffix in candidate.suffixes)
    raise OutputError(f"cannot tell the format of {path} from its suffix. Use one of {known}.")
