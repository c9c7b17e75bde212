"""Relating sites to genes, and variants to sites."""

DEFAULT_UPSTREAM = 300
