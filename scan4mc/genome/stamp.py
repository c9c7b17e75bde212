"""Noticing that a file changes while it is read."""

from pathlib import Path
from stat import S_ISREG

from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, display_name


class FileStamp:
    """Take it before the first read, and check it after each. A pipe cannot change, and always passes."""

    def __init__(self, path: StrPath) -> None:
        self._name = display_name(path)
        self._path = Path("/dev/stdin" if path == STDIO else path).absolute()
        self._first = self._state()

    def check(self) -> None:
        if self._first is not None and self._state() != self._first:
            raise InputError("changed while it was being read. Run again once it is at rest.", self._name)

    def _state(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        # A program can set the time of modification back, but not the time of change.
        state = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return state if S_ISREG(status.st_mode) else None
