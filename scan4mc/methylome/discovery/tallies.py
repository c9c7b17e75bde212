"""A motif's exact figures, counted over all of its sites."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scan4mc.core.motifs import Motif
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import ASSESSED, MODIFIED, Calls, State


@dataclass(frozen=True, eq=False)
class MotifTally:
    motif: Motif
    assessed: Positions
    modified: Positions
    """The typed and the untyped calls, and the partly modified sites."""
    called: Positions
    """The same, less the partly modified sites unless they are most of them."""
    level: float | None
    """The median share of reads that are modified, over the sites that have one."""
    modified_level: float
    """The same over the modified sites, or 1 if the file has no such shares."""
    qv: float | None
    """The median QV of the called sites."""

    @classmethod
    def of(cls, calls: Calls, motif: Motif) -> Self:
        track = calls.tracks[motif.modification]
        sites = calls.genome.motif_sites(motif)
        assessed = sites[track.are(sites, ASSESSED)]
        modified = assessed[track.are(assessed, MODIFIED)]
        is_partial = track.are(modified, [State.PARTIAL])
        called = modified if 2 * np.count_nonzero(is_partial) > len(modified) else modified[~is_partial]
        level, modified_level = (_median(track.levels_at(each)) for each in (assessed, modified))
        qvs = track.qvs[called].astype(float)
        return cls(motif, assessed, modified, called, level, modified_level or 1.0, _median(qvs[qvs > 0]))

    @property
    def fraction(self) -> float:
        return len(self.called) / max(len(self.assessed), 1)

    @property
    def share_modified(self) -> float:
        return len(self.modified) / max(len(self.assessed), 1)

    @property
    def strength(self) -> float:
        """Roughly the share of all reads, at all of its sites, that are modified."""
        return self.share_modified * self.modified_level


def _median(values: np.ndarray) -> float | None:
    known = values[~np.isnan(values)]
    return round(float(np.median(known)), 6) if len(known) else None
