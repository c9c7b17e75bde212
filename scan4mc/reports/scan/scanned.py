"""Which parts of its records a scan of regions covered."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from scan4mc.reports.scan.scan_file import ScanFile

# Real DNA hardly ever goes this far without a C or a G.
_LONGEST_GAP = 200


def scanned_regions(scan: ScanFile) -> dict[str, NDArray[np.int64]]:
    """Each record's regions, as rows of start and end. Nothing is returned if the file cannot tell.

    A file may not list its regions, as when there are too many. If it has a row for every cytosine, they
    are the stretches between the long gaps in its rows.
    """
    if not scan.is_of_regions:
        return {}
    if scan.listed_regions is not None:
        return {name: np.array(regions, np.int64) for name, regions in scan.listed_regions.items()}
    if scan.is_by_motif or not scan.has_every_site or scan.summary.skipped["prefiltered"]:
        return {}
    pieces = defaultdict(list)
    for rows in scan.batches():
        for name, run in rows.runs():
            pieces[name].append(_joined(np.column_stack([rows.start[run], rows.start[run] + 1])))
    return {name: _joined(np.concatenate(parts)) for name, parts in pieces.items()}


def _joined(spans: NDArray[np.int64]) -> NDArray[np.int64]:
    starts, ends = spans.T
    is_apart = starts[1:] - ends[:-1] > _LONGEST_GAP
    return np.column_stack([starts[np.r_[True, is_apart]], ends[np.r_[is_apart, True]]])
