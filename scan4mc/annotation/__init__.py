"""Relating sites to genes and to variants."""
