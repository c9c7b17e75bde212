"""Opening users' files, and writing files that appear only when complete."""

import io
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from scan4mc.core.errors import InputError, OutputError

StrPath = str | os.PathLike[str]
STDIO = "-"

_BUFFER_BYTES = 1 << 16
_BGZIP_START = re.compile(rb"\x1f\x8b\x08\x04.{8}BC", re.DOTALL)
_BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def display_name(path: StrPath) -> str:
    return "stdin" if path == STDIO else os.fspath(path)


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
            self._head = self._head or bytes(data[: len(_BGZIP_END)])
            self._tail = (self._tail + data[-len(_BGZIP_END) :])[-len(_BGZIP_END) :]
            # Cut between two blocks, such a file decompresses without an error.
            if not count and _BGZIP_START.match(self._head) and self._tail != _BGZIP_END:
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
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def refuse_overwriting(outputs: Iterable[StrPath], inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the inputs, under any name, or that is named twice.

    An input that is not a path, such as None or a genome in memory, cannot be replaced.
    """
    paths = [source for source in inputs if isinstance(source, str | os.PathLike)]
    sources = [Path("/dev/stdin" if path == STDIO else path) for path in paths]
    existing = [source for source in sources if source.exists()]
    seen = set()
    for output in map(Path, outputs):
        if output.exists() and any(output.samefile(source) for source in existing):
            raise OutputError(f"{output} is an input, and would be replaced. Choose another output name.")
        if output.resolve() in seen:
            raise OutputError(f"{output} is named as an output twice")
        seen.add(output.resolve())


@contextmanager
def staged(path: StrPath) -> Iterator[Path]:
    """A temporary path that is renamed to `path` if the block succeeds, and removed if it does not.

    It has a folder to itself, so files written beside it, such as an index, move with it.
    """
    final = Path(path).resolve()
    if final.exists() and not final.is_file():
        raise OutputError(f"{path} exists and is not a regular file")
    with write_errors(path):
        folder = tempfile.TemporaryDirectory(prefix=".scan4mc-", dir=final.parent)
    with folder:
        draft = Path(folder.name, final.name)
        yield draft
        with write_errors(path):
            draft.replace(final)
            for companion in draft.parent.iterdir():
                companion.replace(final.with_name(companion.name))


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
        raise OutputError(f"cannot write {path}: {cause}") from error
