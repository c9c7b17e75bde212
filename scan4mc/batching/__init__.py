"""Scanning many genomes, on this machine or on a Dask cluster."""
