"""Finding the methylated motifs in a lab's own calls."""

from scan4mc.methylome.discovery.find import find_motifs, measured_motifs
from scan4mc.methylome.discovery.report import FoundMotif, MotifReport

__all__ = ["FoundMotif", "MotifReport", "find_motifs", "measured_motifs"]
