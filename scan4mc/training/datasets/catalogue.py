"""The files in sources.toml, and the data sets that they make up."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scan4mc.core.errors import InputError, suggest


class PublicFile(NamedTuple):
    size: int
    sha256: str
    url: str


class Collection(NamedTuple):
    content: str
    credit: str


_TABLES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
_UNLABELLED = ("genomes/", "calls/")

COLLECTIONS = {folder: Collection(table["content"], table["credit"]) for folder, table in _TABLES.items()}
SOURCES = {
    f"{folder}/{name}": PublicFile(**source)
    for folder, table in _TABLES.items()
    for name, source in table["files"].items()
}


def entry_of(file: str) -> str:
    """The name under which a file is listed: li/e_coli.test.pos.fa belongs to li/e_coli/test."""
    if file.startswith(_UNLABELLED):
        return file
    return "/".join(word for word in file.split(".")[:-1] if word not in ("pos", "neg"))


def dataset_names(species: str | None = None) -> list[str]:
    """The sets of labelled windows, as COLLECTION/SPECIES or COLLECTION/SPECIES/PART."""
    names = dict.fromkeys(entry_of(file) for file in SOURCES if not file.startswith(_UNLABELLED))
    return [name for name in names if species in (None, name.split("/")[1])]


def select_files(names: Iterable[str]) -> list[str]:
    """The files under these names, each a data set, a file, or a leading part such as li or li/e_coli."""
    selected: dict[str, None] = {}
    for name in names:
        prefix = f"{name.rstrip('/')}/"
        files = [file for file in SOURCES if name == file or f"{entry_of(file)}/".startswith(prefix)]
        if not files:
            known = dict.fromkeys([*COLLECTIONS, *map(entry_of, SOURCES)])
            raise InputError(f"unknown data set {name!r}. {suggest(name, known)}")
        selected.update(dict.fromkeys(files))
    return list(selected)
