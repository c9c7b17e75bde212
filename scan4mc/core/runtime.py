"""What the process may use, and how it shows progress."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm

_BLAS_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Arrow follows OpenMP's variable, and JAX follows NPROC.
_THREAD_VARIABLES = (*_BLAS_VARIABLES, "OMP_NUM_THREADS", "NPROC")
_LARGEST_KEPT_BLOCK = 31 << 20


def usable_cores() -> int:
    """The cores granted to this process, which under a scheduler are fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def library_threads(threads: int) -> Iterator[None]:
    """Hold BLAS, OpenMP, Arrow and JAX to this many threads, whether they are loaded already or later."""
    from threadpoolctl import threadpool_limits

    before = {name: os.environ.get(name) for name in _THREAD_VARIABLES}
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(threads)))
    try:
        with threadpool_limits(threads):
            yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def calm_libraries() -> None:
    """Set the defaults of a whole process, before NumPy is imported.

    BLAS and OpenMP threads spin while they wait for each other, which on a busy machine makes a fit many
    times slower than one thread would be.
    """
    for name in _BLAS_VARIABLES:
        os.environ.setdefault(name, os.environ.get("OMP_NUM_THREADS", "1"))
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def keep_freed_memory() -> None:
    """Spare a scan the page faults of getting each chunk's arrays from the system anew.

    glibc's malloc keeps up to twice the largest block that it has seen freed, for blocks under 32 MB. So
    allocating one such block and freeing it is enough.
    """
    block = bytes(_LARGEST_KEPT_BLOCK)
    del block


class _LogLines:
    """What tqdm draws, as whole lines. A log file cannot redraw one."""

    def write(self, text: str) -> None:
        if line := text.strip():
            print(line, file=sys.stderr, flush=True)

    def flush(self) -> None:
        pass


def progress_bar(total: int | None, description: str, *, show: bool, unit: str = "it") -> "tqdm":
    """A bar on stderr. Where that is a log file, it is a line every half minute."""
    from tqdm import tqdm

    on_terminal = sys.stderr.isatty()
    interval = 0.2 if on_terminal else 30
    return tqdm(
        total=total,
        desc=description,
        unit=unit,
        unit_scale=total is None or total > 9999,
        disable=not show,
        file=sys.stderr if on_terminal else _LogLines(),
        # tqdm moves the cursor to stack bars, unless each is told that it is the first.
        position=None if on_terminal else 0,
        mininterval=interval,
        maxinterval=max(10, interval),
    )
