"""From a lab's calls to the motifs of each of its organisms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scan4mc.core.files import StrPath
from scan4mc.core.modifications import ALL_MODIFICATIONS, wanted_modifications
from scan4mc.core.motifs import Motif
from scan4mc.core.runtime import usable_cores
from scan4mc.core.values import as_whole_number
from scan4mc.genome.open import GenomeSource
from scan4mc.genome.organisms import NO_ORGANISM
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.methylome.calls.motif_table import TableMotif
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.calls.settings import MIN_CALLED, require_share
from scan4mc.methylome.discovery.genes import link_enzymes
from scan4mc.methylome.discovery.organism import RecordGroup, search_organism
from scan4mc.methylome.discovery.report import CALLED, WEAK, FoundMotif, MotifReport, in_brief
from scan4mc.methylome.discovery.tallies import MotifTally


class _Finding(NamedTuple):
    row: FoundMotif
    records: Positions


def find_motifs(
    calls: Calls,
    *,
    min_called: float = MIN_CALLED,
    modification: str | None = None,
    enzymes: bool = True,
    enzyme_model: StrPath | None = None,
    threads: int | None = None,
) -> MotifReport:
    """The motifs that have at least `min_called` of their sites called. A motif table gives its own.

    Every modification is searched, and `modification` says which to list: 4mC, 5mC, 6mA or all.
    With `enzymes`, the genome's methyltransferase genes are found and linked to the motifs.
    """
    require_share("--min-called", min_called)
    threads = usable_cores() if threads is None else as_whole_number("threads", threads)
    wanted = wanted_modifications(modification)
    measured = calls.measured(wanted)
    notes = [_not_measured(calls, name) for name in wanted if name not in measured]
    if left_out := np.count_nonzero(calls.organisms.of_record == NO_ORGANISM):
        notes.append(f"Records that are in no bin were left out: {left_out:,}.")

    findings: list[_Finding] = []
    methylomes: list[set[Motif]] = []
    for name, records in zip(calls.organisms.names, calls.organisms.records(), strict=True):
        if calls.table is not None:
            found = list(_from_table(calls, name, records, calls.table[name], min_called))
            notes += _describe_uncalled(calls.table[name], wanted)
            methylomes.append({row.as_motif for row, _ in found if row.total})
        else:
            groups = search_organism(calls, records, min_called, threads)
            found = list(_from_groups(calls, name, groups))
            notes += _describe_groups(calls, name, groups, wanted)
            notes += _describe_untyped(calls, found, wanted)
            methylomes += [set(group.called) for group in groups]
        findings += sorted(found, key=lambda each: (not each.row.is_called, -each.row.called, each.row.motif))

    listed = [finding for finding in findings if finding.row.modification in wanted]
    report = MotifReport(
        motifs=[finding.row for finding in listed],
        calls=sum(calls.count([State.CALLED], name) for name in measured),
        unexplained=sum(_unexplained(calls, name, listed) for name in measured),
        others=[row for row, _ in findings if row.modification not in wanted],
        notes=list(dict.fromkeys(notes)),
        records={(row.as_motif, row.bin): records for row, records in findings},
        is_mixed=_are_mixed(methylomes, wanted),
    )
    return link_enzymes(calls, report, enzyme_model, threads) if enzymes else report


def measured_motifs(
    genome: GenomeSource,
    calls: StrPath,
    *,
    bins: StrPath | None = None,
    per_record: bool = False,
    circular: bool = False,
    modification: str | None = ALL_MODIFICATIONS,
    threads: int | None = None,
) -> list[FoundMotif]:
    """The called motifs of a file of calls, found with the default settings and without their enzymes."""
    read = read_calls(genome, calls, bins=bins, per_record=per_record, circular=circular)
    report = find_motifs(read, modification=modification, enzymes=False, threads=threads)
    return [row for row in report.motifs if row.is_called]


def _from_table(
    calls: Calls, name: str | None, records: Positions, rows: Sequence[TableMotif], min_called: float
) -> Iterator[_Finding]:
    """The table's own fractions stand, and only the sites are counted."""
    rows = [row for row in rows if row.is_called and (row.fraction is None or row.fraction >= min_called)]
    part = calls.of_records(records) if rows else calls
    for row in {row.motif: row for row in rows}.values():
        motif, fraction = row.motif, 1.0 if row.fraction is None else row.fraction
        total = len(MotifTally.of(part, motif).assessed)
        counts = (fraction, round(fraction * total), total)
        yield _Finding(
            FoundMotif(motif.letters, motif.position, *counts, motif.modification, name, row.level), records
        )


