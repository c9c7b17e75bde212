"""What was written for a genome, and from what. A rerun skips a genome on the strength of this alone."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, read_errors, staged, write_errors
from scan4mc.outputs import index_paths


def digest(path: StrPath) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_digest(path: StrPath) -> str:
    with read_errors(path):
        if Path(path).exists() and not Path(path).is_file():
            raise InputError("not a regular file. A batch reads each input more than once.", path)
        return digest(path)


def output_digests(path: Path) -> dict[str, str]:
    """Of an output and its index, by file name."""
    return {file.name: digest(file) for file in (path, *index_paths(path)) if file.is_file()}


@dataclass(frozen=True)
class Receipt:
    genome: str
    """Its path from the output folder, so that the two can move together."""
    key: dict[str, object]
    """All that decides the rows."""
    outputs: dict[str, dict[str, str]]
    counts: dict[str, int]
    run: str

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """A missing or damaged receipt vouches for nothing."""
        try:
            return cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def save(self, path: Path) -> None:
        with staged(path) as draft, write_errors(path):
            draft.write_text(json.dumps(asdict(self), indent=1))

    def covers(self, key: dict[str, object], outputs: Iterable[Path]) -> bool:
        return self.key == key and all(
            self.outputs.get(path.name) == output_digests(path) for path in outputs
        )
