"""Going back from a scan's rows to the genome, which must be the one that was scanned."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.core.alphabet import C, T, Windows
from scan4mc.core.errors import InputError
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.chunks import read_chunks
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Regions
from scan4mc.genome.sites import windows_at
from scan4mc.reports.scan.scan_file import ScanFile, SiteRows

_CHUNK_BASES = 1 << 20


class Contexts:
    """A scan holds no checksum of its genome, so this checks the names, the lengths and every row's base."""

    def __init__(self, scan: ScanFile, genome: Genome) -> None:
        self._scan, self._genome = scan, genome
        for name, length in scan.record_lengths.items():
            if (found := genome.lengths[self._record(name)]) != length:
                raise self._mismatch(f"its record {name!r} has {found:,} bases, not {length:,}")
        if not scan.is_of_regions and (bases := genome.lengths.sum()) != scan.summary.bases:
            raise self._mismatch(f"it has {bases:,} bases in all, not {scan.summary.bases:,}")

    def windows(self, rows: SiteRows, wanted: NDArray[np.bool_]) -> Windows:
        """Check every row against the genome, and give the windows of the wanted ones."""
        edges = rows.run_edges
        names = rows.chrom.take(edges[:-1]).dictionary_decode().to_pylist()
        records = np.array([self._record(name) for name in names], np.int64)
        runs = Regions(records, rows.start[edges[:-1]], rows.start[edges[1:] - 1] + 1)
        # Chunks put the runs' stretches end to end, and these are the rows' places along that line.
        places = rows.start + np.repeat(np.cumsum(runs.end - runs.start) - runs.end, np.diff(edges))
        expected = _bases_on_plus_strand(rows)
        parts, done = [], 0
        for chunk in read_chunks(self._genome, runs, _CHUNK_BASES, self._scan.summary.options["circular"]):
            piece_places = done + np.r_[0, np.cumsum(chunk.length)]
            piece_edges = np.searchsorted(places, piece_places)
            inside = slice(piece_edges[0], piece_edges[-1])
            sites = places[inside] + np.repeat(chunk.offset - piece_places[:-1], np.diff(piece_edges))
            windows = windows_at(chunk.codes, sites[wanted[inside]])
            wrong = chunk.codes[sites] != expected[inside]
            if not self._scan.is_by_motif:
                wrong[wanted[inside]] |= (windows > T).any(axis=1)
            if wrong.any():
                row = inside.start + wrong.argmax()
                place = f"{rows.name_at(row)}:{rows.start[row] + 1} ({'+-'[int(rows.minus[row])]} strand)"
                raise self._mismatch(f"it has no site at {place}, where the scan has one")
            parts.append(windows)
            done = piece_places[-1]
        return np.concatenate(parts)

    def _record(self, name: str) -> int:
        if name not in self._genome.record_of_name:
            raise self._mismatch(f"it has no record named {name!r}")
        return self._genome.record_of_name[name]

    def _mismatch(self, difference: str) -> InputError:
        return InputError(
            f"not the genome that {self._scan.source} came from ({self._scan.summary.genome}): {difference}",
            self._genome.source,
        )


def _bases_on_plus_strand(rows: SiteRows) -> NDArray[np.int64]:
    bases = np.full(len(rows), C)
    if rows.motifs is not None:
        kinds = pc.index_in(rows.motifs["modification"], pa.array(list(MODIFICATIONS))).to_numpy()
        bases = np.array([modification.base_code for modification in MODIFICATIONS.values()])[kinds]
    return np.where(rows.minus, T - bases, bases)
