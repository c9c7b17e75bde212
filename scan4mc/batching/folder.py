"""A batch's output folder, and the hidden one inside it that holds receipts and unfinished work.

A batch never writes over a file. It moves an outdated one aside, so that it no longer looks current, and
deletes it there once it has been made anew. What was not made again stays there: a file that has been
edited, one in a format that the run does not write, the result of another genome of the same name, and the
result of a genome that now fails.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from scan4mc.batching.receipts import Digests, Receipt, has_digest, with_indexes
from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, write_errors
from scan4mc.core.publishing import replace_file
from scan4mc.core.streams import file_status

SUMMARY_NAME, SURVEY_NAME, PAGE_NAME = "summary.tsv", "motifs.tsv", "report.html"
TABLE_NAMES = (SUMMARY_NAME, SURVEY_NAME, PAGE_NAME)
TABLES_STEM = "summary"
"""The receipt of this name claims the batch's tables, and the outputs that they list."""

_STATE = ".scan4mc"
_WORK_PREFIX, _ASIDE_PREFIX = "work-", "set-aside-"


def route_to(genome: StrPath, folder: StrPath) -> str:
    return os.path.relpath(os.path.realpath(genome), os.path.realpath(folder))


def read_receipts(folder: StrPath) -> dict[str, Receipt]:
    """The receipts of a folder, by the stem of their outputs."""
    receipts = {path.stem: Receipt.load(path) for path in sorted(Path(folder, _STATE).glob("*.json"))}
    return {stem: receipt for stem, receipt in receipts.items() if receipt is not None}


@dataclass(frozen=True)
class BatchFolder:
    path: Path
    work: Path
    """Every temporary file of this run, so that none outlives it, even if its worker is killed."""
    aside: Path
    """Where this run moves outdated files."""

    def receipt_path(self, stem: str) -> Path:
        return self.path / _STATE / f"{stem}.json"

    def set_aside(self, outputs: Iterable[str]) -> None:
        """Move these outputs and their indexes out of sight."""
        for name in with_indexes(outputs):
            if not os.path.lexists(self.path / name):
                continue
            place = self.aside / name
            # A name comes twice if a worker was lost just after it wrote the file.
            while os.path.lexists(place):
                place = place.with_name(f"{place.name}~")
            with write_errors(self.path / name):
                (self.path / name).rename(place)

    def install(self, stem: str, receipt: Receipt, drafts: Path, outputs: Sequence[str]) -> None:
        """Move outputs in from the folder `drafts`. Each gets the mode of the file that it succeeds."""
        self.set_aside(outputs)
        # The receipt comes first, so that a run which is killed leaves no file that none claims.
        (drafts / "receipt").write_text(receipt.to_json())
        (drafts / "receipt").replace(self.receipt_path(stem))
        for output in outputs:
            for name in receipt.outputs[output]:
                earlier = [file_status(self.aside / output), file_status(self.aside / name)]
                replace_file(drafts / name, self.path / name, earlier)

    def discard(self, earlier: Digests) -> None:
        """Delete those of these files that were set aside, and are just as a batch wrote them."""
        for name, expected in earlier.items():
            if has_digest(self.aside / name, expected):
                (self.aside / name).unlink()


@contextmanager
def claim_folder(path: StrPath) -> Iterator[BatchFolder]:
    """Make the folder, keep other batches out of it, and clear what a killed one left."""
    state = Path(os.path.realpath(path), _STATE)
    with ExitStack() as stack:
        with write_errors(path):
            state.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(state / "lock", timeout=0))
            except Timeout:
                raise OutputError(
                    f"another batch is writing to {path}. Wait for it, or choose another folder."
                ) from None
            for abandoned in filter(Path.is_dir, state.glob(f"{_WORK_PREFIX}*")):
                shutil.rmtree(abandoned, ignore_errors=True)
            work = _run_folder(state, _WORK_PREFIX)
            stack.callback(shutil.rmtree, work, ignore_errors=True)
            aside = _run_folder(state, f"{_ASIDE_PREFIX}{time.strftime('%Y%m%d-%H%M%S')}-")
            stack.callback(_remove_empty_asides, state)
        yield BatchFolder(state.parent, work, aside)


def _run_folder(state: Path, prefix: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=state))
    # Workers may run as another user of the folder's group.
    shutil.copymode(state, folder)
    return folder


def _remove_empty_asides(state: Path) -> None:
    for folder in state.glob(f"{_ASIDE_PREFIX}*"):
        with suppress(OSError):
            folder.rmdir()
