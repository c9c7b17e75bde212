"""A batch's output folder, and the hidden one inside it that holds receipts and unfinished work."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from scan4mc.batching.receipts import Receipt
from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, write_errors

SUMMARY_NAME = "summary.tsv"

_STATE = ".scan4mc"
_WORK_PREFIX = "work-"


@dataclass(frozen=True)
class BatchFolder:
    path: Path
    work: Path
    """Every temporary file of this run, so that none outlives it, even if its worker is killed."""

    def receipt_path(self, stem: str) -> Path:
        return self.path / _STATE / f"{stem}.json"

    def route_to(self, genome: StrPath) -> str:
        return os.path.relpath(os.path.realpath(genome), self.path)

    def owners(self) -> dict[str, str]:
        """For each name in use, the route to the genome that has it."""
        receipts = {path.stem: Receipt.load(path) for path in sorted((self.path / _STATE).glob("*.json"))}
        return {stem: receipt.genome for stem, receipt in receipts.items() if receipt is not None}


@contextmanager
def claim_folder(path: StrPath) -> Iterator[BatchFolder]:
    """Make the folder, keep other batches out of it, and clear what a killed one left."""
    state = Path(path).resolve() / _STATE
    with ExitStack() as stack:
        with write_errors(path):
            state.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(state / "lock", timeout=0))
            except Timeout:
                raise OutputError(
                    f"another batch is writing to {path}. Wait for it, or choose another folder."
                ) from None
            for abandoned in state.glob(f"{_WORK_PREFIX}*/"):
                if abandoned.is_dir():
                    shutil.rmtree(abandoned, ignore_errors=True)
            work = Path(tempfile.mkdtemp(prefix=_WORK_PREFIX, dir=state))
            stack.callback(shutil.rmtree, work, ignore_errors=True)
            # Workers may run as another user of the folder's group.
            shutil.copymode(state, work)
        yield BatchFolder(state.parent, work)
