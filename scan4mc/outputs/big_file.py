"""What bigWig and bigBed share: pybigtools writes them, between guards against its silent failures."""

import os
import tempfile
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pybigtools
from numpy.typing import NDArray

from scan4mc.core.errors import OutputError
from scan4mc.outputs.base import ScanHeader, Writer
from scan4mc.outputs.big_layout import BigKind, empty_file
from scan4mc.outputs.intervals import Intervals

# Past this, pybigtools writes a corrupt file.
MAX_RECORDS = (1 << 16) - 1
# Positions have 32 bits, and pybigtools never returns if a zoom bin, of up to 42 Mb, ends past them.
MAX_LENGTH = 4_250_000_000

_SPOOLED = np.dtype([("start", np.uint32), ("end", np.uint32), ("value", np.float32)])
_ROWS_PER_READ = 1 << 16


class BigFileWriter(Writer):
    """Readers search for a name in byte order, and pybigtools stores names in the order of their rows.

    So the rows wait in a nameless file until the scan has ended, and a scan that fails has nothing to stop.
    """

    kind: ClassVar[BigKind]

    def __init__(self, path: Path, header: ScanHeader) -> None:
        super().__init__(path, header)
        self._lengths = header.scanned_lengths()
        self._refuse_past_limits()
        self._rows = np.zeros(len(header.names), np.int64)
        self._bases = 0
        self._failure: BaseException | None = None
        self._spool = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115

    @abstractmethod
    def last_column(self, values: NDArray[np.float32]) -> Iterable[object]:
        """What pybigtools takes after the name, the start and the end."""

    def spool(self, batches: Iterable[Intervals]) -> None:
        for record, start, end, value in batches:
            counts = np.bincount(record - record[0])
            self._rows[record[0] : record[-1] + 1] += counts
            self._bases += int((end - start).sum())
            self._spool.write(np.rec.fromarrays([start, end, value], _SPOOLED).tobytes())

    def finish(self, summary: dict[str, Any]) -> None:
        if not self._bases:
            self.path.write_bytes(empty_file(self.kind, self._lengths))
            return
        self._spool.flush()
        # pybigtools knows a format by a few spellings of its suffix.
        written = self.path.with_name(f"unchecked{self.kind.suffix}")
        self._convert(written)
        if self._failure is not None:
            raise self._failure
        if not self._is_whole(written):
            raise OSError(
                f"the file came out incomplete. Is its disk full, or that of {tempfile.gettempdir()} "
                "(set by TMPDIR)?"
            )
        written.replace(self.path)

    def close(self) -> None:
        self._spool.close()

    def _refuse_past_limits(self) -> None:
        longest = max(self._lengths.values(), default=0)
        if len(self._lengths) > MAX_RECORDS:
            problem = f"{MAX_RECORDS:,} records, and this scan has {len(self._lengths):,}"
        elif longest > MAX_LENGTH:
            problem = f"{MAX_LENGTH:,} bases in a record, and this scan has one of {longest:,}"
        else:
            return
        raise OutputError(
            f"cannot write {self.path.name}: the limit of {self.kind.name} is {problem}. "
            "Write .bedgraph or .bed.gz instead, or choose records with --regions."
        )

    def _convert(self, path: Path) -> None:
        options = {"autosql": self.kind.autosql} if self.kind.autosql else {}
        try:
            pybigtools.open(str(path), "w").write(self._lengths, chain.from_iterable(self._read()), **options)
        except BaseException as error:
            # A failed write can make Rust panic. That class cannot be imported; _is_whole reports it.
            if type(error).__name__ != "PanicException":
                raise

    def _read(self) -> Iterator[Iterator[tuple[object, ...]]]:
        names, first_row = self.header.names, np.cumsum(self._rows) - self._rows
        try:
            for record in sorted(np.flatnonzero(self._rows).tolist(), key=names.__getitem__):
                self._spool.seek(first_row.item(record) * _SPOOLED.itemsize)
                for left in range(self._rows.item(record), 0, -_ROWS_PER_READ):
                    data = self._spool.read(min(left, _ROWS_PER_READ) * _SPOOLED.itemsize)
                    rows = np.frombuffer(data, _SPOOLED)
                    starts, ends = rows["start"].tolist(), rows["end"].tolist()
                    yield zip(repeat(names[record]), starts, ends, self.last_column(rows["value"]))
        except GeneratorExit:
            raise
        except BaseException as error:  # pybigtools would swallow it, even Ctrl-C.
            self._failure = error

    def _is_whole(self, path: Path) -> bool:
        """pybigtools returns normally after a failed write. It writes the signatures at both ends last."""
        signature = self.kind.signature
        with path.open("rb") as file:
            if file.read(len(signature)) != signature:
                return False
            file.seek(-len(signature), os.SEEK_END)
            if file.read() != signature:
                return False
        with pybigtools.open(str(path)) as reopened:
            info = reopened.info()
        found = info["summary"]["basesCovered"], info["chromCount"]
        return found == (self._bases, np.count_nonzero(self._rows))
