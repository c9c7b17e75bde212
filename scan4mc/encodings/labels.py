"""Which windows are sites."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.errors import InputError

Labels = NDArray[np.bool_]


def as_labels(labels: ArrayLike, windows: int, at_least: int = 1) -> Labels:
    """Checked labels for this many windows, with at least so many of each class."""
    values = np.asarray(labels)
    if values.shape != (windows,):
        raise InputError(f"there are {windows:,} windows, but the labels have shape {values.shape}")
    if values.dtype.kind not in "biuf" or not np.isin(values, (0, 1)).all():
        raise InputError("a label is 1 for a site and 0 for a non-site, or True and False")
    sites = np.count_nonzero(values)
    if min(sites, windows - sites) < at_least:
        raise InputError(
            f"found {sites:,} sites and {windows - sites:,} non-sites; this needs at least {at_least} of each"
        )
    return values.astype(np.bool_)
