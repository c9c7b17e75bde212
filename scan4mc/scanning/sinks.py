"""Feeding one output, in batches of the size that its writer wants."""

import pkgutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from scan4mc.core.files import STDIO, StrPath, write_errors
from scan4mc.outputs import format_of
from scan4mc.outputs.base import ScanHeader, Sites, Writer
from scan4mc.scanning.pipeline import Selection


class Sink:
    def __init__(self, path: StrPath, draft: Path, header: ScanHeader, selection: Selection) -> None:
        self.name = "stdout" if path == STDIO else str(path)
        self.selection = selection
        self.rows = 0
        self._pool: list[Sites] = []
        self._written = 0
        with write_errors(self.name):
            self._writer: Writer = pkgutil.resolve_name(format_of(path).writer)(draft, header)

    def add(self, sites: Sites) -> None:
        if len(sites):
            self._pool.append(sites)
            self.rows += len(sites)
        if self.rows - self._written >= self._writer.batch_rows:
            self._flush()

    def finish(self, summary: dict[str, Any]) -> None:
        self._flush()
        with write_errors(self.name):
            self._writer.finish(summary)

    def close(self) -> None:
        # A finished writer has nothing left to fail on, and a failed one has been reported.
        with suppress(OSError):
            self._writer.close()

    def _flush(self) -> None:
        if self._pool:
            sites, self._pool, self._written = Sites.concatenate(self._pool), [], self.rows
            with write_errors(self.name):
                self._writer.write(sites)
