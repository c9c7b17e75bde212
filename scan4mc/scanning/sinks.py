"""One output of a scan: a pure step that encodes each chunk's rows, and an ordered step that appends them.

    with Sink(output) as sink:              # The file gets its name only if this block succeeds.
        sink.start(header)
        piece = sink.encoder.encode(sites)  # This runs on any thread or machine.
        sink.append(piece)                  # This runs in the order of the chunks.
        sink.finish(summary)

A chunk may have too few rows to be stored compactly by itself. Its piece then holds the rows as they are,
and the sink pools them. What is pooled depends on the chunks alone, so the bytes never depend on the workers.
"""

import pkgutil
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from scan4mc.core.errors import OutputError
from scan4mc.core.files import is_stream, open_output, write_errors
from scan4mc.outputs import Output
from scan4mc.outputs.base import Encoder, ScanHeader, Sites, Stages

# Each part of a pool costs about a kilobyte, however few its rows.
_MAX_POOLED_PARTS = 1024


class Piece(NamedTuple):
    rows: int
    content: Any
    """What the format's encoder made, or the Sites themselves if they were too few."""


@dataclass(frozen=True)
class PieceEncoder:
    format_encoder: Encoder[Sites, Any]

    def encode(self, sites: Sites) -> Piece:
        if len(sites) < self.format_encoder.min_rows:
            return Piece(len(sites), sites)
        return Piece(len(sites), self.format_encoder.encode(sites))


class Sink:
    encoder: PieceEncoder

    def __init__(self, output: Output) -> None:
        self.output, self.name = output, output.name
        self.rows = 0
        self._pool: list[Sites] = []
        self._pooled_rows = 0

    def __enter__(self) -> Self:
        """Open the draft or the stream, so that a bad name is found before the genome is read."""
        with ExitStack() as stack:
            self._file = stack.enter_context(open_output(self.output.path))
            if self._file.isatty() and not self.output.format.is_text:
                raise OutputError(
                    f"{self.name} is a terminal, and {self.output.format.name} is not text. Use -o FILE."
                )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def start(self, header: ScanHeader, min_score: float = 0) -> None:
        """Refuse a genome that the format cannot hold. No row will score less than `min_score`."""
        if (scores := header.possible_scores) is not None:
            header = replace(header, possible_scores=scores[scores >= min_score])
        open_format = pkgutil.resolve_name(f"scan4mc.outputs.{self.output.format.opener}")
        with write_errors(self.name):
            try:
                stages: Stages = open_format(self._file, header)
            except OutputError as error:
                raise OutputError(f"cannot write {self.name}: {error}") from None
        self.encoder, self._writer = PieceEncoder(stages.encoder), stages.writer
        self._stack.callback(self._writer.close)

    def append(self, piece: Piece) -> None:
        if not piece.rows:
            return
        self.rows += piece.rows
        with write_errors(self.name):
            if isinstance(piece.content, Sites):
                self._add_to_pool(piece.content)
            else:
                self._write_pool()
                self._writer.append(piece.content)

    def finish(self, summary: dict[str, Any]) -> None:
        """Write all that is left, so that a full disk is found before any output gets its name."""
        with write_errors(self.name):
            self._write_pool()
            self._writer.finish(summary)
            if is_stream(self.output.path):
                self._file.flush()
                return
            # Some file systems report a failed write only when the file is closed.
            self._file.close()
            if index := self._writer.index():
                Path(f"{self._file.name}{index.suffix}").write_bytes(index.data)

    def _add_to_pool(self, sites: Sites) -> None:
        self._pool.append(sites)
        self._pooled_rows += len(sites)
        if self._pooled_rows >= self.encoder.format_encoder.min_rows:
            self._write_pool()
        elif len(self._pool) == _MAX_POOLED_PARTS:
            self._pool = [Sites.concatenate(self._pool)]

    def _write_pool(self) -> None:
        if self._pool:
            sites, self._pool, self._pooled_rows = Sites.concatenate(self._pool), [], 0
            self._writer.append(self.encoder.format_encoder.encode(sites))
