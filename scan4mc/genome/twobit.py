"""A UCSC 2bit file as a genome, read a stretch at a time through Biopython."""

import io
import shutil
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, display_name, read_errors, write_errors
from scan4mc.genome.genome import Genome
from scan4mc.genome.stamp import FileStamp

_BYTE_ORDER_OF_SIGNATURE = {b"\x43\x27\x41\x1a": "<", b"\x1a\x41\x27\x43": ">"}
_HEADER_BYTES = 16


def is_twobit(head: bytes) -> bool:
    return head[:4] in _BYTE_ORDER_OF_SIGNATURE


class TwoBitGenome(Genome):
    """A plain file is read in place. A compressed file or a pipe is read from a copy of `stream`."""

    def __init__(self, path: StrPath, stream: BinaryIO, stamp: FileStamp) -> None:
        source = display_name(path)
        with ExitStack() as stack:
            self._file = _open_seekable(path, stream, stack)
            try:
                sequences = _read_index(self._file)
            except ValueError as error:
                raise InputError(f"cannot be read as 2bit: {error}", source) from error
            self.close = stack.pop_all().close
        self._sequences = list(sequences.values())
        self._position_lock = threading.Lock()
        super().__init__(source, list(sequences), np.array(list(map(len, self._sequences)), np.int64), stamp)

    def _read(self, record: int, start: int, end: int) -> bytes:
        with self._position_lock:
            return bytes(self._sequences[record][start:end])


def _open_seekable(path: StrPath, stream: BinaryIO, stack: ExitStack) -> IO[bytes]:
    source = display_name(path)
    if path != STDIO and Path(path).is_file():
        with read_errors(source):
            stored = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
            if is_twobit(stored.read(4)):
                return stored
    with write_errors(f"a temporary copy of {source} in {tempfile.gettempdir()} (set by TMPDIR)"):
        copy = stack.enter_context(tempfile.TemporaryFile(prefix="scan4mc-"))  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        copy.flush()
    return copy


class _WholeReads(io.FileIO):
    """Biopython takes missing bytes for zeros, which would make a record that is cut off look empty."""

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if size is not None and len(data) < size:
            raise EOFError
        return data


def _read_index(file: IO[bytes]) -> dict[str, Any]:
    """Each record's sequence, whose bases stay in the file until they are asked for."""
    from Bio.SeqIO.TwoBitIO import TwoBitIterator

    reader = _WholeReads(file.fileno(), closefd=False)
    reader.seek(0)
    try:
        header = reader.read(_HEADER_BYTES)
        reader.seek(0)
        # Without its mask, a read does not walk through the record's millions of repeats.
        sequences = {record.id: record.seq.upper() for record in TwoBitIterator(reader)}
        for sequence in sequences.values():
            bytes(sequence[-1:])
    except (EOFError, ValueError, RuntimeError, MemoryError) as error:
        if "version-1" in str(error):
            raise ValueError(
                "it has 64-bit offsets (faToTwoBit -long). Convert it with twoBitToFa"
            ) from error
        raise ValueError("the file is cut short or damaged. Fetch it again") from error
    count = np.frombuffer(header, f"{_BYTE_ORDER_OF_SIGNATURE[header[:4]]}u4").item(2)
    if len(sequences) < count:
        raise ValueError("two of its records have the same name")
    if not any(map(len, sequences.values())):
        raise ValueError("it has no sequence")
    for name in sequences:
        if name.split() != [name] or not name.isprintable():
            raise ValueError(f"{name!r} cannot name a record: a name is printable text without spaces")
    return sequences