def _from_groups(calls: Calls, name: str | None, groups: list[RecordGroup]) -> Iterator[_Finding]:
    """Each motif once, counted over the groups that have it."""
    for motif in dict.fromkeys(motif for group in groups for motif in (*group.called, *group.weak)):
        callers = [group.records for group in groups if motif in group.called]
        holders = callers or [group.records for group in groups if motif in group.weak]
        tally = MotifTally.of(calls.of_records(np.sort(np.concatenate(holders))), motif)
        row = FoundMotif(
            motif=motif.letters,
            position=motif.position,
            fraction=tally.fraction,
            called=len(tally.called),
            total=len(tally.assessed),
            modification=motif.modification,
            bin=name,
            level=tally.level,
            status=CALLED if callers else WEAK,
        )
        # Records with no motif at all may be an unmethylated plasmid of the same cell, whose sites matter.
        unmodified = [group.records for group in groups if not group.called]
        yield _Finding(row, np.unique(np.concatenate([*holders, *unmodified])))


def _are_mixed(methylomes: list[set[Motif]], wanted: Sequence[str]) -> bool:
    listed = [{motif for motif in motifs if motif.modification in wanted} for motifs in methylomes]
    return set().union(*listed) not in listed


def _unexplained(calls: Calls, modification: str, findings: list[_Finding]) -> int:
    is_left = calls.tracks[modification].states == State.CALLED.value
    for row, records in findings:
        if row.modification == modification:
            is_left[calls.genome.motif_sites_on(row.as_motif, records)] = False
    return int(np.count_nonzero(is_left))


def _not_measured(calls: Calls, modification: str) -> str:
    if modification in calls.report.unusable:
        return f"No row of {modification} is usable: {calls.report.unusable[modification]}."
    return f"The file has no row of {modification}, so it does not show whether there is any."


def _describe_uncalled(rows: Sequence[TableMotif], wanted: Sequence[str]) -> list[str]:
    uncalled = [row for row in rows if not row.is_called and row.motif.modification in wanted]
    names = [
        str(row.motif) if row.fraction is None else f"{row.motif} ({row.fraction:.2f})" for row in uncalled
    ]
    return [f"Left out as weak or under --min-fraction: {in_brief(names)}."] if names else []


def _describe_untyped(calls: Calls, findings: list[_Finding], wanted: Sequence[str]) -> list[str]:
    names = []
    for row, records in findings:
        if row.is_called and row.modification in wanted and calls.count([State.UNTYPED], row.modification):
            track, sites = calls.tracks[row.modification], calls.genome.motif_sites_on(row.as_motif, records)
            if not track.are(sites, [State.CALLED]).any():
                names.append(row.label)
    return [f"Typed by the base alone, since no call there has a type: {in_brief(names)}."] if names else []


def _describe_groups(
    calls: Calls, name: str | None, groups: list[RecordGroup], wanted: Sequence[str]
) -> list[str]:
    false = [each for group in groups for each in group.artefacts if each.motif.modification in wanted]
    notes = [f"Not motifs: {in_brief([f'{each.motif} {each.cause}' for each in false], 5)}."] if false else []
    if len({frozenset(group.called) for group in groups}) > 1:
        whose = "The records" if name is None else f"The records of {name}"
        lines = [
            f"{whose} disagree, as those of several organisms do. Each motif is counted on the records that "
            "have it. Keep organisms apart with --bins or --per-record."
        ]
        for group in groups:
            names = in_brief([calls.genome.names[record] for record in group.records], 3)
            lines.append(f"  {names}: {in_brief(list(map(str, group.called))) or 'no motif'}")
        notes.append("\n".join(lines))
    return notes
