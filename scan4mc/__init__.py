"""Genome-wide prediction of DNA N4-methylcytosine (4mC)."""

import importlib
from typing import TYPE_CHECKING, Any

from scan4mc.core.errors import InputError, MissingExtraError, ModelError, OutputError, Scan4mcError
from scan4mc.core.version import __version__

if TYPE_CHECKING:
    from scan4mc.analysis.annotate import annotate, annotate_to
    from scan4mc.analysis.calls_evaluation import evaluate_on_calls
    from scan4mc.analysis.comparison import compare
    from scan4mc.analysis.evaluation import cross_validate, evaluate
    from scan4mc.analysis.explain import explain
    from scan4mc.analysis.labelled_sets import load_benchmark
    from scan4mc.analysis.variants import variants, variants_to
    from scan4mc.api import predict, scan, scan_to
    from scan4mc.batching.batch import scan_batch
    from scan4mc.batching.sample import Sample
    from scan4mc.choice import load_model
    from scan4mc.core.motifs import Motif
    from scan4mc.methylome.calls.motif_table import read_motif_table
    from scan4mc.methylome.calls.read import read_calls
    from scan4mc.methylome.calls.settings import CallSettings
    from scan4mc.methylome.discovery import find_motifs
    from scan4mc.methylome.enzymes.table import find_enzymes
    from scan4mc.methylome.sites import site_table, write_site_table
    from scan4mc.models.model import Model
    from scan4mc.reports.write import write_report
    from scan4mc.scanning.options import ScanOptions
    from scan4mc.scanning.summary import ScanSummary
    from scan4mc.training.from_windows import train_on_dataset, train_on_windows
    from scan4mc.training.own_calls import train_on_calls

# Imported on first use, so that `scan4mc --help` loads neither numba nor pyarrow.
_MODULE_OF = {
    "CallSettings": "methylome.calls.settings",
    "Model": "models.model",
    "Motif": "core.motifs",
    "Sample": "batching.sample",
    "ScanOptions": "scanning.options",
    "ScanSummary": "scanning.summary",
    "annotate": "analysis.annotate",
    "annotate_to": "analysis.annotate",
    "compare": "analysis.comparison",
    "cross_validate": "analysis.evaluation",
    "evaluate": "analysis.evaluation",
    "evaluate_on_calls": "analysis.calls_evaluation",
    "explain": "analysis.explain",
    "find_enzymes": "methylome.enzymes.table",
    "find_motifs": "methylome.discovery",
    "load_benchmark": "analysis.labelled_sets",
    "load_model": "choice",
    "predict": "api",
    "read_calls": "methylome.calls.read",
    "read_motif_table": "methylome.calls.motif_table",
    "scan": "api",
    "scan_batch": "batching.batch",
    "scan_to": "api",
    "site_table": "methylome.sites",
    "train_on_calls": "training.own_calls",
    "train_on_dataset": "training.from_windows",
    "train_on_windows": "training.from_windows",
    "variants": "analysis.variants",
    "variants_to": "analysis.variants",
    "write_report": "reports.write",
    "write_site_table": "methylome.sites",
}

__all__ = [
    "CallSettings",
    "InputError",
    "MissingExtraError",
    "Model",
    "ModelError",
    "Motif",
    "OutputError",
    "Sample",
    "Scan4mcError",
    "ScanOptions",
    "ScanSummary",
    "__version__",
    "annotate",
    "annotate_to",
    "compare",
    "cross_validate",
    "evaluate",
    "evaluate_on_calls",
    "explain",
    "find_enzymes",
    "find_motifs",
    "load_benchmark",
    "load_model",
    "predict",
    "read_calls",
    "read_motif_table",
    "scan",
    "scan_batch",
    "scan_to",
    "site_table",
    "train_on_calls",
    "train_on_dataset",
    "train_on_windows",
    "variants",
    "variants_to",
    "write_report",
    "write_site_table",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'scan4mc' has no attribute {name!r}")
    return getattr(importlib.import_module(f"scan4mc.{_MODULE_OF[name]}"), name)
