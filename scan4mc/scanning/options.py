"""What a scan can be asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath


@dataclass(frozen=True, kw_only=True)
class ScanOptions:
    """The command line's options, under the same names."""

    max_pvalue: float | None = None
    min_score: float | None = None
    all_sites: bool = False
    region: str | Sequence[str] | None = None
    regions: StrPath | None = None
    strand: str | None = None
    circular: bool = False
    prefilter: float | None = None
    bin_size: int | None = None
    threads: int | None = None
    chunk_size: int | None = None

    def __post_init__(self) -> None:
        if (self.max_pvalue is not None) + (self.min_score is not None) + self.all_sites > 1:
            raise InputError("choose one of a maximum p-value, a minimum score and all sites")
        for name in ("max_pvalue", "min_score", "prefilter"):
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise InputError(f"{name.replace('_', '-')} must be between 0 and 1, not {value}")
        for name in ("bin_size", "threads", "chunk_size"):
            if (value := getattr(self, name)) is not None and (value < 1 or value != int(value)):
                raise InputError(f"{name} must be a whole number of 1 or more, not {value}")
        if self.strand not in (None, "+", "-"):
            raise InputError(f"strand must be + or -, not {self.strand!r}")

    def describe(self) -> dict[str, Any]:
        """As JSON, less the threads and the chunk size, which never change a result."""
        described = {
            name: value for name, value in vars(self).items() if name not in ("threads", "chunk_size")
        }
        if self.regions is not None:
            described["regions"] = Path(self.regions).name
        if self.region is not None:
            described["region"] = [self.region] if isinstance(self.region, str) else list(self.region)
        for name in ("max_pvalue", "min_score", "prefilter"):
            if described[name] is not None:
                described[name] = float(described[name])
        return described
