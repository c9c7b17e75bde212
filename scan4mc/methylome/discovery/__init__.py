"""Finding the methylated motifs in a lab's own calls."""

from scan4mc.methylome.discovery.find import FoundMotif, MotifReport, find_motifs

__all__ = ["FoundMotif", "MotifReport", "find_motifs"]
