"""One page about a batch: how each sample went, and which motifs it has. Needs the `report` extra."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif
from scan4mc.reports.plots import page_writer, render_page

# Most motifs of a large survey occur in one sample. Past this many columns, the rest are listed by sample.
MOTIF_COLUMNS = 24


class MotifCell(NamedTuple):
    sites: int
    methylated: float | None = None
    """The share of its sites that are modified, where the sample has a lab's calls."""


@dataclass(frozen=True)
class SampleLine:
    name: str
    status: str
    bases: int | None
    calls: int | None
    error: str = ""
    motifs: Mapping[Motif, MotifCell] = field(default_factory=dict)


def write_batch_page(output: StrPath, samples: Sequence[SampleLine]) -> None:
    """The motifs that most samples share come first."""
    samples_with = Counter(motif for sample in samples for motif in sample.motifs)
    motifs = sorted(samples_with, key=lambda motif: (-samples_with[motif], motif.modification, motif))
    with page_writer(output) as write:
        page = render_page(
            "reports/batch.html", samples=samples, samples_with=samples_with, columns=motifs[:MOTIF_COLUMNS]
        )
        write(page)
