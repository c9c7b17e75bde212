"""Running tasks here or on a Dask cluster. Each runner yields (task number, outcome) as they end."""

import threading
from collections.abc import Generator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from typing import TYPE_CHECKING

from scan4mc.batching.task import GenomeTask, Outcome, scan_genome
from scan4mc.core.errors import require_extra

if TYPE_CHECKING:
    from distributed import Client

Outcomes = Generator[tuple[int, Outcome], None, None]


def run_here(tasks: Mapping[int, GenomeTask], at_once: int) -> Outcomes:
    """Threads share one start-up and one copy of each model. Closing the generator stops them."""
    stopped = threading.Event()

    def stop_if_asked(done: int, total: int) -> None:
        if stopped.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(at_once, thread_name_prefix="scan4mc-batch")
    try:
        numbers = {pool.submit(scan_genome, task, stop_if_asked): number for number, task in tasks.items()}
        for future in as_completed(numbers):
            yield numbers[future], future.result()
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def run_on_cluster(tasks: Mapping[int, GenomeTask], client: "Client") -> Outcomes:
    """Dask gives a lost worker's genomes to another."""
    distributed = require_extra("distributed", "dask")
    futures = client.map(scan_genome, list(tasks.values()), pure=False)
    numbers = {future.key: number for future, number in zip(futures, tasks, strict=True)}
    try:
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except distributed.KilledWorker:
                outcome = Outcome(
                    "failed", error="one worker after another died on it. Give them more memory."
                )
            except Exception as error:  # The scheduler is gone, or the worker lacks scan4mc.
                outcome = Outcome.failure(error)
            # Otherwise a finished genome would be done again if its worker died.
            future.release()
            yield numbers[future.key], outcome
    finally:
        for future in futures:
            future.release()
