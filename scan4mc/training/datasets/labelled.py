"""Reading a data set's windows. Its files are verified first, so their layout is known."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows, encode, window_problem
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
    parts = [_read_file(data_path(file)) for file in select_files([name])]
    return Labelled(*(np.concatenate(column) for column in zip(*parts, strict=True)))


# A benchmark asks for the same sets many times. A verified file always has the same content.
@lru_cache(maxsize=128)
def _read_file(path: Path) -> Labelled:
    records = [record for record in _read_records(path) if not window_problem(record[0])]
    windows = encode("".join(window for window, _ in records)).reshape(-1, WINDOW)
    return Labelled(windows, np.array([label for _, label in records], bool))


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
        is_site = ".pos" in path.suffixes
        for window in lines:
            yield window, is_site
