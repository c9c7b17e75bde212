"""The table of sites. A site of a modified motif that is itself unmodified may be held by a bound protein."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from scan4mc.core.alphabet import G
from scan4mc.core.motifs import Motif
from scan4mc.core.version import __version__
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import LEVEL_STEPS, Calls, State
from scan4mc.methylome.calls.formats import BEDMETHYL
from scan4mc.methylome.discovery import FoundMotif, MotifReport, find_motifs

SITE_STATES = ("methylated", "partial", "unmethylated", "not_measured")
METADATA_KEY = "scan4mc"

_METHYLATED, _PARTIAL, _UNMETHYLATED, _NOT_MEASURED = range(len(SITE_STATES))
_SITE_STATE = np.full(len(State), _NOT_MEASURED, np.int8)
_SITE_STATE[[State.CALLED, State.UNTYPED]] = _METHYLATED
_SITE_STATE[[State.PARTIAL, State.UNCERTAIN]] = _PARTIAL
_SITE_STATE[State.UNMODIFIED] = _UNMETHYLATED


class _Rows(NamedTuple):
    site: Positions
    motif: Positions
    state: np.ndarray
    level: np.ndarray
    coverage: np.ndarray
    """It is -1 where the file gives none."""


def site_table(calls: Calls, motifs: MotifReport | Iterable[Motif | str] | None = None) -> pa.Table:
    """One row for each site of each motif, in genome order.

    `motifs` is a result of `find_motifs`, whose called motifs are taken, or motifs such as "GATC:2:6mA".
    By default they are the 4mC motifs of the calls.
    """
    report = find_motifs(calls, enzymes=False) if motifs is None else motifs
    if isinstance(report, MotifReport):
        found = report.motifs
        listed = [(row.as_motif, report.records[row.as_motif, row.bin]) for row in found if row.is_called]
    else:
        given = [report] if isinstance(report, str | Motif) else report
        every_record = np.arange(len(calls.genome.names))
        parsed = dict.fromkeys(Motif.parse(each) if isinstance(each, str) else each for each in given)
        found, listed = [], [(motif, every_record) for motif in parsed]
    distinct = list(dict.fromkeys(motif for motif, _ in listed))
    parts = [_rows_of(calls, motif, records, distinct.index(motif)) for motif, records in listed]
    rows = _Rows(*map(np.concatenate, zip(_no_rows(), *parts, strict=True)))
    order = np.argsort(rows.site, kind="stable")
    table = _as_table(calls, _Rows(*(column[order] for column in rows)), distinct)
    return table.replace_schema_metadata({METADATA_KEY: json.dumps(_description(calls, found))})


def _no_rows() -> _Rows:
    none = np.empty(0, np.int64)
    return _Rows(none, none, none.astype(np.int8), none.astype(np.float64), none.astype(np.int32))


def _rows_of(calls: Calls, motif: Motif, records: Positions, number: int) -> _Rows:
    sites = calls.genome.motif_sites_on(motif, records)
    state, level = np.full(len(sites), _NOT_MEASURED, np.int8), np.full(len(sites), np.nan)
    coverage = np.full(len(sites), -1, np.int32)
    # A motif table says nothing of any one site.
    if calls.table is None and (track := calls.tracks.get(motif.modification)):
        state, level = _SITE_STATE[track.states[sites]], track.levels_at(sites)
        # PacBio calls a base by its QV, and may still find that few of the reads are modified.
        state[(state == _METHYLATED) & (level < calls.report.settings.min_fraction - 1 / LEVEL_STEPS)] = (
            _PARTIAL
        )
        coverage = track.coverages[sites].astype(np.int32)
        if calls.report.format == BEDMETHYL:
            state[coverage == 0] = _NOT_MEASURED
        coverage[coverage == 0] = -1
    return _Rows(sites, np.full(len(sites), number), state, level, coverage)


def _as_table(calls: Calls, rows: _Rows, motifs: Sequence[Motif]) -> pa.Table:
    def texts(values: Sequence[str], chosen: np.ndarray) -> pa.Array:
        return pa.array(values, pa.string()).take(chosen)

    record = calls.genome.record_of(rows.site)
    start = rows.site - calls.genome.starts[record]
    columns = {
        "chrom": texts(calls.genome.names, record),
        "start": start,
        "end": start + 1,
        "strand": texts(["+", "-"], (calls.codes[rows.site] >= G).astype(np.int8)),
        "modification": texts([motif.modification for motif in motifs], rows.motif),
        "motif": texts([motif.letters for motif in motifs], rows.motif),
        "state": texts(SITE_STATES, rows.state),
        "fraction": pa.array(rows.level, mask=np.isnan(rows.level)),
        "coverage": pa.array(rows.coverage, mask=rows.coverage < 0),
    }
    return pa.table(columns)


def _description(calls: Calls, motifs: Sequence[FoundMotif]) -> dict[str, object]:
    return {
        "kind": "methylome",
        "version": __version__,
        "genome": Path(calls.report.genome).name,
        "calls": Path(calls.report.source).name,
        "record_lengths": dict(zip(calls.genome.names, calls.genome.lengths.tolist(), strict=True)),
        "motifs": [row._asdict() for row in motifs],
    }
