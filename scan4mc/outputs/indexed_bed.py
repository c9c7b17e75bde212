"""BED6 in bgzip, with a tabix index."""

from pathlib import Path
from typing import IO, Any, cast

import pysam

from scan4mc.core.errors import OutputError
from scan4mc.outputs.base import ScanHeader, Sites
from scan4mc.outputs.bed import BedWriter
from scan4mc.outputs.text import as_lines

MAX_TBI_LENGTH = 1 << 29


class IndexedBedWriter(BedWriter):
    def __init__(self, path: Path, header: ScanHeader) -> None:
        lengths = header.scanned_lengths()
        if hidden := [name for name in lengths if name.startswith("#")]:
            raise OutputError(
                f"cannot write {path.name}: tabix would take the rows of {hidden[0]!r} for comments. "
                "Rename the record, or choose another format."
            )
        self._needs_csi = max(lengths.values(), default=0) > MAX_TBI_LENGTH
        super().__init__(path, header)

    def open(self) -> IO[bytes]:
        # Python says why a file cannot be created; pysam does not.
        self.path.touch()
        return cast(IO[bytes], pysam.BGZFile(str(self.path), "wb", None))

    def write(self, sites: Sites) -> None:
        self._stream.write(as_lines(self.columns(sites)).to_pybytes())

    def finish(self, summary: dict[str, Any]) -> None:
        self.close()
        pysam.tabix_index(str(self.path), preset="bed", csi=self._needs_csi, keep_original=True)
