"""What the process may use, and how it shows progress."""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm


def usable_cores() -> int:
    """The cores granted to this process, which under a scheduler are fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def keep_freed_memory() -> None:
    """Spare a scan the page faults of getting each chunk's arrays from the system anew.

    glibc's malloc keeps up to twice the largest block that was freed, for blocks under 32 MB.
    """
    bytes(31 << 20)


def progress_bar(total: int | None, description: str, *, show: bool, unit: str = "it") -> "tqdm":
    """A bar on stderr. It redraws rarely where stderr is a log file."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        total=total,
        desc=description,
        unit=unit,
        unit_scale=total is None or total > 9999,
        disable=not show,
        mininterval=interval,
        maxinterval=max(10, interval),
    )
