"""Training the lookup network of the `fast` method."""

from scan4mc.training.fast.labelled import fit_lookup

__all__ = ["fit_lookup"]
