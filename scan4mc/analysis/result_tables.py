"""Handing a stream of Arrow batches to a program, or writing it as TSV or Parquet."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import pyarrow as pa

from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, open_output, write_errors
from scan4mc.core.runtime import usable_cores
from scan4mc.core.threads import ordered_map
from scan4mc.core.tsv import batch_text, compression_of, open_table
from scan4mc.core.values import as_whole_number, require_path

Item = TypeVar("Item")

_OTHER_FORMATS = (
    *(".bed", ".bedgraph", ".bw", ".bigwig", ".bb", ".bigbed", ".gff", ".gff3", ".gtf", ".vcf", ".bcf"),
    *(".parquet", ".csv", ".xlsx", ".json", ".html", ".svg", ".png", ".pdf", ".bgz", ".zip"),
)
# One thread reads for all of them, so more would only hold more batches in memory.
_MOST_FORMATTING_THREADS = 4


def is_parquet(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".parquet")


def check_table_name(path: StrPath, other_suffixes: Iterable[str] = ()) -> None:
    """Refuse a name that promises another format. The command also writes `other_suffixes`."""
    require_path("the output", path)
    name = os.fspath(path).lower()
    if compression_of(path):
        name = name.rpartition(".")[0]
    if name.endswith(_OTHER_FORMATS) and not is_parquet(path):
        choices = ", ".join([".tsv", ".tsv.gz", ".parquet", *other_suffixes])
        raise OutputError(f"cannot write {path} in the format that its name says. Use one of {choices}.")


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Draw the first two items now, so that a small input is checked to its end before any is written."""
    return chain(list(islice(items, 2)), items)


def started_reader(schema_and_batches: Iterator[Any]) -> pa.RecordBatchReader:
    """The generator runs up to its schema now, so bad input is refused by the call that names it."""
    return pa.RecordBatchReader.from_batches(next(schema_and_batches), schema_and_batches)


@contextmanager
def write_batches(
    path: StrPath, schema: pa.Schema, batches: Iterable[pa.RecordBatch], threads: int | None = 1
) -> Iterator[None]:
    """Write every batch before the block starts. The file gets its name only if the block succeeds."""
    threads = usable_cores() if threads is None else as_whole_number("threads", threads)
    if is_parquet(path):
        import pyarrow.parquet as pq

        with open_output(path) as file:
            with write_errors(path), pq.ParquetWriter(file, schema) as writer:
                for batch in batches:
                    writer.write_batch(batch)
            yield
    else:
        texts = ordered_map(batch_text, batches, min(threads, _MOST_FORMATTING_THREADS))
        with open_table(path, schema.names) as table, closing(texts):
            for text in texts:
                table.write_text(text)
            yield
