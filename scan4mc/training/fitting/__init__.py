"""Fitting any method to labelled windows."""

from scan4mc.training.fitting.scorers import fit_scorer, held_out_inputs

__all__ = ["fit_scorer", "held_out_inputs"]
