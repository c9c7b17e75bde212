"""Slow, obvious implementations. Tests check the kernels against them, and benchmarks time against them."""
