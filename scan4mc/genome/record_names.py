"""Saying how the record names of two files differ."""

import re
from collections.abc import Collection, Iterable
from itertools import islice

from scan4mc.core.errors import InputError

_ACCESSION_VERSION = re.compile(r"([a-z_]+\d{5,})\.\d+")
_MITOCHONDRION = ("m", "mt", "mito")
_NAMES_SHOWN = 3


class RecordNames:
    """The names that one file uses, against which another file's are checked."""

    def __init__(self, names: Iterable[str], source: str) -> None:
        self._names, self._source = dict.fromkeys(names), source
        self._by_stem = {_stem(name): name for name in self._names}
        self._by_unversioned = {name.rpartition(".")[0]: name for name in self._names}

    def refuse_restyled(self, name: str, source: str) -> None:
        """Refuse a name that is one of these in another style, such as chr1 for 1."""
        if name not in self._names and (error := self._restyled(name, source)):
            raise error

    def mismatch(self, names: Collection[str], source: str) -> InputError:
        """The error for names of which none is among these, which is as exact as their likeness allows."""
        return next(filter(None, (self._restyled(name, source) for name in names)), None) or InputError(
            f"record names do not match: {source} has {list_names(names)}, and {self._source} has "
            f"{list_names(self._names)}. Take both files from one assembly and source, or rename the records."
        )

    def _restyled(self, name: str, source: str) -> InputError | None:
        unversioned = name.rpartition(".")[0]
        other = self._by_stem.get(_stem(name)) or self._by_unversioned.get(name)
        other = other or (unversioned if unversioned in self._names else None)
        if other is None:
            return None
        problem = f"record names do not match: {source} has {name!r} where {self._source} has {other!r}"
        return InputError(f"{problem}. {_remedy(name, other)}")


def list_names(names: Iterable[str]) -> str:
    first = list(islice(names, _NAMES_SHOWN + 1))
    return ", ".join(map(repr, first[:_NAMES_SHOWN])) + (" and others" if first[_NAMES_SHOWN:] else "")


def _stem(name: str) -> str:
    stem = name.lower().removeprefix("chr")
    if stem in _MITOCHONDRION:
        return _MITOCHONDRION[0]
    accession = _ACCESSION_VERSION.fullmatch(stem)
    return accession[1] if accession else stem


def _remedy(name: str, other: str) -> str:
    if name.startswith(f"{other}.") or other.startswith(f"{name}."):
        return "One lacks the version. If the sequence is the same, rename the records in one file."
    if name.rpartition(".")[0] == other.rpartition(".")[0] != "":
        return "They are different versions of the sequence, whose positions may differ."
    if name.lower().startswith("chr") != other.lower().startswith("chr"):
        return "One has the prefix 'chr'. If the assembly is the same, rename the records in one file."
    return "If the assembly is the same, rename the records in one file."
