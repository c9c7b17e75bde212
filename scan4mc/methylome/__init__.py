"""A strain's methylation: call files, the motifs in them, and the enzymes that its genes encode."""
