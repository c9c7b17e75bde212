"""Where a server listens, and how much it takes on."""

from collections.abc import Sequence
from dataclasses import dataclass

from scan4mc.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    """The command line's options, under the same names."""

    host: str = "127.0.0.1"
    port: int = 8000
    allow_host: Sequence[str] = ()
    max_mb: float = 200
    """The largest upload, and the largest size of each file in it after decompression."""
    max_queue: int = 4
    """How many scans may be uploading, waiting or running."""
    keep_minutes: float = 60
    keep_scans: int = 20
    threads: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise InputError(f"the port must be between 0 and 65535, not {self.port}")
        for name in ("max_mb", "max_queue", "keep_minutes", "keep_scans"):
            if not 0 < (value := getattr(self, name)) <= 1_000_000:
                raise InputError(f"{name.replace('_', '-')} must be above 0 and at most 1000000, not {value}")

    @property
    def max_bytes(self) -> int:
        return int(self.max_mb * 1e6)

    @property
    def size_refusal(self) -> str:
        return (
            f"The FASTA is larger than this server's limit of {self.max_mb:g} MB, uncompressed. "
            "The scan4mc command has no such limit, and `scan4mc serve --max-mb` raises this one."
        )
