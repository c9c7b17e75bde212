"""Plain BED6."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import Sites
from scan4mc.outputs.columns import chrom_column, strand_column
from scan4mc.outputs.text import TextWriter

FEATURE_NAME = "4mC"


def bed_scores(sites: Sites) -> NDArray[np.int16]:
    return np.rint(sites.score.astype(np.float64) * 1000).astype(np.int16)


class BedWriter(TextWriter):
    def columns(self, sites: Sites) -> Sequence[Any]:
        chrom = chrom_column(sites, self.header.names)
        return [chrom, sites.start, sites.start + 1, FEATURE_NAME, bed_scores(sites), strand_column(sites)]
