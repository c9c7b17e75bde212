"""Parquet, with the scan's provenance and summary as JSON in the file's metadata."""

FORMAT_VERSION = 1
METADATA_KEY = "scan4mc"
