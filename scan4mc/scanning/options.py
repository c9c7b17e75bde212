"""What a scan can be asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from scan4mc.core.errors import InputError, suggest
from scan4mc.core.files import StrPath
from scan4mc.core.values import as_flag, as_share, as_texts, as_whole_number, require_path

if TYPE_CHECKING:
    from scan4mc.models.model import Model

_CONVERTERS = {
    **dict.fromkeys(("max_pvalue", "min_score", "prefilter"), as_share),
    **dict.fromkeys(("bin_size", "threads", "chunk_size"), as_whole_number),
    **dict.fromkeys(("all_sites", "circular"), as_flag),
    "region": as_texts,
}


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
        for name, convert in _CONVERTERS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, convert(name.replace("_", "-"), value))
        if (self.max_pvalue is not None) + (self.min_score is not None) + bool(self.all_sites) > 1:
            raise InputError("choose one of a maximum p-value, a minimum score and all sites")
        if self.regions is not None:
            require_path("regions", self.regions)
        if self.strand not in (None, "+", "-"):
            raise InputError(f"strand must be + or -, not {self.strand!r}")

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in keywords.keys() - known:
            raise InputError(f"unknown option {name!r}. {suggest(name, known)}")
        return cls(**keywords)

    @property
    def strands(self) -> tuple[bool, bool]:
        """Whether the plus strand is scanned, and whether the minus strand is."""
        return self.strand != "-", self.strand != "+"

    def lowest_score(self, model: "Model") -> np.float32:
        """The lowest score that `max_pvalue` or `min_score` selects, or else the lowest that is a call."""
        if self.max_pvalue is not None:
            return model.min_score_for(self.max_pvalue)
        return model.call_score if self.min_score is None else np.float32(self.min_score)

    def describe(self) -> dict[str, Any]:
        """The options as JSON, less the threads and the chunk size, which never change a result."""
        described = {
            name: value for name, value in vars(self).items() if name not in ("threads", "chunk_size")
        }
        if self.regions is not None:
            described["regions"] = Path(self.regions).name
        if self.region is not None:
            described["region"] = list(self.region)
        return described
