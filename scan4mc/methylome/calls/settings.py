"""Which rows of a calls file count. This module is light enough for `--help` to import."""

from dataclasses import dataclass

from scan4mc.core.errors import InputError

MIN_CALLED = 0.15
"""The least share of its sites that a reported motif has called."""

_MAX_UNMODIFIED_FRACTION = 0.2


@dataclass(frozen=True)
class CallSettings:
    min_qv: float = 30
    """The least detection QV of a call in GFF."""
    min_identification_qv: float = 0
    """The least confidence in the type of a call in GFF."""
    min_coverage: float = 10
    """The fewest reads that make a base measured."""
    min_fraction: float = 0.66
    """The least share of reads modified in a call, and of sites detected in a row of a motif table."""
    combined_motif: str | None = None
    """The motif whose strands were combined in a bedMethyl file, as modkit had it, such as "CCGG,0"."""

    def __post_init__(self) -> None:
        for name in ("min_qv", "min_identification_qv", "min_coverage"):
            if not getattr(self, name) >= 0:
                raise InputError(f"--{name.replace('_', '-')} is 0 or more, not {getattr(self, name):g}")
        require_share("--min-fraction", self.min_fraction)

    @property
    def max_unmodified_fraction(self) -> float:
        """Up to here, modified reads are taken for base-calling errors."""
        return min(_MAX_UNMODIFIED_FRACTION, self.min_fraction / 2)


def require_share(option: str, value: float) -> None:
    if not 0 < value <= 1:
        raise InputError(f"{option} is above 0 and at most 1, such as 0.5 for 50%, not {value:g}")
