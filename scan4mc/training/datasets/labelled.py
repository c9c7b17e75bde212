"""Reading a data set's windows. Its files are verified first, so their layout is known."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows, as_windows, window_problem
from scan4mc.core.errors import InputError, suggest
from scan4mc.training.datasets.catalogue import dataset_names, select_files
from scan4mc.training.datasets.download import data_path


class Labelled(NamedTuple):
    windows: Windows
    labels: NDArray[np.bool_]


def load_dataset(name: str) -> Labelled:
    """The windows of a set such as "chen/e_coli" or "li/e_coli/train", downloaded if need be.

    What is not a site's window is left out: all of i4mc-gru's negatives, which are 35 bases long,
    and one positive of rosa/r_chinensis/train, which has a G at its centre.
    """
    if name not in dataset_names():
        raise InputError(f"unknown data set {name!r}. {suggest(name, dataset_names())}")
    records = (record for file in select_files([name]) for record in _read_records(data_path(file)))
    windows, labels = zip(*(record for record in records if not window_problem(record[0])), strict=True)
    return Labelled(as_windows(windows), np.array(labels))


def _read_records(path: Path) -> Iterator[tuple[str, bool]]:
    lines = path.read_text("ascii").split()
    if path.suffix == ".csv":
        for line in lines[1:]:
            window, label = line.split(",")
            yield window, label == "1"
    elif path.suffix == ".fa":
        for header, window in zip(lines[::2], lines[1::2], strict=True):
            yield window, header.startswith(">P")
    else:
        for window in lines:
            yield window, ".pos" in path.suffixes
