"""What the rows of a file of sites mean: where each is, what modifies it, and whether it is a call."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.annotation.gene_map import MAX_POSITION, GeneMap, Integers
from scan4mc.annotation.site_files import SiteFile
from scan4mc.annotation.site_text import STATES
from scan4mc.core.errors import InputError
from scan4mc.core.modifications import DEFAULT_MODIFICATION, MODIFICATIONS, modification_named
from scan4mc.core.tables import spreadsheet_text
from scan4mc.genome.genome import Genome
from scan4mc.genome.record_names import RecordNames
from scan4mc.models.info import CALL_PVALUE

Mask = NDArray[np.bool_]

_MISSING = ["", ".", "NA", "n/a"]
# A table with such a p-value was written with --all, so its rows are not a selection of calls.
_UNSELECTED_PVALUE = 0.5


class SiteInterpreter:
    """It reads one file's batches in order, and remembers the records that they were on."""

    def __init__(self, file: SiteFile, gene_map: GeneMap, genome: Genome | None) -> None:
        self._file, self._map, self._genome = file, gene_map, genome
        self._annotated = RecordNames(gene_map.annotation.lengths, gene_map.annotation.source)
        self._has_every_site: bool | None = None
        self.records: dict[str, None] = {}
        self.call_rule = "every row"
        # A scan's Parquet file lists its records, unless they are too many, so a mismatch shows at once.
        listed = file.scan.get("record_lengths", {})
        if listed and len(listed) == file.scan.get("records") and "scanned_regions" not in file.scan:
            self.check_records(listed)

    @property
    def has_states(self) -> bool:
        return "state" in self._file.schema.names

    def keys(self, batch: pa.RecordBatch) -> Integers:
        """Each row's place on the gene map."""
        start, end = (self._numbers(batch, name, pa.int64()) for name in ("start", "end"))
        first_key, length = _by_text(batch["chrom"], self._record).T

        def refuse(wrong: Mask, problem: str) -> None:
            if wrong.any():
                row = int(wrong.argmax())
                place = f"{batch['chrom'][row]} {start[row]} {end[row]}"
                raise InputError(f"the row {place!r} {problem}", self._file.source)

        refuse(end != start + 1, "is not one base. Give sites whose start counts from 0, as a scan's does.")
        refuse((start < 0) | (start >= length), "is outside its record. Is it of another assembly?")
        return first_key + start

    def check_records(self, names: Collection[str]) -> None:
        """Refuse a file that shares no record with the annotation."""
        if names and self._map.annotation.lengths.keys().isdisjoint(names):
            raise self._annotated.mismatch(names, self._file.source)

    def modifications(self, batch: pa.RecordBatch) -> Iterator[tuple[str, Mask]]:
        """Each modification that the batch has, with its rows."""
        names = list(MODIFICATIONS)
        default = self._file.scan.get("model", {}).get("modifications", [DEFAULT_MODIFICATION])[0]

        def number_of(word: str) -> int:
            known = modification_named(word.partition(",")[0])
            return names.index(default if known is None else known.name)

        column = next((name for name in ("modification", "name") if name in batch.schema.names), None)
        numbers = (
            np.full(len(batch), names.index(default))
            if column is None
            else _by_text(batch[column], number_of)
        )
        for number in range(numbers.min(), numbers.max() + 1):
            if (rows := numbers == number).any():
                yield names[number], rows

    def calls_and_unmethylated(self, batch: pa.RecordBatch) -> tuple[Mask, Mask]:
        if self.has_states:
            self.call_rule = "state methylated"
            state = _by_text(batch["state"], self._state_number)
            return state == STATES.index("methylated"), state == STATES.index("unmethylated")
        return self._calls(batch), np.zeros(len(batch), bool)

    def _calls(self, batch: pa.RecordBatch) -> Mask:
        columns, model = batch.schema.names, self._file.scan.get("model", {})
        if "motif" not in columns and "score" in columns and "call_score" in model:
            self.call_rule = model["cutoff"]
            return self._numbers(batch, "score", pa.float32()) >= np.float32(model["call_score"])
        if "motif" not in columns and "pvalue" in columns and self._has_every_site is not False:
            pvalues = self._numbers(batch, "pvalue", pa.float32())
            self._has_every_site = self._has_every_site or bool((pvalues > _UNSELECTED_PVALUE).any())
            if self._has_every_site:
                self.call_rule = f"pvalue <= {CALL_PVALUE}"
                return pvalues <= np.float32(CALL_PVALUE)
        return np.ones(len(batch), bool)

    def _record(self, text: str) -> tuple[int, int]:
        # A TSV has an apostrophe before a name that a spreadsheet would run.
        name = text[1:] if spreadsheet_text(text[1:]) == text else text
        genome = self._genome
        if name not in self.records:
            self._annotated.refuse_restyled(name, self._file.source)
            if genome is not None and name not in genome.record_of_name:
                raise RecordNames(genome.names, genome.source).mismatch([name], self._file.source)
            self.records[name] = None
        return self._map.first_key(name), self._map.annotation.lengths.get(name) or MAX_POSITION

    def _state_number(self, word: str) -> int:
        if word.lower() not in STATES:
            raise InputError(f"the state {word[:40]!r} is not one of {', '.join(STATES)}", self._file.source)
        return STATES.index(word.lower())

    def _numbers(self, batch: pa.RecordBatch, name: str, kind: pa.DataType) -> NDArray[Any]:
        numbers = as_numbers(batch, name, kind, self._file.source)
        if numbers.null_count and pa.types.is_integer(kind):
            raise InputError(f"a row has no {name}", self._file.source)
        return numbers.to_numpy(zero_copy_only=False)


def as_numbers(batch: pa.RecordBatch, name: str, kind: pa.DataType, source: str) -> pa.Array:
    column = batch[name]
    try:
        if pa.types.is_string(column.type):
            column = pc.if_else(pc.is_in(column, pa.array(_MISSING)), None, column)
        return column.cast(kind)
    except pa.ArrowException as error:
        raise InputError(f"the column {name} does not hold plain numbers: {error!s:.200}", source) from error


def _by_text(column: pa.Array, meaning: Callable[[str], Any]) -> NDArray[np.int64]:
    """Apply a function to a column of text, once for each distinct value."""
    if column.null_count or not pa.types.is_dictionary(column.type):
        column = column.cast(pa.string()).fill_null("").dictionary_encode()
    # A Parquet file's dictionary may list values that these rows do not have.
    used = column.indices.dictionary_encode()
    meanings = [meaning(str(text)) for text in column.dictionary.take(used.dictionary).to_pylist()]
    return np.array(meanings, np.int64).take(used.indices.to_numpy(), axis=0)
