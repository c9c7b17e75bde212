"""A model that is the motifs of a lab's calls, and calls their sites and nothing else."""

from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.methylome.discovery import FoundMotif, MotifReport
from scan4mc.methylome.discovery.genes import link_enzymes
from scan4mc.methylome.discovery.report import in_brief
from scan4mc.models.motif_model import motif_model
from scan4mc.models.motifs import LOWEST_MOTIF_SCORE, MotifEntry, MotifScorer
from scan4mc.training.own_calls.blocks import BlockRole, GenomeBlocks
from scan4mc.training.own_calls.measure import PositiveStates, score_sample, tally_on_calls
from scan4mc.training.own_calls.provenance import NO_FIGURE_FROM_A_TABLE, calls_provenance, describe_calls
from scan4mc.training.performance import Performance
from scan4mc.training.trained import MIN_SITES, Training, measured_fields

_MOSTLY_UNEXPLAINED = (
    "{share:.0%} of the calls are in no motif. The model takes them for errors, and they count against its "
    "recall."
)
_NO_FIGURE_FROM_FEW_SITES = (
    "There is no held-out accuracy: the held-out blocks have no call, or too few bases outside the motifs "
    "were measured."
)


def train_on_motifs(
    calls: Calls,
    report: MotifReport,
    positives: PositiveStates,
    blocks: GenomeBlocks | None,
    seed: int,
    threads: int | None,
) -> Training:
    """`report` is that of a motif table, with no `blocks`, or that of the blocks that are not held out."""
    linked = link_enzymes(calls, report, None, threads)
    called = [row for row in linked.motifs if row.is_called]
    entries = [_entry(calls, linked, row) for row in called]
    others = [_entry(calls, linked, row) for row in linked.others if row.is_called]
    provenance = {**calls_provenance(calls), "motifs": [row._asdict() for row in called]}
    notes = []
    if weak := [row.label for row in report.motifs if not row.is_called]:
        notes.append(f"Left out as weak: {in_brief(weak)}")
    held_out = None
    if blocks is None:
        notes += [*report.notes, NO_FIGURE_FROM_A_TABLE]
    else:
        if 2 * report.unexplained > report.calls:
            notes.append(_MOSTLY_UNEXPLAINED.format(share=report.unexplained / report.calls))
        provenance |= {"seed": seed, **blocks.provenance()}
        if (held_out := _measure(MotifScorer(entries), blocks, positives)) is None:
            notes.append(_NO_FIGURE_FROM_FEW_SITES)
    model = motif_model(
        entries,
        others=others,
        modifications=list(positives),
        training_data=describe_calls(calls, positives),
        **measured_fields(held_out, provenance),
    )
    return Training(model, held_out, called, notes)


def _entry(calls: Calls, report: MotifReport, row: FoundMotif) -> MotifEntry:
    makers = report.makers.get((row.as_motif, row.bin), [])
    return MotifEntry(
        row.as_motif,
        row.fraction,
        "calls" if calls.table is None else "table",
        genes=tuple(enzyme.locus for enzyme in makers),
        nearest=tuple(enzyme.nearest for enzyme in makers),
    )


def _measure(scorer: MotifScorer, blocks: GenomeBlocks, positives: PositiveStates) -> Performance | None:
    """A pileup of the motifs alone cannot show whether a model is right to call nothing else."""
    test = blocks.calls_in(BlockRole.TEST)
    outside = sum((score_sample(scorer, test, name, [State.UNMODIFIED])[0] == 0).sum() for name in positives)
    if outside < MIN_SITES or not any(test.count(states, name) for name, states in positives.items()):
        return None
    return Performance.of(tally_on_calls(scorer, test, positives), LOWEST_MOTIF_SCORE, blocks.describe_test())
