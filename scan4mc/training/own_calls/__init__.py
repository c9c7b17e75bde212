"""Training a model on a lab's own calls."""

from scan4mc.training.own_calls.train import train_on_calls

__all__ = ["train_on_calls"]
