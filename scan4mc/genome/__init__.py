"""Genomes, regions, sites and their windows."""
