"""One output of a scan: a pure step that encodes each chunk's rows, and an ordered step that appends them."""

import pkgutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from scan4mc.core.files import STDIO, staged, write_errors
from scan4mc.outputs import Output, format_of
from scan4mc.outputs.base import ScanHeader, Sites, Writer


class Piece(NamedTuple):
    rows: int
    content: Any


@dataclass(frozen=True)
class PieceEncoder:
    def encode(self, sites: Sites) -> Piece:
        return Piece(len(sites), sites)


class Sink:
    def __init__(self, output: Any, *released: Any) -> None:
        self.rows = 0
        self.encoder = PieceEncoder()
        self._pool: list[Sites] = []
        self._written = 0
        self._stack = ExitStack()
        self.output = Output(output, format_of(output)) if released else output
        self.name = self.output.name
        if released:
            self._draft, header, self.selection = released
            self.start(header, 0)

    def __enter__(self) -> Self:
        path = self.output.path
        self._draft = Path(STDIO) if path == STDIO else self._stack.enter_context(staged(path))
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def start(self, header: ScanHeader, min_score: float = 0) -> None:
        with write_errors(self.name):
            writer = pkgutil.resolve_name(f"scan4mc.outputs.{self.output.format.writer}")
            self._writer: Writer = writer(self._draft, header)
        self._stack.callback(self.close)

    def append(self, piece: Piece) -> None:
        self.add(piece.content)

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
        with suppress(OSError):
            self._writer.close()

    def _flush(self) -> None:
        if self._pool:
            sites, self._pool, self._written = Sites.concatenate(self._pool), [], self.rows
            with write_errors(self.name):
                self._writer.write(sites)
