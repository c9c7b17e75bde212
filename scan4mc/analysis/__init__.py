"""Metrics, motifs, comparisons and plots."""
