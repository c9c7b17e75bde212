"""Training a model on a lab's own calls or labelled windows."""

from scan4mc.training.own_calls.train import Training, train_on_calls, train_on_windows

__all__ = ["Training", "train_on_calls", "train_on_windows"]
