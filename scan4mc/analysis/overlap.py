"""Which test windows a model was trained on."""

from scan4mc.analysis.labelled_sets import LabelledSet
from scan4mc.analysis.redundancy import Mask
from scan4mc.models.model import Model
from scan4mc.training.background import known_sites
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.datasets import DownloadError, dataset_names, list_datasets, load_dataset


def trained_on(model: Model, data: LabelledSet) -> Mask | None:
    """Which windows are among the published ones that the model names as its training data.

    None if that is not known: it was trained on private data, or the published sets are not at hand.
    They are fetched to check a public set, but a user's own file never causes a download.
    """
    names, species = (model.info.provenance.get(key, []) for key in ("datasets", "known_sites"))
    needed = [*names, *(name for each in species for name in dataset_names(each))]
    if not needed or not set(needed) <= set(dataset_names()):
        return None
    if not data.is_public and not all(entry.present for entry in list_datasets(needed)):
        return None
    try:
        groups = [load_dataset(name).windows for name in names] + [known_sites(s, "train") for s in species]
    except DownloadError:
        return None
    return WindowSet(*groups).holds(data.windows)
