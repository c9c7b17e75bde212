"""Relating sites to genes, and variants to sites."""
