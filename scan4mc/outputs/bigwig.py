"""bigWig, with the values of the bedGraph."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import ScanHeader, Sites
from scan4mc.outputs.big_file import BigFileWriter
from scan4mc.outputs.big_layout import BigKind
from scan4mc.outputs.intervals import signal_of


class BigWigWriter(BigFileWriter):
    kind = BigKind("bigWig", ".bw", 0x888FFC26)

    def __init__(self, path: Path, header: ScanHeader) -> None:
        super().__init__(path, header)
        self._signal = signal_of(header)

    def write(self, sites: Sites) -> None:
        self.spool(self._signal.add(sites))

    def finish(self, summary: dict[str, Any]) -> None:
        self.spool(self._signal.remainder())
        super().finish(summary)

    def last_column(self, values: NDArray[np.float32]) -> Iterable[object]:
        return values.tolist()
