"""Where the public files are kept, and fetching those that are missing."""

import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import platformdirs
import pooch

from scan4mc.core.errors import InputError, OutputError, Scan4mcError, suggest
from scan4mc.core.files import staged, write_errors
from scan4mc.core.runtime import progress_bar
from scan4mc.training.datasets.catalogue import COLLECTIONS, SOURCES, PublicFile, entry_of, select_files

FOLDER_VARIABLE = "SCAN4MC_DATA"
_TIMEOUT_SECONDS = 30


class DownloadError(Scan4mcError):
    """A public file that is not at hand and cannot be fetched."""


class DatasetEntry(NamedTuple):
    name: str
    size: int
    present: bool
    content: str
    credit: str


def data_folder() -> Path:
    """The folder that SCAN4MC_DATA names, or else one in the user's cache."""
    named = os.environ.get(FOLDER_VARIABLE)
    return Path(named).expanduser() if named else platformdirs.user_cache_path("scan4mc") / "data"


def data_path(file: str) -> Path:
    """A verified copy of a public file such as "genomes/e_coli.fa.gz", downloaded if it is missing.

    Nothing is written when the file is there, so the folder may be read-only.
    """
    if file not in SOURCES:
        raise InputError(f"unknown data file {file!r}. {suggest(file, SOURCES)}")
    source, path = SOURCES[file], data_folder() / file
    if not path.exists():
        _download(source, path)
    elif not _is_intact(path, source):
        raise DownloadError(
            f"{path} is not the published file: its checksum differs. Move it away, and it is fetched again."
        )
    return path


def list_datasets(names: Sequence[str] = ()) -> list[DatasetEntry]:
    """The data sets and genomes under these names, or all of them. It reads and fetches nothing."""
    entries = []
    for name, group in groupby(select_files(names or COLLECTIONS), entry_of):
        files = list(group)
        size = sum(SOURCES[file].size for file in files)
        present = all((data_folder() / file).exists() for file in files)
        entries.append(DatasetEntry(name, size, present, *COLLECTIONS[name.split("/")[0]]))
    return entries


def download_datasets(names: Sequence[str] = (), *, progress: bool = False) -> None:
    """Fetch the missing files under these names, or all of them, and verify the others."""
    files = select_files(names or COLLECTIONS)
    with progress_bar(sum(SOURCES[file].size for file in files), "Fetching", show=progress, unit="B") as bar:
        for file in files:
            data_path(file)
            bar.update(SOURCES[file].size)


def _is_intact(path: Path, source: PublicFile) -> bool:
    return pooch.file_hash(str(path)) == source.sha256


def _download(source: PublicFile, path: Path) -> None:
    remedy = (
        f"Fetch {source.url} and save it as {path}, or run `scan4mc datasets --download` on a machine with "
        f"a network and set {FOLDER_VARIABLE} to a copy of its folder."
    )
    try:
        with write_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        with staged(path) as draft:
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(source.url, str(draft), None)
            if not _is_intact(draft, source):
                raise DownloadError(f"the download of {path.name} has the wrong checksum. {remedy}")
    except OutputError as error:
        raise DownloadError(f"{error}. Set {FOLDER_VARIABLE} to a folder that you can write to.") from error
    except OSError as error:
        raise DownloadError(f"cannot download {path.name} ({type(error).__name__}). {remedy}") from error
