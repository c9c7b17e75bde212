"""Writing batches of features to Parquet or .npy as they come."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from scan4mc.core.version import __version__
from scan4mc.encodings import Features

FeatureBatch = tuple[pa.RecordBatch, Features]
"""The columns that say which window each row is, and the features."""


def write_parquet(
    path: Path, keys: pa.Schema, columns: Sequence[str], batches: Iterable[FeatureBatch]
) -> int:
    fields = [*keys, *(pa.field(name, pa.float32(), nullable=False) for name in columns)]
    schema = pa.schema(fields, {"scan4mc_version": __version__})
    rows = 0
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=keys.names) as writer:
        for key, features in batches:
            writer.write_batch(
                pa.record_batch([*key.columns, *np.ascontiguousarray(features.T)], schema=schema)
            )
            rows += len(features)
    return rows


def write_npy(path: Path, keys: pa.Schema, columns: Sequence[str], batches: Iterable[FeatureBatch]) -> int:
    def write_header() -> None:
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": (rows, len(columns))}
        np.lib.format.write_array_header_1_0(file, header)

    rows = 0
    with path.open("wb") as file:
        write_header()
        for _, features in batches:
            file.write(features.data)
            rows += len(features)
        # NumPy pads the header so that it keeps its size as the first axis grows.
        file.seek(0)
        write_header()
    return rows


WRITERS: dict[str, Callable[[Path, pa.Schema, Sequence[str], Iterable[FeatureBatch]], int]] = {
    ".parquet": write_parquet,
    ".npy": write_npy,
}
