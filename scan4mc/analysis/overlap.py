"""Which of the windows under test a model was trained on."""

import os
from collections.abc import Iterable
from typing import cast

from scan4mc.analysis.labelled_sets import Data, LabelledSet, load_labelled, load_windows
from scan4mc.analysis.redundancy import Mask
from scan4mc.core.alphabet import Windows, as_windows
from scan4mc.models.model import Model
from scan4mc.training.background import known_sites
from scan4mc.training.background.named_sets import load_named_set, public_sources, set_names
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.datasets import DownloadError, dataset_names, list_datasets

TrainingWindows = Data | Iterable[str] | Windows
"""A labelled set in any form, a file of windows, or the windows themselves."""


def declared_windows(source: TrainingWindows | None) -> WindowSet | None:
    """The windows that the user says a model was trained on."""
    if source is None:
        return None
    if isinstance(source, str | os.PathLike):
        return WindowSet(load_windows(source))
    if isinstance(source, LabelledSet) or (isinstance(source, tuple) and not isinstance(source[0], str)):
        return WindowSet(load_labelled(source).windows)
    return WindowSet(as_windows(cast(Iterable[str], source)))


def trained_on(model: Model, data: LabelledSet) -> Mask | None:
    """Mark the windows that are in the public sets which the model names as its training data.

    The result is None if the model was trained on private data, or if those sets are not at hand.
    They are fetched to check a public set, but a user's own file never causes a download.
    """
    names, species = (model.info.provenance.get(key, []) for key in ("datasets", "known_sites"))
    needed = [*names, *(name for each in species for name in dataset_names(each))]
    if not needed or not set(needed) <= set(set_names()):
        return None
    if not data.is_public and not all(entry.present for entry in list_datasets(public_sources(needed))):
        return None
    try:
        groups = [load_named_set(name).windows for name in names]
        groups += [known_sites(each, "train") for each in species]
    except DownloadError:
        return None
    return WindowSet(*groups).holds(data.windows)
