"""Running one function over a stream of chunks on a Dask cluster, in order.

The chunks are read here and travel with their tasks, so workers need no access to any file. Every task can
be made again from what the scheduler holds, which is how a lost worker's chunks are redone.
"""

import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from scan4mc.core.errors import InputError, Scan4mcError, require_extra
from scan4mc.core.runtime import keep_freed_memory
from scan4mc.core.values import require_text
from scan4mc.core.version import __version__

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Result = TypeVar("Result")
Scheduler: TypeAlias = "str | Client | None"

# With two tasks a thread, a worker has its next one at hand when it finishes the first.
_TASKS_PER_THREAD = 2
_RECOUNT_SECONDS = 1


@contextmanager
def connect(scheduler: Scheduler) -> Iterator["Client | None"]:
    """A client of a cluster that has a worker. A client that the caller made is left open."""
    if scheduler is None:
        yield None
        return
    distributed = require_extra("distributed", "dask")
    with ExitStack() as stack:
        if isinstance(scheduler, distributed.Client):
            client = scheduler
        else:
            require_text("scheduler", scheduler)
            try:
                client = stack.enter_context(distributed.Client(scheduler, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(
                    f"cannot reach a Dask scheduler at {scheduler} ({error}). "
                    "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
                ) from error
        if not client.nthreads():
            # Even a quiet run says this, since it would otherwise seem to hang.
            print(
                f"The scheduler at {client.scheduler.address} has no workers: waiting for one.",
                file=sys.stderr,
            )
            client.wait_for_workers(1)
        yield client


def cluster_map(
    function: Callable[[Item], Result], items: Iterable[Item], client: "Client", items_per_task: int
) -> Generator[Result, None, None]:
    """The function is sent once, and a bounded number of tasks is alive. Closing the generator drops them."""
    distributed = require_extra("distributed", "dask")
    # A result of a task can be made again if its worker dies, which scattered data cannot.
    packed = client.submit(bytes, pickle.dumps(function), pure=False)
    unsent = iter(items)
    pending: deque[Any] = deque()
    recount_at = time.monotonic()
    try:
        while True:
            # Workers may join at any time.
            if time.monotonic() >= recount_at:
                most_alive = _TASKS_PER_THREAD * sum(client.nthreads().values()) + 1
                recount_at = time.monotonic() + _RECOUNT_SECONDS
            while len(pending) < most_alive and (group := list(islice(unsent, items_per_task))):
                pending.append(
                    client.submit(_run_group, __version__, packed, pickle.dumps(group), pure=False)
                )
            if not pending:
                return
            yield from pending.popleft().result()
    except distributed.KilledWorker as error:
        raise Scan4mcError("one worker after another died on a chunk. Give them more memory.") from error
    except CancelledError as error:
        raise Scan4mcError(f"the Dask cluster gave up the scan: {error}") from error
    finally:
        for future in (*pending, packed):
            future.release()


def _run_group(version: str, function: bytes, items: bytes) -> list[Any]:
    if version != __version__:
        raise Scan4mcError(f"a worker has scan4mc {__version__}, not {version}. Install one version on all.")
    return list(map(_unpacked(function), pickle.loads(items)))


@lru_cache(maxsize=4)
def _unpacked(function: bytes) -> Callable[[Any], Any]:
    keep_freed_memory()
    return pickle.loads(function)
