"""A scan's Parquet file, checked and read a batch at a time."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from scan4mc.core.alphabet import Scores
from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, read_errors
from scan4mc.outputs.columns import SCHEMA
from scan4mc.outputs.parquet import FORMAT_VERSION, METADATA_KEY
from scan4mc.scanning.summary import ScanSummary

BATCH_ROWS = 1 << 18

_REMEDY = "Make one with: scan4mc GENOME -o sites.parquet"


@dataclass(frozen=True)
class SiteRows:
    """Consecutive rows. A run is those of them that lie on one record."""

    chrom: pa.DictionaryArray
    start: NDArray[np.int64]
    minus: NDArray[np.bool_]
    score: Scores
    pvalue: NDArray[np.float32]
    motifs: pa.RecordBatch | None = None
    """In a scan by motif, the columns `modification` and `motif`."""

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def run_edges(self) -> NDArray[np.int64]:
        """Run i is the rows from run_edges[i] up to run_edges[i + 1]."""
        indices = self.chrom.indices.to_numpy()
        return np.r_[0, np.flatnonzero(indices[1:] != indices[:-1]) + 1, len(self)]

    def runs(self) -> Iterator[tuple[str, slice]]:
        """Each run's record and rows."""
        for first, end in pairwise(self.run_edges.tolist()):
            yield self.name_at(first), slice(first, end)

    def name_at(self, row: int) -> str:
        return self.chrom[int(row)].as_py()

    def where(self, kept: NDArray[np.bool_]) -> Self:
        columns = self.start[kept], self.minus[kept], self.score[kept], self.pvalue[kept]
        motifs = None if self.motifs is None else self.motifs.filter(kept)
        return type(self)(self.chrom.filter(kept), *columns, motifs)


class ScanFile:
    def __init__(self, parquet: pq.ParquetFile, source: str) -> None:
        self._parquet, self.source = parquet, source
        stored = (parquet.metadata.metadata or {}).get(METADATA_KEY.encode())
        if stored is None:
            raise InputError(
                f"this Parquet file does not describe a scan: another program wrote it. {_REMEDY}", source
            )
        try:
            metadata = json.loads(stored)
            if metadata["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"has format version {metadata['format_version']}, and this scan4mc reads up to "
                    f"{FORMAT_VERSION}. Upgrade scan4mc.",
                    source,
                )
            names = [field.name for field in fields(ScanSummary) if field.name in metadata]
            self.summary = ScanSummary(**{name: metadata[name] for name in names})
            self.record_lengths: dict[str, int] = dict(metadata["record_lengths"])
            self.listed_regions: dict[str, list[list[int]]] | None = metadata.get("scanned_regions")
            self.call_score = np.float32(self.summary.model["call_score"])
            written = list(self.summary.outputs.values())
        except (json.JSONDecodeError, KeyError, TypeError) as error:
            raise InputError(f"its description of the scan is damaged. {_REMEDY}", source) from error
        self.row_count: int = parquet.metadata.num_rows
        # Arrow and pandas keep the description when they save a changed table.
        columns = [*SCHEMA.names, *self._motif_columns]
        if written != [self.row_count] or not set(columns) <= set(parquet.schema.names):
            raise self._edited()

    @property
    def is_by_motif(self) -> bool:
        return self.summary.motifs is not None

    @property
    def has_every_site(self) -> bool:
        """Whether it holds every site that was scored or, in a scan by motif, every site of a motif."""
        return self.row_count == (self.summary.called if self.is_by_motif else self.summary.scored)

    @property
    def has_every_call(self) -> bool:
        return self.row_count >= self.summary.called

    @property
    def selection(self) -> str:
        """Which rows a file holds that does not hold them all, such as "p ≤ 0.001"."""
        options = self.summary.options
        if options["max_pvalue"] is not None:
            return f"p ≤ {options['max_pvalue']:g}"
        return f"score ≥ {options['min_score'] or self.call_score:g}"

    @property
    def name_of_calls(self) -> str:
        """What a figure calls the file's calls, which says so if they are not all of the scan's."""
        return "Calls" if self.has_every_call else f"Calls with {self.selection}"

    @property
    def _motif_columns(self) -> list[str]:
        return ["modification", "motif"] if self.is_by_motif else []

    @property
    def is_of_regions(self) -> bool:
        has_option = any(self.summary.options[name] is not None for name in ("region", "regions"))
        return has_option and self.summary.bases != sum(self.record_lengths.values())

    def batches(self) -> Iterator[SiteRows]:
        previous, records = ("", 0), 0
        # In a scan by motif, a base has a row for each modification on it.
        least_step = 0 if self.is_by_motif else 1
        for rows in self._read():
            continues = rows.name_at(0) == previous[0]
            records += len(rows.run_edges) - 1 - continues
            ascends = np.diff(rows.start, prepend=previous[1]) >= least_step
            ascends[rows.run_edges[int(continues) : -1]] = True
            in_range = rows.start.min() >= 0 and 0 <= rows.score.min() <= rows.score.max() <= 1
            if not (ascends.all() and in_range and records <= self.summary.records):
                raise self._edited()
            previous = rows.name_at(-1), rows.start.item(-1)
            yield rows

    def _read(self) -> Iterator[SiteRows]:
        columns = ["chrom", "start", "strand", "score", "pvalue", *self._motif_columns]
        try:
            for batch in self._parquet.iter_batches(BATCH_ROWS, columns=columns, use_threads=False):
                chrom, start, strand, score, pvalue = batch.columns[:5]
                minus = strand.indices.to_numpy() == pc.index(strand.dictionary, "-").as_py()
                motifs = batch.select(self._motif_columns) if self.is_by_motif else None
                yield SiteRows(chrom, start.to_numpy(), minus, score.to_numpy(), pvalue.to_numpy(), motifs)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"its rows are damaged ({str(error).strip()})", self.source) from error

    def _edited(self) -> InputError:
        return InputError(
            "has been filtered, sorted or edited since the scan, so the scan's totals no longer describe it. "
            "Give the original, or select rows in the scan, as with --region or --max-pvalue.",
            self.source,
        )


@contextmanager
def open_scan(path: StrPath) -> Iterator[ScanFile]:
    source = os.fspath(path)
    with read_errors(source):
        stream = Path(path).open("rb")  # noqa: SIM115
    with stream:
        try:
            footer = pq.read_metadata(stream)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"not a Parquet file, or only part of one. {_REMEDY}", source) from error
        text_columns = [name for name in ("chrom", "strand") if name in footer.schema.names]
        # Pre-buffering would keep the whole file in memory.
        parquet = pq.ParquetFile(stream, metadata=footer, read_dictionary=text_columns, pre_buffer=False)
        yield ScanFile(parquet, source)
