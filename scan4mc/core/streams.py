"""Outputs that are written to and never replaced: stdout, descriptors, FIFOs and devices.

What a path is called matters as much as what it leads to. After `>> job.log`, /dev/stdout leads to a
regular file, and opening or replacing that file would lose the log. So the descriptor itself is used.
"""

import os
import re
import stat
import sys
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]
STDIO = "-"

_DESCRIPTOR = re.compile(r"(/dev|/proc/(?P<process>[0-9]+)(/task/[0-9]+)?)/fd/(?P<number>[0-9]{1,9})")
_MAX_LINKS = 40


def is_stream(path: StrPath) -> bool:
    if path == STDIO or _as_descriptor(path):
        return True
    status = file_status(path)
    return status is not None and not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode)


def open_stream(path: StrPath) -> BinaryIO:
    """Writing goes on after what is there, including what this program has printed."""
    sys.stdout.flush()
    sys.stderr.flush()
    number = own_descriptor(path)
    return Path(path).open("ab") if number is None else os.fdopen(os.dup(number), "wb")


def own_descriptor(path: StrPath) -> int | None:
    """The descriptor of this process that an output's name stands for, if any."""
    if path == STDIO:
        return sys.stdout.fileno()
    match = _as_descriptor(path)
    is_own = match is not None and match["process"] in (None, Path(os.path.realpath("/proc/self")).name)
    return int(match["number"]) if match and is_own else None


def link_chain(path: StrPath) -> list[Path]:
    """The name itself, then each name that links lead to, all in their real folders."""
    chain: list[Path] = []
    name = Path(path)
    while len(chain) <= _MAX_LINKS:
        chain.append(Path(os.path.realpath(name.parent), name.name))
        try:
            name = chain[-1].parent / chain[-1].readlink()
        except OSError:
            break
    return chain


def file_status(path: StrPath) -> os.stat_result | None:
    try:
        return Path(path).stat()
    except (OSError, ValueError):
        return None


def _as_descriptor(path: StrPath) -> re.Match[str] | None:
    return next(filter(None, (_DESCRIPTOR.fullmatch(str(name)) for name in link_chain(path))), None)
