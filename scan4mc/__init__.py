"""Genome-wide prediction of DNA N4-methylcytosine (4mC)."""
