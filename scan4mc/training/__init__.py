"""Data sets, fitting and export."""
