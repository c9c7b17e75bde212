"""How well a model finds a lab's own calls among all the bases that were assessed, and each motif's."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.modifications import ALL_MODIFICATIONS
from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.methylome.calls.formats import MOTIF_TABLE
from scan4mc.methylome.discovery import find_motifs
from scan4mc.methylome.discovery.tallies import MotifTally
from scan4mc.models.model import Model
from scan4mc.training.own_calls.blocks import unseen_calls
from scan4mc.training.own_calls.measure import positive_states, sample_size, score_sites, tally_on_calls
from scan4mc.training.performance import Performance


class MotifRecall(NamedTuple):
    motif: str
    position: int
    modification: str
    bin: str | None
    status: str
    sites: int
    """The motif's called sites that were scored."""
    recall: float


@dataclass(frozen=True)
class CallsEvaluation(Performance):
    by_motif: list[MotifRecall]
    """One row for each motif that the calls themselves have, whatever the model."""

    def describe_motifs(self) -> str:
        lines = ["Recall by motif:" if self.by_motif else "The calls have no motif to give a recall for."]
        for row in self.by_motif:
            where = "" if row.bin is None else f" in {row.bin}"
            name = f"{row.motif}:{row.position}:{row.modification}{where}"
            lines.append(f"  {name:<28} {row.recall:.3f} of {row.sites:,} sites ({row.status})")
        return "\n".join(lines)

    def __str__(self) -> str:
        return f"{super().__str__()}\n{self.describe_motifs()}"


def evaluate_on_calls(model: Model, calls: Calls, *, threads: int | None = None) -> CallsEvaluation:
    """If `train` made the model from this genome, the blocks that it learned from are left out."""
    positives = positive_states(calls, calls.measured(model.modifications))
    unseen = unseen_calls(calls, model.info.provenance)
    where = "all the bases assessed" if unseen is None else "the blocks that the model was not trained on"
    tested = unseen or calls
    kinds = " or ".join(model.modifications)
    for count, missing in (
        (sum(tested.count(states, each) for each, states in positives.items()), f"{kinds} call"),
        (sum(tested.count([State.UNMODIFIED], each) for each in positives), "unmodified base"),
    ):
        if not count:
            raise InputError(
                f"there is no {missing} among {where}. Rows: {calls.report.describe_rows()}.",
                calls.report.source,
            )
    if _is_its_own_table(model, calls):
        where = (
            "the sites of a motif table of the genome whose table made the model, so this is no test of it"
        )
    overall = Performance.of(tally_on_calls(model.scorer, tested, positives), model.call_score.item(), where)
    return CallsEvaluation(**asdict(overall), by_motif=_recall_by_motif(model, calls, tested, threads))


def _is_its_own_table(model: Model, calls: Calls) -> bool:
    made_from = model.info.provenance.get("calls", {})
    both_tables = calls.table is not None and made_from.get("format") == MOTIF_TABLE
    return both_tables and made_from.get("genome_sha256") == calls.genome.checksum()


def _recall_by_motif(model: Model, calls: Calls, tested: Calls, threads: int | None) -> list[MotifRecall]:
    report = find_motifs(calls, modification=ALL_MODIFICATIONS, enzymes=False, threads=threads)
    rows = []
    for row in report.motifs:
        if row.modification in model.modifications:
            part = tested.of_records(report.records[row.as_motif, row.bin])
            sites = MotifTally.of(part, row.as_motif).called
            sample = sites[:: len(sites) // sample_size(model.scorer) + 1]
            if len(scores := score_sites(model.scorer, part, row.modification, sample)):
                recall = float(np.mean(scores >= model.call_score))
                rows.append(
                    MotifRecall(
                        row.motif, row.position, row.modification, row.bin, row.status, len(scores), recall
                    )
                )
    return rows
