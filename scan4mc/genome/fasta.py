"""A FASTA file read through pyfaidx, with a private index, so that nothing beside it is read or written."""

import os
import tempfile
import threading
from collections.abc import Generator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pyfaidx import Faidx, IndexRecord

from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, display_name, open_binary, write_errors
from scan4mc.core.threads import drawn_ahead
from scan4mc.genome.fasta_index import FastaIndex, index_fasta
from scan4mc.genome.fasta_kernel import drop_line_ends
from scan4mc.genome.genome import Genome
from scan4mc.genome.stamp import FileStamp

BLOCK_BYTES = 1 << 18
# From here on, dropping line ends in a kernel saves more than calling it costs.
_LONG_STRETCH = 1 << 13

# pyfaidx takes a file with such a name for compressed, whatever it holds.
_COMPRESSED_SUFFIXES = (".gz", ".bgz", ".bz2", ".zip")


class _Entries:
    """pyfaidx's index, by record number. Made on demand, a million entries cost no time or memory."""

    def __init__(self, records: NDArray[Any]) -> None:
        self._records = records

    def __getitem__(self, record: int) -> IndexRecord:
        _, _, offset, length, width, gap = self._records.item(record)
        width = width or length
        end = offset + length + (length - 1) // width * gap
        return IndexRecord(length, offset, width, width + gap, end, None)


class _SharedFile(threading.local):
    """A file in which each thread has its own position, so that pyfaidx needs no lock around its reads."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._position = file, 0
        self.close = file.close

    def seek(self, position: int) -> None:
        self._position = position

    def read(self, size: int) -> bytes:
        data = b""
        # The system reads less than 2 GiB at a time.
        while len(data) < size and (more := os.pread(self._file.fileno(), size - len(data), self._position)):
            data += more
            self._position += len(more)
        return data


class FastaGenome(Genome):
    """A plain file with even lines is read in place. Any other is read from a temporary copy."""

    def __init__(
        self, path: StrPath, stream: BinaryIO, stamp: FileStamp, max_bases: int | None, threads: int = 1
    ) -> None:
        """`stream` has the file's decompressed bytes, and `stamp` was taken before it was opened."""
        source, index = display_name(path), None
        if _is_plain_file(path):
            with Path(path).open("rb") as stored:
                index = index_fasta(_blocks(stored, stamp), source, max_bases)
        if index is not None and index.regular:
            self._reader = _open_reader(path, index)
        else:
            # A pipe can stall for ever, and only the main thread can be interrupted out of that.
            can_read_ahead = path != STDIO and Path(path).is_file() and threads > 1
            blocks = _blocks(stream, stamp)
            # The copy loses its name once pyfaidx has it open, so not even SIGKILL then leaves it behind.
            with (
                write_errors(f"a temporary copy of {source} in {tempfile.gettempdir()} (set by TMPDIR)"),
                tempfile.NamedTemporaryFile(prefix="scan4mc-") as copy,
                closing(drawn_ahead(blocks) if can_read_ahead else blocks) as arriving,
            ):
                index = index_fasta(arriving, source, max_bases, copy.file)
                copy.flush()
                self._reader = _open_reader(copy.name, index)
        super().__init__(source, index.names, np.ascontiguousarray(index.records["length"]), stamp)

    def _read(self, record: int, start: int, end: int) -> bytes:
        if end - start < _LONG_STRETCH:
            letters = self._reader.from_file(record, start + 1, end).encode()
        else:
            text, _ = self._reader.from_file(record, start + 1, end, internals=True)
            letters = drop_line_ends(np.frombuffer(text.encode(), np.uint8)).tobytes()
        # Kernels trust this length, and a network file system can report a change late.
        if len(letters) != end - start:
            raise InputError("changed while it was being read", self.source)
        return letters

    def close(self) -> None:
        self._reader.close()


def _blocks(stream: BinaryIO, stamp: FileStamp) -> Generator[bytes, None, None]:
    while True:
        block = stream.read(BLOCK_BYTES)
        stamp.check()
        if not block:
            return
        yield block


def _is_plain_file(path: StrPath) -> bool:
    if path == STDIO or not Path(path).is_file() or Path(path).suffix.lower() in _COMPRESSED_SUFFIXES:
        return False
    with open_binary(path) as decompressed, Path(path).open("rb") as stored:
        return decompressed.read(16) == stored.read(16)


def _open_reader(path: StrPath, index: FastaIndex) -> Faidx:
    reader = Faidx(path, indexname=os.devnull, build_index=False)
    reader.index = _Entries(index.records)
    reader.file, reader.lock = _SharedFile(reader.file), nullcontext()
    return reader
