"""Genome-wide prediction of DNA N4-methylcytosine (4mC)."""

import importlib
from typing import TYPE_CHECKING, Any

from scan4mc.core.errors import InputError, MissingExtraError, ModelError, OutputError, Scan4mcError
from scan4mc.core.version import __version__

if TYPE_CHECKING:
    from scan4mc.api import predict, scan, scan_to
    from scan4mc.models.model import Model
    from scan4mc.scanning.choice import load_model
    from scan4mc.scanning.options import ScanOptions
    from scan4mc.scanning.summary import ScanSummary

__all__ = [
    "InputError",
    "MissingExtraError",
    "Model",
    "ModelError",
    "OutputError",
    "Scan4mcError",
    "ScanOptions",
    "ScanSummary",
    "__version__",
    "load_model",
    "predict",
    "scan",
    "scan_to",
]

# Imported on first use, so that `scan4mc --help` loads neither numba nor pyarrow.
_MODULE_OF = {
    "load_model": "scanning.choice",
    "predict": "api",
    "scan": "api",
    "scan_to": "api",
    "Model": "models.model",
    "ScanOptions": "scanning.options",
    "ScanSummary": "scanning.summary",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'scan4mc' has no attribute {name!r}")
    return getattr(importlib.import_module(f"scan4mc.{_MODULE_OF[name]}"), name)
