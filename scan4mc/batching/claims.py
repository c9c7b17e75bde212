"""Which files of the output folder a batch may replace: those that its receipts claim, and no others."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from scan4mc.batching.folder import SUMMARY_NAME, TABLE_NAMES, TABLES_STEM, read_receipts
from scan4mc.batching.naming import choose_stems
from scan4mc.batching.receipts import Digests, Receipt, digest, with_indexes
from scan4mc.batching.sample import Sample
from scan4mc.core.errors import OutputError
from scan4mc.core.files import read_errors, refuse_overwriting

_SUMMARY_START = b"sample\tgenome\tstatus\tspecies\tmethod\t"
_MOST_NAMED = 5


@dataclass(frozen=True)
class Claims:
    """The folder as a run finds it, and the stem that each of the run's samples has in it."""

    folder: Path
    receipts: Mapping[str, Receipt]
    stems: list[str]
    earlier_tables: Digests
    """The tables and the page that describe the last run."""

    @classmethod
    def read(cls, folder: Path, samples: Sequence[Sample]) -> Self:
        receipts = read_receipts(folder)
        return cls(
            folder, receipts, choose_stems(samples, folder, receipts), _earlier_tables(folder, receipts)
        )

    def refuse_others_files(
        self, suffixes: Sequence[str], tables: Sequence[str], inputs: Iterable[object]
    ) -> None:
        """Refuse a run that would replace or move one of its inputs, or a file that no batch wrote."""
        wanted = [*tables, *(f"{stem}{suffix}" for stem in self.stems for suffix in suffixes)]
        earlier = [
            name for stem in self.stems if stem in self.receipts for name in self.receipts[stem].outputs
        ]
        touched = self._existing(with_indexes(dict.fromkeys([*wanted, *earlier, *self.earlier_tables])))
        refuse_overwriting([self.folder / name for name in touched], inputs)
        claimed = [name for receipt in self.receipts.values() for name in receipt.outputs]
        own = set(with_indexes([*claimed, *self.earlier_tables]))
        if others := [name for name in touched if name not in own]:
            raise OutputError(
                f"{self.folder} holds {name_some(others)}, which no batch wrote there and this one would "
                "replace. Choose another output folder, or move what is in the way."
            )

    def outputs_of_other_runs(self, settings: Sequence[Mapping[str, object]]) -> list[str]:
        """The outputs that belong to none of the samples, and that were made with other settings."""
        used = {TABLES_STEM, *self.stems}
        return self._existing(
            name
            for stem, receipt in self.receipts.items()
            if stem not in used and not any(map(receipt.has_settings, settings))
            for name in receipt.outputs
        )

    def _existing(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if os.path.lexists(self.folder / name)]


def name_some(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMED])
    return listed if len(names) <= _MOST_NAMED else f"{listed} and {len(names) - _MOST_NAMED:,} more"


def _earlier_tables(folder: Path, receipts: Mapping[str, Receipt]) -> Digests:
    if TABLES_STEM in receipts:
        return {name: value for name, value in receipts[TABLES_STEM].files.items() if name in TABLE_NAMES}
    # Where only the genomes have receipts, their summary is known by its header.
    if receipts and (summary := folder / SUMMARY_NAME).is_file():
        with read_errors(summary), summary.open("rb") as file:
            if file.read(len(_SUMMARY_START)) == _SUMMARY_START:
                return {SUMMARY_NAME: digest(summary)}
    return {}
