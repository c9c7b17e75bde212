"""What every layer shares: the alphabet, errors, files and numba options."""
