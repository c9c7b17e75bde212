"""Inference: the model file, its kernels and the shipped weights."""
