"""Every method, declared as data. Importing this loads no kernel and no learning library."""

from scan4mc.methods.method import Method
from scan4mc.methods.table import METHODS, resolve_method

__all__ = ["METHODS", "Method", "resolve_method"]
