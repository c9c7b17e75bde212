"""The features of a file of windows, or of every site of a genome, written a batch at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from scan4mc.analysis.feature_files import WRITERS, FeatureBatch
from scan4mc.analysis.labelled_sets import Data, is_named_set, load_labelled
from scan4mc.core.alphabet import WINDOW, G, Windows
from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.files import StrPath, refuse_overwriting, staged, write_errors
from scan4mc.core.runtime import progress_bar
from scan4mc.encodings import Encoding, Features
from scan4mc.encodings.table import resolve_encodings
from scan4mc.genome.chunks import read_chunks
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.regions import select_regions
from scan4mc.genome.sites import windows_at
from scan4mc.genome.window_files import read_windows
from scan4mc.outputs.columns import SCHEMA

VALUES_PER_BATCH = 1 << 23
MAX_PARQUET_CHUNKS = 500_000
"""A Parquet writer keeps a record of each column of each batch until it closes."""

_MAX_ROWS_PER_BATCH = 1 << 18
_SITE_KEYS = pa.schema(SCHEMA.field(name) for name in ("chrom", "start", "end", "strand"))


class _Export:
    """Encodings, fitted if they need it, and the file that they go to."""

    def __init__(self, encodings: str | Iterable[str], fit_on: Data | None, output: StrPath) -> None:
        self.output, self.suffix = output, Path(output).suffix.lower()
        if self.suffix not in WRITERS:
            raise OutputError(f"cannot tell the format of {output}: name it {' or '.join(WRITERS)}")
        self.encodings = resolve_encodings(encodings)
        self.columns = [name for encoding in self.encodings for name in encoding.columns]
        self.rows_per_batch = min(VALUES_PER_BATCH // len(self.columns), _MAX_ROWS_PER_BATCH)
        self._left_out: dict[str, Features] = {}
        if unfitted := [encoding for encoding in self.encodings if encoding.needs_labels]:
            if fit_on is None:
                raise InputError(f"{unfitted[0].name} learns from labelled windows. Name them with --fit-on.")
            self._fit(unfitted, fit_on)

    def _fit(self, unfitted: list[Encoding], data: Data) -> None:
        training = load_labelled(data)
        self._known, rows = np.unique(_as_keys(training.windows), return_index=True)
        for encoding in unfitted:
            fitted, features = encoding.fit_encode(training.windows, training.labels)
            self.encodings[self.encodings.index(encoding)] = fitted
            self._left_out[encoding.name] = features[rows]

    def _encode(self, encoding: Encoding, windows: Windows) -> Features:
        features = encoding.encode(windows)
        if encoding.needs_labels:
            # A training window's features must not reflect its own label.
            keys = _as_keys(windows)
            rows = self._known.searchsorted(keys) % len(self._known)
            trained = self._known[rows] == keys
            features[trained] = self._left_out[encoding.name][rows[trained]]
        return features

    def batch(self, keys: pa.RecordBatch, windows: Windows) -> FeatureBatch:
        return keys, np.hstack([self._encode(encoding, windows) for encoding in self.encodings])

    def write(self, keys: pa.Schema, batches: Iterable[FeatureBatch], count: int) -> tuple[int, int]:
        if self.suffix == ".parquet" and count * len(self.columns) > MAX_PARQUET_CHUNKS:
            raise OutputError(
                f"{len(self.columns):,} columns for so many sites are too much for one Parquet file. "
                "Write .npy, or take a region at a time."
            )
        with staged(self.output) as draft, write_errors(self.output):
            return WRITERS[self.suffix](draft, keys, self.columns, batches), len(self.columns)


def _as_keys(windows: Windows) -> np.ndarray:
    return windows.view(f"S{WINDOW}").ravel()


def encode_windows(
    source: StrPath,
    output: StrPath,
    encodings: str | Iterable[str],
    *,
    column: str | None = None,
    fit_on: Data | None = None,
) -> tuple[int, int]:
    """Write the features of a file of windows or a named data set, and return (rows, columns).

    Parquet rows start with a file's `id` or a data set's `label`. `fit_on` is for PSTNP and KNN.
    """
    refuse_overwriting([output], [source, fit_on])
    export = _Export(encodings, fit_on, output)
    if is_named_set(source):
        named = load_labelled(source)
        keys, windows = pa.record_batch({"label": named.labels}), named.windows
    else:
        try:
            ids, windows = read_windows(source, column)
        except InputError as error:
            if error.line != 1:
                raise
            raise InputError(f"{error}. To encode every site of a genome, add --genome.") from error
        keys = pa.record_batch({"id": ids})
    step = export.rows_per_batch
    firsts = range(0, len(windows), step)
    batches = (export.batch(keys.slice(first, step), windows[first : first + step]) for first in firsts)
    return export.write(keys.schema, batches, len(firsts))


def encode_genome(
    genome: GenomeSource,
    output: StrPath,
    encodings: str | Iterable[str],
    *,
    region: str | Iterable[str] | None = None,
    regions: StrPath | None = None,
    strand: str | None = None,
    circular: bool = False,
    fit_on: Data | None = None,
    progress: bool = False,
) -> tuple[int, int]:
    """Write the features of each site, in the order of a scan's rows, and return (rows, columns)."""
    if strand not in (None, "+", "-"):
        raise InputError(f"a strand is + or -, not {strand!r}")
    refuse_overwriting([output], [genome, regions, fit_on])
    export = _Export(encodings, fit_on, output)
    # About half of all bases are sites.
    chunk_bases = 2 * export.rows_per_batch
    with open_genome(genome) as opened:
        selected = select_regions(opened, region, regions)
        names, strands = pa.array(opened.names, pa.string()), pa.array(["+", "-"])

        def batches() -> Iterator[FeatureBatch]:
            with progress_bar(selected.bases, "Encoding", show=progress, unit="b") as bar:
                for chunk in read_chunks(opened, selected, chunk_bases, circular):
                    sites = chunk.find_sites(plus=strand != "-", minus=strand != "+")
                    record, start = chunk.locate(sites)
                    minus = (chunk.codes[sites] == G).view(np.uint8)
                    keys = pa.record_batch(
                        [names.take(record), start, start + 1, strands.take(minus)], schema=_SITE_KEYS
                    )
                    if len(sites):
                        yield export.batch(keys, windows_at(chunk.codes, sites))
                    bar.update(int(chunk.length.sum()))

        return export.write(_SITE_KEYS, batches(), selected.bases // chunk_bases)
