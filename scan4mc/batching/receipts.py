"""What was written for a genome, and from what.

A rerun skips a genome on the strength of its receipt alone, and replaces only the files that one lists.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, read_errors
from scan4mc.core.publishing import INDEX_SUFFIXES

Digests = dict[str, str]
"""The SHA-256 of each file, by name."""


def digest(path: StrPath) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_digest(path: StrPath) -> str:
    with read_errors(path):
        if Path(path).exists() and not Path(path).is_file():
            raise InputError("not a regular file. A batch reads each input more than once.", path)
        return digest(path)


def has_digest(path: Path, expected: object) -> bool:
    try:
        return input_digest(path) == expected
    except InputError:
        return False


def with_indexes(names: Iterable[str]) -> list[str]:
    """Each name, and every name that an index of that file can have."""
    return [f"{name}{suffix}" for name in names for suffix in ("", *INDEX_SUFFIXES)]


def output_digests(path: Path) -> Digests:
    """The digests of an output and of its index."""
    files = [path.with_name(name) for name in with_indexes([path.name])]
    return {file.name: digest(file) for file in files if file.is_file()}


@dataclass(frozen=True)
class Receipt:
    genome: str
    """Its path from the output folder, so that the two can move together."""
    key: dict[str, object]
    """All that decides the result."""
    outputs: dict[str, Digests]
    counts: dict[str, int]
    run: str
    model: dict[str, Any] = field(default_factory=dict)
    motifs: list[dict[str, Any]] | None = None
    """The motifs that were scanned for, as the scan's summary has them."""
    measured: list[dict[str, Any]] | None = None
    """The motifs of the sample's own calls."""

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """A missing or damaged receipt vouches for nothing, nor does one that points out of the folder."""
        try:
            receipt = cls(**json.loads(path.read_bytes()))
            names = [*receipt.outputs, *receipt.files]
            is_sound = isinstance(receipt.genome, str) and isinstance(receipt.key, dict)
            return receipt if is_sound and all(name[0] != "." and "/" not in name for name in names) else None
        except (OSError, ValueError, TypeError, AttributeError, IndexError):
            return None

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @property
    def files(self) -> Digests:
        return {name: value for digests in self.outputs.values() for name, value in digests.items()}

    def has_settings(self, settings: Mapping[str, object]) -> bool:
        return all(self.key.get(name) == value for name, value in settings.items())

    def covers(self, key: dict[str, object], outputs: Iterable[Path]) -> bool:
        """Whether these outputs were made from this key, and are still as they were written."""
        return self.key == key and all(
            path.name in self.outputs
            and all(
                has_digest(path.with_name(name), value) for name, value in self.outputs[path.name].items()
            )
            for path in outputs
        )
