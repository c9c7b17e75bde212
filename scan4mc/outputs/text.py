"""What the tab-separated formats share."""

import sys
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from scan4mc.core.files import STDIO
from scan4mc.outputs.base import ScanHeader, Sites, Writer


def join_columns(columns: Sequence[Any], separator: str = "\t") -> pa.Array:
    """One text a row, from Arrow arrays, NumPy arrays and constant strings."""
    texts = [column if isinstance(column, str) else pc.cast(column, pa.string()) for column in columns]
    return pc.binary_join_element_wise(*texts, separator)


def as_lines(columns: Sequence[Any]) -> pa.Buffer:
    """Unlike Arrow's CSV writer, this leaves a name with a quotation mark as it is."""
    *leading, last = columns
    lines = join_columns([*leading, join_columns([last, "\n"], "")])
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


class TextWriter(Writer):
    def __init__(self, path: Path, header: ScanHeader) -> None:
        super().__init__(path, header)
        self._stream = self.open()
        self._stream.write(self.preamble().encode())

    def open(self) -> IO[bytes]:
        if str(self.path) == STDIO:
            return open(sys.stdout.fileno(), "wb", closefd=False)
        return xopen(self.path, "wb", threads=0, format="gz" if self.path.suffix.lower() == ".gz" else None)

    def preamble(self) -> str:
        return ""

    @abstractmethod
    def columns(self, sites: Sites) -> Sequence[Any]: ...

    def write(self, sites: Sites) -> None:
        self._stream.write(memoryview(as_lines(self.columns(sites))))

    def finish(self, summary: dict[str, Any]) -> None:
        self.close()

    def close(self) -> None:
        self._stream.close()
