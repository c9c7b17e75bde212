"""The public data sets: what there is, where it is kept, and its labelled windows."""

from scan4mc.training.datasets.catalogue import dataset_names, select_files
from scan4mc.training.datasets.download import (
    DownloadError,
    data_folder,
    data_path,
    download_datasets,
    list_datasets,
)
from scan4mc.training.datasets.labelled import Labelled, load_dataset

__all__ = [
    "DownloadError",
    "Labelled",
    "data_folder",
    "data_path",
    "dataset_names",
    "download_datasets",
    "list_datasets",
    "load_dataset",
    "select_files",
]
