"""Writing the table of sites as TSV, BED or Parquet."""

import os
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, is_stream, open_output, write_errors
from scan4mc.core.tsv import open_table
from scan4mc.outputs import bgzip, resolve_outputs

SITE_FORMATS = ("tsv", "tsv.gz", "bed", "bed.gz", "parquet")

_ROWS_PER_BATCH = 1 << 16
_BED_SCORES = {"methylated": 1000, "partial": 500}


def site_format(path: StrPath, format_name: str | None = None) -> str:
    """A known suffix decides. `format_name` is for the other names, of which a stream is otherwise TSV."""
    if format_name is None and is_stream(path) and not os.fspath(path).lower().endswith(SITE_FORMATS):
        return SITE_FORMATS[0]
    name = resolve_outputs([path], format_name)[0].format.name
    if name not in SITE_FORMATS:
        raise OutputError(f"sites cannot be written as {name}. Choose from {', '.join(SITE_FORMATS)}.")
    if name == "tsv.gz" and not os.fspath(path).lower().endswith(".gz"):
        raise OutputError("compressed TSV needs a file name that ends in .gz. For a stream, pipe it to gzip.")
    return name


def write_site_table(table: pa.Table, path: StrPath, format: str | None = None) -> None:
    """BED has the modification as its name, and then the motif, state, fraction and coverage."""
    name = site_format(path, format)
    if name.startswith("tsv"):
        with open_table(path, table.column_names) as tsv:
            for batch in table.to_batches(_ROWS_PER_BATCH):
                tsv.write_batch(batch)
        return
    with open_output(path) as file, write_errors(path):
        if name == "parquet":
            from pyarrow import parquet

            parquet.write_table(table, file, compression="zstd")
        elif name == "bed":
            file.writelines(_bed_text(table))
        else:
            file.writelines(bgzip.compress(text).data for text in _bed_text(table))
            file.write(bgzip.END_OF_FILE)


def _bed_text(table: pa.Table) -> Iterator[bytes]:
    for batch in table.to_batches(_ROWS_PER_BATCH):
        # A site without a fraction scores by its state.
        by_state = pa.array(list(_BED_SCORES.values())).take(
            pc.index_in(batch["state"], pa.array(_BED_SCORES))
        )
        score = pc.coalesce(pc.round(pc.multiply(batch["fraction"], 1000)).cast(pa.int64()), by_state, 0)
        columns = [batch[name] for name in ("chrom", "start", "end", "modification")]
        columns += [score, *(batch[name] for name in ("strand", "motif", "state", "fraction", "coverage"))]
        lines = pc.binary_join_element_wise(
            *(each.cast(pa.string()).fill_null(".") for each in columns), "\t"
        )
        if len(lines):
            yield (
                pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0]
                .as_buffer()
                .to_pybytes()
                + b"\n"
            )
