"""bedGraph, without a track line."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from scan4mc.outputs.base import ScanHeader, Sites, Writer
from scan4mc.outputs.intervals import Intervals, signal_of
from scan4mc.outputs.text import as_lines


class BedGraphWriter(Writer):
    def __init__(self, path: Path, header: ScanHeader) -> None:
        super().__init__(path, header)
        self._signal = signal_of(header)
        self._names = pa.array(header.names, pa.string())
        self._stream = path.open("wb")

    def write(self, sites: Sites) -> None:
        self._write_intervals(self._signal.add(sites))

    def finish(self, summary: dict[str, Any]) -> None:
        self._write_intervals(self._signal.remainder())
        self.close()

    def close(self) -> None:
        self._stream.close()

    def _write_intervals(self, batches: Iterable[Intervals]) -> None:
        for record, *columns in batches:
            self._stream.write(memoryview(as_lines([self._names.take(record), *columns])))
