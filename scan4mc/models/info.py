"""What a model says about itself. Reading it needs no kernel."""

from dataclasses import dataclass, field
from typing import Any

DEFAULT_METHOD = "fast"
CALL_PVALUE = 0.01
PAPERS_CUTOFF = 0.5


@dataclass(frozen=True)
class ModelInfo:
    method: str
    species: str | None
    training_data: str
    """In words, for people."""
    background: str
    """The cytosines behind the p-values, in words."""
    metrics: dict[str, float] = field(default_factory=dict)
    """Measured on held-out data: `auc`, `recall` at the model's own calls, and any others."""
    measured_on: str = ""
    """That held-out data, in words."""
    cutoff: float | None = None
    """The lowest score that is a call. Without one, a call has a p-value of at most 0.01."""
    provenance: dict[str, Any] = field(default_factory=dict)
    """Inputs, settings and seed. It was trained on the named `datasets`, and on the
    training sites of the species in `known_sites`."""
