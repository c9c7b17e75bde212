"""Opening inputs and outputs, so that a failure names its file and a file appears only when complete."""

import io
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Any, BinaryIO, TextIO, cast

from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.publishing import DRAFT_PREFIX, publish
from scan4mc.core.streams import (
    STDIO,
    StrPath,
    file_status,
    is_stream,
    link_chain,
    open_stream,
    own_descriptor,
)

BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
"""An empty block, by which the readers of a bgzip file know that nothing was cut off."""

_BUFFER_BYTES = 1 << 16
_BGZIP_START = re.compile(rb"\x1f\x8b\x08\x04.{8}BC", re.DOTALL)


def display_name(path: StrPath) -> str:
    return "stdin" if path == STDIO else os.fspath(path)


def output_name(path: StrPath) -> str:
    return "stdout" if path == STDIO else os.fspath(path)


class _Checked(io.RawIOBase):
    """A stream whose failures are messages about its file, and that notices a bgzip file cut short."""

    def __init__(self, stream: Any, name: str) -> None:
        self._stream, self._name = stream, name
        self._head = self._tail = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto(buffer)
            data = memoryview(buffer)[:count]
            self._head = self._head or bytes(data[: len(BGZIP_END)])
            self._tail = (self._tail + data[-len(BGZIP_END) :])[-len(BGZIP_END) :]
            # Cut between two blocks, such a file decompresses without an error.
            if not count and _BGZIP_START.match(self._head) and self._tail != BGZIP_END:
                raise EOFError
        except InputError:
            raise
        except EOFError as error:
            raise InputError("the compressed file is truncated. Fetch it again.", self._name) from error
        except Exception as error:  # Each decompressor has error classes of its own.
            cause = getattr(error, "strerror", None) or f"the compressed data are damaged ({error})"
            raise InputError(f"cannot be read: {cause}", self._name) from error
        return count


@contextmanager
def open_binary(path: StrPath) -> Iterator[BinaryIO]:
    """The bytes of a file, or of stdin for "-", decompressed if they are gzip, bzip2, xz or zstd."""
    from xopen import xopen

    name = display_name(path)
    with ExitStack() as stack:
        with read_errors(name):
            raw = sys.stdin.buffer if path == STDIO else stack.enter_context(Path(path).open("rb"))
        stream = stack.enter_context(xopen(io.BufferedReader(_Checked(raw, name)), "rb", threads=0))
        yield io.BufferedReader(_Checked(stream, name), _BUFFER_BYTES)


@contextmanager
def open_text(path: StrPath) -> Iterator[TextIO]:
    """A UTF-8 text file, compressed or not, with any line ends."""
    with open_binary(path) as stream:
        yield as_text(stream)


def first_bytes(stream: BinaryIO) -> bytes:
    """The start of a stream from `open_binary`, which is left unread."""
    return cast(io.BufferedReader, stream).peek()


def as_text(stream: BinaryIO) -> TextIO:
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def refuse_overwriting(outputs: Iterable[StrPath], inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the inputs, under any name, or that would replace another output.

    An input that is not a path, such as None or a genome in memory, cannot be replaced.
    """
    paths = [source for source in inputs if isinstance(source, str | os.PathLike)]
    statuses = [file_status("/dev/stdin" if path == STDIO else path) for path in paths]
    # A terminal may be both read and written.
    sources = {(status.st_dev, status.st_ino) for status in statuses if status and S_ISREG(status.st_mode)}
    streams, files, real_paths = set(), set(), set()
    for output in outputs:
        identity, name = _identify_output(output), output_name(output)
        if identity in sources:
            raise OutputError(f"{name} is an input, and would be replaced. Choose another output name.")
        if is_stream(output):
            is_repeated = identity in files
            streams.add(identity)
        else:
            is_repeated = identity in streams or os.path.realpath(output) in real_paths
            files.add(identity)
            real_paths.add(os.path.realpath(output))
        if is_repeated:
            raise OutputError(f"{name} is named as an output twice")


def refuse_interleaving(outputs: Iterable[StrPath]) -> None:
    """Refuse two outputs that would be written to one stream at the same time."""
    seen = set()
    for output in filter(is_stream, outputs):
        identity = _identify_output(output)
        if identity in seen and identity != _identify_output(os.devnull):
            raise OutputError(f"{output_name(output)} is named as an output twice")
        seen.add(identity)


def _identify_output(path: StrPath) -> object:
    """A value that is equal for all names of one file. A name that no output can have is refused."""
    with write_errors(path):
        number = own_descriptor(path)
        try:
            status = Path(path).stat() if number is None else os.fstat(number)
        except FileNotFoundError:
            return os.path.realpath(path)
    if S_ISDIR(status.st_mode):
        raise OutputError(f"{path} is a folder. Give the name of a file.")
    return status.st_dev, status.st_ino


@contextmanager
def open_output(path: StrPath) -> Iterator[BinaryIO]:
    """A file to write to. A stream gets the bytes as they come, and any other path once all are written."""
    with ExitStack() as stack:
        with write_errors(path):
            file = open_stream(path) if is_stream(path) else stack.enter_context(staged(path)).open("wb")
        try:
            yield file
        except BaseException:
            # A failure to flush would hide the first failure.
            with suppress(OSError):
                file.close()
            raise
        with write_errors(path):
            file.close()


@contextmanager
def staged(path: StrPath) -> Iterator[Path]:
    """A draft that is published as `path` if the block succeeds, and removed if it does not.

    It has the name that was given, in a folder that no other user can read. Its index goes beside it.
    """
    _identify_output(path)
    with write_errors(path):
        beside = None if is_stream(path) else link_chain(path)[-1].parent
        folder = tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=beside)
    with folder:
        draft = Path(folder.name, Path(path).name)
        yield draft
        with write_errors(path):
            publish(draft, path)


@contextmanager
def read_errors(path: StrPath) -> Iterator[None]:
    """Turn a failed read into a message about that input."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


@contextmanager
def write_errors(path: StrPath) -> Iterator[None]:
    """Turn a failed write into a message about that output."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise OutputError(f"cannot write {output_name(path)}: {cause}") from error
