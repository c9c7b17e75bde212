"""What is done for one genome, in a thread here or on a worker."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from scan4mc.api import scan_to
from scan4mc.batching.folder import BatchFolder, route_to
from scan4mc.batching.receipts import Receipt, input_digest, output_digests
from scan4mc.choice import ModelChoice
from scan4mc.core.errors import OutputError, Scan4mcError
from scan4mc.core.files import staged, write_errors
from scan4mc.core.version import __version__
from scan4mc.models.model import Model
from scan4mc.scanning.options import ScanOptions

OnProgress = Callable[[int, int], None] | None

_COUNTS = ("records", "bases", "scored", "called")

_load_model = lru_cache(maxsize=32)(Model.load)


@dataclass(frozen=True)
class Outcome:
    status: Literal["scanned", "skipped", "failed"]
    receipt: Receipt | None = None
    error: str = ""

    @classmethod
    def failure(cls, error: BaseException) -> Self:
        message = str(error) if isinstance(error, Scan4mcError) else f"{type(error).__name__}: {error}"
        return cls("failed", error=" ".join(message.split()))


@dataclass(frozen=True)
class GenomeTask:
    """Small and plain, with absolute paths, since it travels to other machines."""

    genome: Path
    calls: Path | None
    folder: BatchFolder
    stem: str
    suffixes: tuple[str, ...]
    choice: ModelChoice
    model_file: Path | None
    options: ScanOptions
    settings: dict[str, object]
    """All that decides the rows, but for the genome."""

    @property
    def outputs(self) -> list[str]:
        return [f"{self.stem}{suffix}" for suffix in self.suffixes]


def scan_genome(task: GenomeTask, on_progress: OnProgress = None) -> Outcome:
    """Safe to repeat, as a cluster does when it loses a worker."""
    try:
        _check_worker(task)
        with write_errors(task.folder.path / task.outputs[0]):
            receipt = _bring_up_to_date(task, on_progress)
    except Exception as error:  # Whatever befalls one genome, the others go on.
        return Outcome.failure(error)
    return Outcome("scanned" if receipt.run == task.folder.work.name else "skipped", receipt)


def _check_worker(task: GenomeTask) -> None:
    if task.settings["version"] != __version__:
        raise Scan4mcError(
            f"a worker has scan4mc {__version__}, not {task.settings['version']}. Install one version on all."
        )
    if not task.folder.work.is_dir():
        raise OutputError(f"a worker cannot see {task.folder.path}. Choose a folder that all of them share.")


def _bring_up_to_date(task: GenomeTask, on_progress: OnProgress) -> Receipt:
    folder, route = task.folder, route_to(task.genome, task.folder.path)
    key = {**task.settings, "genome": input_digest(task.genome)}
    if task.calls is not None:
        key["calls"] = input_digest(task.calls)
    earlier = Receipt.load(folder.receipt_path(task.stem))
    if earlier is not None and earlier.covers(key, [folder.path / name for name in task.outputs]):
        if earlier.genome != route:
            with staged(folder.receipt_path(task.stem)) as draft:
                draft.write_text(replace(earlier, genome=route).to_json())
        return earlier

    # The outputs in other formats stay only if they were made in the same way.
    still_current = earlier.outputs if earlier is not None and earlier.key == key else {}
    if earlier is not None and earlier.key != key:
        folder.set_aside(earlier.outputs)
    with tempfile.TemporaryDirectory(dir=folder.work) as scratch:
        drafts = [Path(scratch, name) for name in task.outputs]
        findings = _scan(task, drafts, on_progress)
        outputs = {**still_current, **{draft.name: output_digests(draft) for draft in drafts}}
        receipt = Receipt(route, key, outputs, run=folder.work.name, **findings)
        folder.install(task.stem, receipt, Path(scratch), task.outputs)
    if earlier is not None and earlier.key.get("genome") == key["genome"]:
        for output in task.outputs:
            folder.discard(earlier.outputs.get(output, {}))
    return receipt


def _scan(task: GenomeTask, drafts: list[Path], on_progress: OnProgress) -> dict[str, Any]:
    """Write the drafts, and return what the receipt keeps for the batch's tables."""
    choice = task.choice
    if task.model_file is not None:
        choice = replace(choice, model=_load_model(task.model_file), modification=None)
    summary = scan_to(
        task.genome, drafts, progress=on_progress or False, **vars(choice), **vars(task.options)
    )
    counts = {name: getattr(summary, name) for name in _COUNTS}
    if summary.enzymes is not None:
        counts["unassigned_enzymes"] = summary.enzymes["unassigned"]
    return {
        "counts": counts,
        "model": {name: summary.model.get(name) for name in ("method", "checksum")},
        "motifs": summary.motifs,
        "measured": _measure(task, summary.model["modifications"]),
    }


def _measure(task: GenomeTask, modifications: list[str]) -> list[dict[str, Any]] | None:
    """The motifs of the sample's calls, of the modifications that were scanned for."""
    if task.calls is None:
        return None
    from scan4mc.methylome.discovery import measured_motifs

    found = measured_motifs(
        task.genome,
        task.calls,
        bins=task.choice.bins,
        per_record=task.choice.per_record,
        circular=task.options.circular,
        threads=task.options.threads,
    )
    return [row._asdict() for row in found if row.modification in modifications]
