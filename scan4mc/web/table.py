"""The sites that the page lists, kept in a file and served a sorted page at a time."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scan4mc.core.alphabet import decode_windows
from scan4mc.outputs.columns import SCHEMA
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.scan_file import ScanFile, SiteRows

MAX_ROWS = 1_000_000
# Up to here every site is listed, so a short sequence without calls still shows its scores.
MAX_SITES_LISTED_WHOLE = 100_000

SortKey = Literal["position", "strand", "score", "pvalue", "context"]

_SCHEMA = pa.schema([*SCHEMA, ("context", pa.string()), ("call", pa.bool_())])


@dataclass(frozen=True)
class SiteTable:
    path: Path
    rows: int
    has_every_site: bool

    def page(
        self, sort: SortKey, descending: bool, calls_only: bool, offset: int, limit: int
    ) -> tuple[int, list[dict[str, Any]]]:
        """The number of rows that match, and one page of them. Ties stay in the genome's order."""
        with pa.memory_map(str(self.path)) as file:
            table = pa.ipc.open_file(file).read_all()
            if sort == "position":
                order = np.arange(len(table))[:: -1 if descending else 1]
            else:
                order = pc.sort_indices(
                    table, [(sort, "descending" if descending else "ascending")]
                ).to_numpy()
            if calls_only:
                order = order[table["call"].to_numpy()[order]]
            sites = table.take(order[offset : offset + limit]).to_pylist()
        for site in sites:
            # The digits of the TSV, rather than those of a widened float32.
            site.update({name: float(str(np.float32(site[name]))) for name in ("score", "pvalue")})
        return len(order), sites


class TableBuilder:
    def __init__(self, scan: ScanFile, contexts: Contexts) -> None:
        self._call_score, self._contexts = scan.call_score, contexts
        self._has_every_site = scan.row_count <= MAX_SITES_LISTED_WHOLE
        self._table = _SCHEMA.empty_table()

    def add(self, rows: SiteRows) -> None:
        if not self._has_every_site:
            rows = rows.where(rows.score >= self._call_score)
        if not len(rows):
            return
        windows = self._contexts.windows(rows, np.ones(len(rows), np.bool_))
        place = [rows.chrom.dictionary_decode(), rows.start, rows.start + 1, np.where(rows.minus, "-", "+")]
        values = [rows.score, rows.pvalue, decode_windows(windows), rows.score >= self._call_score]
        self._table = pa.concat_tables([self._table, pa.table(place + values, schema=_SCHEMA)])
        if len(self._table) > 2 * MAX_ROWS:
            self._keep_best()

    def save(self, path: Path) -> SiteTable:
        self._keep_best()
        with pa.ipc.new_file(str(path), _SCHEMA) as writer:
            writer.write_table(self._table)
        return SiteTable(path, len(self._table), self._has_every_site)

    def _keep_best(self) -> None:
        best = np.argsort(-self._table["score"].to_numpy(), kind="stable")[:MAX_ROWS]
        self._table = self._table.take(np.sort(best))
