"""The sites that the page lists, kept in a file and served a sorted page at a time."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.annotation.gene_map import NO_GENE, REGIONS, GeneMap
from scan4mc.core.alphabet import decode_windows
from scan4mc.genome.genes import Annotation
from scan4mc.outputs.columns import SCHEMA
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.scan_file import ScanFile, SiteRows
from scan4mc.web.places import find_places

MAX_ROWS = 1_000_000
# Up to here every site is listed, so a short sequence without calls still shows its scores.
MAX_SITES_LISTED_WHOLE = 100_000

SortKey = Literal["position", "strand", "score", "pvalue", "context"]


class TableView(NamedTuple):
    sort: SortKey
    descending: bool
    calls_only: bool
    call_score: float
    where: str


@dataclass(frozen=True)
class SiteTable:
    path: Path
    rows: int
    has_every_site: bool
    """Whether it lists the sites that are not calls too."""
    longest_records: tuple[str, ...]
    """Records that a visitor may ask for though they have no row."""
    annotation: Annotation | None

    def page(self, view: TableView, offset: int, limit: int) -> tuple[int, list[dict[str, Any]]]:
        """Give the number of rows that match, and one page of them. Ties stay in the genome's order."""
        with pa.memory_map(str(self.path)) as file:
            table = pa.ipc.open_file(file).read_all()
            is_call = table["score"].to_numpy() >= np.float32(view.call_score)
            matches = self._is_in(table, view.where.strip())
            order = np.flatnonzero(matches & is_call if view.calls_only else matches)
            if view.sort != "position":
                direction = "descending" if view.descending else "ascending"
                order = order[pc.array_sort_indices(table[view.sort].take(order), order=direction).to_numpy()]
            elif view.descending:
                order = order[::-1]
            shown = order[offset : offset + limit]
            sites = table.take(shown).append_column("call", pa.array(is_call[shown])).to_pylist()
        for site in sites:
            # These are the digits of the TSV, rather than those of a widened float32.
            site.update({name: float(str(np.float32(site[name]))) for name in ("score", "pvalue")})
        return len(order), sites

    def _is_in(self, table: pa.Table, where: str) -> NDArray[np.bool_]:
        if not where:
            return np.ones(len(table), np.bool_)
        records = dict.fromkeys([*self.longest_records, *pc.unique(table["chrom"]).to_pylist()])
        matches, start = np.zeros(len(table), np.bool_), table["start"].to_numpy()
        for place in find_places(where, records, self.annotation):
            inside = (start >= place.start) & (start < place.end)
            if place.record is not None:
                inside &= pc.equal(table["chrom"], place.record).to_numpy()
            matches |= inside
        return matches


class TableBuilder:
    def __init__(self, scan: ScanFile, contexts: Contexts, gene_map: GeneMap | None) -> None:
        self._scan, self._contexts, self._gene_map = scan, contexts, gene_map
        self._has_every_site = not scan.is_by_motif and scan.row_count <= MAX_SITES_LISTED_WHOLE
        self._table = SCHEMA.append(pa.field("context", pa.string())).empty_table()
        genes = [] if gene_map is None else gene_map.annotation.genes
        self._gene_names = pa.array([gene.name for gene in genes], pa.string())

    def add(self, rows: SiteRows) -> None:
        if not self._has_every_site:
            rows = rows.where(rows.score >= self._scan.call_score)
        if not len(rows):
            return
        columns = {
            "chrom": rows.chrom.dictionary_decode(),
            "start": rows.start,
            "end": rows.start + 1,
            "strand": np.where(rows.minus, "-", "+"),
            "score": rows.score,
            "pvalue": rows.pvalue,
            "context": decode_windows(self._contexts.windows(rows, np.ones(len(rows), np.bool_))),
        }
        if rows.motifs is not None:
            columns |= zip(rows.motifs.schema.names, rows.motifs.columns, strict=True)
        if self._gene_map is not None:
            keys = [self._gene_map.first_key(name) + rows.start[run] for name, run in rows.runs()]
            places = self._gene_map.locate(np.concatenate(keys))
            columns["gene"] = self._gene_names.take(pa.array(places.gene, mask=places.gene == NO_GENE))
            columns["region"] = pa.array(REGIONS).take(places.region)
        self._table = pa.concat_tables([self._table, pa.table(columns)], promote_options="default")
        if len(self._table) > 2 * MAX_ROWS:
            self._keep_best()

    def save(self, path: Path) -> SiteTable:
        self._keep_best()
        with pa.ipc.new_file(str(path), self._table.schema) as writer:
            writer.write_table(self._table)
        annotation = None
        if self._gene_map is not None:
            # A message must not name the server's folder, and a GenBank file's bases need not stay in memory.
            annotation = self._gene_map.annotation
            annotation = replace(annotation, source=Path(annotation.source).name, sequences={})
        records = tuple(self._scan.record_lengths)
        return SiteTable(path, len(self._table), self._has_every_site, records, annotation)

    def _keep_best(self) -> None:
        best = np.argsort(-self._table["score"].to_numpy(), kind="stable")[:MAX_ROWS]
        self._table = self._table.take(np.sort(best))
