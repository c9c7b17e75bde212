"""bigBed, with the rows of the BED."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import Sites
from scan4mc.outputs.bed import FEATURE_NAME, bed_scores
from scan4mc.outputs.big_file import BigFileWriter
from scan4mc.outputs.big_layout import BigKind
from scan4mc.outputs.intervals import Intervals

_AUTOSQL = """table bed6
"Predicted N4-methylcytosine sites"
(
string chrom;      "Record"
uint   chromStart; "Position of the cytosine, from 0"
uint   chromEnd;   "One past that position"
string name;       "Modification"
uint   score;      "Model score, from 0 to 1000"
char[1] strand;    "Strand of the cytosine"
)
"""

# A row's value is its place in this list.
_LAST_COLUMNS = [f"{FEATURE_NAME}\t{score}\t{strand}" for score in range(1001) for strand in "+-"]


class BigBedWriter(BigFileWriter):
    kind = BigKind("bigBed", ".bb", 0x8789F2EB, 6, _AUTOSQL)

    def write(self, sites: Sites) -> None:
        place = 2 * bed_scores(sites) + sites.minus
        self.spool([Intervals(sites.record, sites.start, sites.start + 1, place)])

    def last_column(self, values: NDArray[np.float32]) -> Iterable[object]:
        return map(_LAST_COLUMNS.__getitem__, values.astype(int).tolist())
