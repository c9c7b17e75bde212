"""A bounded queue of jobs, run one at a time. Each has a folder that lasts no longer than it does."""

import logging
import re
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from scan4mc.core.errors import InputError
from scan4mc.web.settings import ServerSettings

State = Literal["uploading", "queued", "running", "done", "failed"]

SERVER_FAULT = "The scan failed on the server, whose log has the cause."
CANCELLED = "This scan was cancelled, and its files were deleted."
_UNKNOWN = "There is no such scan. The server may have been restarted, which deletes every result."
_REMEMBERED_REMOVALS = 1000

log = logging.getLogger("scan4mc.web")


class QueueFullError(Exception):
    pass


class _RemovedError(Exception):
    pass


@dataclass
class Job:
    id: str
    folder: Path
    key: str | None = None
    """What its sender calls it, so that a request that is sent twice starts one scan."""
    asked: Any = None
    state: State = "uploading"
    stage: str = ""
    progress: float = 0.0
    error: str | None = None
    result: Any = None
    removed: bool = False
    future: Future[None] | None = field(default=None, repr=False)
    expiry: threading.Timer | None = field(default=None, repr=False)

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "failed")

    def advance(self, stage: str, done: int = 0, total: int = 0) -> None:
        """The work calls this often, as it is also where a removed job stops."""
        if self.removed:
            raise _RemovedError
        self.stage, self.progress = stage, done / max(total, 1)


class JobQueue:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._folder = tempfile.TemporaryDirectory(prefix="scan4mc-serve-")
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="scan4mc-job")
        self._jobs: dict[str, Job] = {}
        self._why_removed: dict[str, str] = {}
        self._lock = threading.RLock()

    def reserve(self, key: str | None = None) -> Job:
        """A place in the queue, held during the upload. Follow it with `start` or `remove`."""
        with self._lock:
            if sum(not job.is_finished for job in self._jobs.values()) >= self._settings.max_queue:
                raise QueueFullError
            # Knowing the id is what gives access to a job.
            name = secrets.token_hex(16)
            job = Job(name, Path(self._folder.name, name), key)
            job.folder.mkdir(parents=True, mode=0o700)
            self._jobs[name] = job
            return job

    def start(self, job: Job, work: Callable[[Job], Any]) -> None:
        with self._lock:
            if job.removed:
                return
            job.state = "queued"
            # The jobs stand in the order in which they will run.
            self._jobs[job.id] = self._jobs.pop(job.id)
            job.future = self._worker.submit(self._run, job, work)

    def get(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def with_key(self, key: str) -> Job | None:
        with self._lock:
            return next((job for job in self._jobs.values() if job.key == key), None)

    def why_missing(self, name: str) -> str:
        return self._why_removed.get(name, _UNKNOWN)

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            line = [other.id for other in self._jobs.values() if other.state in ("queued", "running")]
        return line.index(job.id) if job.id in line else 0

    def remove(self, job: Job, reason: str = CANCELLED) -> None:
        """Forget a job, stop it, and delete its files once it has stopped."""
        with self._lock:
            job.removed = True
            self._jobs.pop(job.id, None)
            self._why_removed.setdefault(job.id, reason)
            if len(self._why_removed) > _REMEMBERED_REMOVALS:
                del self._why_removed[next(iter(self._why_removed))]
            if job.expiry is not None:
                job.expiry.cancel()
        if job.future is None:
            _delete_files(job)
        else:
            job.future.cancel()
            job.future.add_done_callback(lambda _: _delete_files(job))

    def close(self) -> None:
        for job in list(self._jobs.values()):
            self.remove(job)
        self._worker.shutdown()
        self._folder.cleanup()

    def _run(self, job: Job, work: Callable[[Job], Any]) -> None:
        job.state = "running"
        try:
            job.result = work(job)
        except _RemovedError:
            return
        except InputError as error:
            job.error = re.sub(rf"{re.escape(str(job.folder))}/(\w+/)?", "", str(error))
        except Exception:  # Any other message may name the server's folders.
            log.exception("A scan failed")
            job.error = SERVER_FAULT
        if job.error:
            _delete_files(job)
        with self._lock:
            job.state = "failed" if job.error else "done"
            if not job.removed:
                self._expire_later(job)

    def _expire_later(self, job: Job) -> None:
        minutes, kept = self._settings.keep_minutes, self._settings.keep_scans
        expired = f"This scan has expired: the server keeps results for {minutes:g} minutes. Scan again."
        job.expiry = threading.Timer(60 * minutes, self.remove, [job, expired])
        job.expiry.daemon = True
        job.expiry.start()
        # Failures are counted apart, so that a run of bad files pushes out nobody's results.
        alike = [other for other in self._jobs.values() if other.state == job.state]
        for oldest in alike[:-kept]:
            self.remove(oldest, f"This scan is gone: the server keeps only the {kept} newest. Scan again.")


def _delete_files(job: Job) -> None:
    shutil.rmtree(job.folder, ignore_errors=True)
