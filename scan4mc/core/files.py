"""Opening users' files, and writing files that appear only when complete."""

import lzma
import os
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, TextIO

from scan4mc.core.errors import InputError, OutputError

StrPath = str | os.PathLike[str]
STDIO = "-"


def display_name(path: StrPath) -> str:
    return "stdin" if path == STDIO else os.fspath(path)


@contextmanager
def open_binary(path: StrPath) -> Iterator[BinaryIO]:
    """The decompressed bytes of a file, or of stdin for "-". Read from it through `read_errors`."""
    from xopen import xopen

    with read_errors(path):
        raw = open(sys.stdin.fileno(), "rb", closefd=False) if path == STDIO else Path(path).open("rb")  # noqa: SIM115
    with raw:
        with read_errors(path):
            stream = xopen(raw, "rb", threads=0)
        with stream:
            yield stream


@contextmanager
def read_errors(path: StrPath) -> Iterator[None]:
    """Turn a failed read or decompression into a message about that file."""
    try:
        yield
    except EOFError as error:
        raise InputError("the compressed file is truncated. Fetch it again.", display_name(path)) from error
    except (OSError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the compressed data are damaged ({error})"
        raise InputError(f"cannot be read: {cause}", display_name(path)) from error


@contextmanager
def open_text(path: StrPath) -> Iterator[TextIO]:
    """A UTF-8 text file, compressed or not, with any line ends. Do nothing but read it in this block."""
    with open_binary(path) as stream, read_errors(path):
        yield TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def refuse_overwriting(outputs: Iterable[StrPath], inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is one of the inputs, under any name, or that is named twice."""
    sources = [source for source in inputs if source not in (None, STDIO)]
    existing = [Path(source) for source in sources if source is not None and Path(source).exists()]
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
def write_errors(path: StrPath) -> Iterator[None]:
    """Turn a failed write into a message about that output."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise OutputError(f"cannot write {path}: {cause}") from error
