"""Counting each motif's sites by state and by level, in memory that does not grow with the file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.annotation.site_rows import as_numbers
from scan4mc.annotation.site_text import STATES
from scan4mc.core.errors import InputError

SHOWN_UNMETHYLATED = 100


@dataclass
class MotifLevels:
    letters: str
    modification: str
    states: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    percents: NDArray[np.int64] = field(default_factory=lambda: np.zeros(101, np.int64))
    """How many sites have each whole percentage of their reads modified."""
    unmethylated: list[dict[str, Any]] = field(default_factory=list)
    """The rows of its first unmethylated sites."""

    @property
    def sites(self) -> int:
        return sum(self.states.values())

    @property
    def measured(self) -> int:
        return self.sites - self.states["not_measured"]

    @property
    def median(self) -> float | None:
        below = np.cumsum(self.percents)
        return int(np.searchsorted(below, below[-1] / 2)) / 100 if below[-1] else None


class SiteCounter:
    def __init__(self, source: str) -> None:
        self._source = source
        self._motifs: dict[tuple[str, str], MotifLevels] = {}

    @property
    def motifs(self) -> list[MotifLevels]:
        """By modification, with the most sites first."""
        return sorted(self._motifs.values(), key=lambda levels: (levels.modification, -levels.sites))

    def add(self, batch: pa.RecordBatch) -> None:
        names = batch.schema.names
        columns = {
            "motif": batch["motif"].cast(pa.string()),
            # In BED, the modification is the name.
            "modification": batch["modification" if "modification" in names else "name"].cast(pa.string()),
            "state": batch["state"].cast(pa.string()),
            "fraction": as_numbers(batch, "fraction", pa.float64(), self._source),
            "coverage": as_numbers(batch, "coverage", pa.int64(), self._source),
        }
        table = pa.table({name: batch[name] for name in names} | columns)
        table = table.append_column("percent", pc.round(pc.multiply(table["fraction"], 100)))
        groups = table.group_by(["motif", "modification", "state", "percent"], use_threads=False)
        for group in groups.aggregate([([], "count_all")]).to_pylist():
            self._count(group)
        self._keep_unmethylated(table.filter(pc.equal(table["state"], "unmethylated")))

    def _count(self, group: dict[str, Any]) -> None:
        state, percent = group["state"], group["percent"]
        if state not in STATES:
            raise InputError(f"the state {state!r:.40} is not one of {', '.join(STATES)}", self._source)
        if percent is not None and not 0 <= percent <= 100:
            raise InputError(f"a fraction is from 0 to 1, unlike {percent / 100:g}", self._source)
        key = group["motif"], group["modification"]
        if key not in self._motifs:
            self._motifs[key] = MotifLevels(*key)
        self._motifs[key].states[state] += group["count_all"]
        if percent is not None and state != "not_measured":
            self._motifs[key].percents[int(percent)] += group["count_all"]

    def _keep_unmethylated(self, rows: pa.Table) -> None:
        numbered = rows.append_column("row", pa.array(np.arange(len(rows))))
        groups = numbered.group_by(["motif", "modification"], use_threads=False).aggregate([("row", "list")])
        for group in groups.to_pylist():
            kept = self._motifs[group["motif"], group["modification"]].unmethylated
            if wanted := group["row_list"][: SHOWN_UNMETHYLATED - len(kept)]:
                kept += rows.take(wanted).to_pylist()
