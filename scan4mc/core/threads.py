"""Working through a stream on several threads: in order, and with a bounded number of items alive."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough to keep the threads busy while the caller waits for the disk.
_SPARE_ITEMS = 4


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Generator[Result, None, None]:
    """The caller's thread draws the items. Closing the generator stops the other threads."""
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="scan4mc")
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads + _SPARE_ITEMS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def drawn_ahead(items: Iterator[Item]) -> Generator[Item, None, None]:
    """Another thread draws each item while the caller works on the one before."""
    with ThreadPoolExecutor(1, thread_name_prefix="scan4mc") as pool:
        coming = pool.submit(list, islice(items, 1))
        while drawn := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield drawn[0]
