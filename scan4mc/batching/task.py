"""What is done for one genome, in a thread here or on a worker."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from scan4mc.api import scan_to
from scan4mc.batching.folder import BatchFolder
from scan4mc.batching.receipts import Receipt, input_digest, output_digests
from scan4mc.core.errors import OutputError, Scan4mcError
from scan4mc.core.files import refuse_overwriting, write_errors
from scan4mc.core.version import __version__
from scan4mc.models.model import Model
from scan4mc.outputs import remove_indexes

COUNTS = ("records", "bases", "scored", "called")

_load_model = lru_cache(maxsize=32)(Model.load)


@dataclass(frozen=True)
class Outcome:
    status: Literal["scanned", "skipped", "failed"]
    counts: dict[str, int] = field(default_factory=dict)
    error: str = ""

    @classmethod
    def failure(cls, error: BaseException) -> Self:
        message = str(error) if isinstance(error, Scan4mcError) else f"{type(error).__name__}: {error}"
        return cls("failed", error=" ".join(message.split()))


@dataclass(frozen=True)
class GenomeTask:
    """Small and plain, with absolute paths, since it travels to other machines."""

    genome: Path
    folder: BatchFolder
    stem: str
    suffixes: tuple[str, ...]
    model_file: Path
    species: str | None
    options: dict[str, Any]
    settings: dict[str, object]
    """All that decides the rows, but for the genome."""

    @property
    def outputs(self) -> list[Path]:
        return [self.folder.path / f"{self.stem}{suffix}" for suffix in self.suffixes]


def scan_genome(task: GenomeTask, on_progress: Callable[[int, int], None] | None = None) -> Outcome:
    """Safe to repeat, as a cluster does when it loses a worker."""
    try:
        _check_worker(task)
        key = {**task.settings, "genome": input_digest(task.genome)}
        receipt = Receipt.load(task.folder.receipt_path(task.stem))
        if receipt is None or not receipt.covers(key, task.outputs):
            receipt = _scan(task, key, on_progress)
    except Exception as error:  # Whatever befalls one genome, the others go on.
        return Outcome.failure(error)
    return Outcome("scanned" if receipt.run == task.folder.work.name else "skipped", receipt.counts)


def _check_worker(task: GenomeTask) -> None:
    if task.settings["version"] != __version__:
        raise Scan4mcError(
            f"a worker has scan4mc {__version__}, not {task.settings['version']}. Install one version on all."
        )
    if not task.folder.work.is_dir():
        raise OutputError(f"a worker cannot see {task.folder.path}. Choose a folder that all of them share.")


def _scan(
    task: GenomeTask, key: dict[str, object], on_progress: Callable[[int, int], None] | None
) -> Receipt:
    folder = task.folder
    refuse_overwriting(task.outputs, [task.genome])
    with write_errors(task.outputs[0]), tempfile.TemporaryDirectory(dir=folder.work) as scratch:
        drafts = [Path(scratch, output.name) for output in task.outputs]
        model = _load_model(task.model_file)
        summary = scan_to(
            task.genome, drafts, task.species, model=model, progress=on_progress or False, **task.options
        )
        digests = {draft.name: output_digests(draft) for draft in drafts}
        counts = {name: getattr(summary, name) for name in COUNTS}
        receipt = Receipt(folder.route_to(task.genome), key, digests, counts, folder.work.name)
        receipt.save(Path(scratch, "receipt"))

        for output in task.outputs:
            remove_indexes(output)
            for name in digests[output.name]:
                Path(scratch, name).replace(folder.path / name)
        Path(scratch, "receipt").replace(folder.receipt_path(task.stem))
    return receipt
