"""What a model says about itself. Reading it needs no kernel."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from scan4mc.core.errors import ModelError
from scan4mc.core.modifications import DEFAULT_MODIFICATION, MODIFICATIONS

DEFAULT_METHOD = "fast"
MODEL_SUFFIX = ".model"
MOTIF_METHOD = "motifs"
CALL_PVALUE = 0.01
PAPERS_CUTOFF = 0.5
AT_CHANCE = "no better than chance"
"""Model files say this in `measured_on`, where reports look for it. So its words cannot change."""


@dataclass(frozen=True)
class ModelInfo:
    method: str
    species: str | None
    training_data: str
    """What it learned from, in words."""
    background: str
    """The cytosines behind the p-values, in words."""
    metrics: dict[str, float] = field(default_factory=dict)
    """Its figures on held-out data: `auc`, `recall` at the model's own calls, and any others."""
    measured_on: str = ""
    """That held-out data, in words."""
    cutoff: float | None = None
    """The lowest score that is a call. Without one, a call has a p-value of at most 0.01."""
    provenance: dict[str, Any] = field(default_factory=dict)
    """Inputs, settings and seed. It was trained on the named `datasets`, and on the
    training sites of the species in `known_sites`."""
    modifications: Sequence[str] = (DEFAULT_MODIFICATION,)
    """What it scores. A model of windows scores one modification, and a model of motifs may score several."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "modifications", tuple(self.modifications))
        if not self.modifications or not MODIFICATIONS.keys() >= set(self.modifications):
            raise ModelError(f"it scores {self.modifications}, which this version of scan4mc does not know")

    def to_tree(self) -> dict[str, Any]:
        """A file leaves 4mC unsaid, so a model has the same checksum in every release."""
        tree = asdict(self)
        if self.modifications == (DEFAULT_MODIFICATION,):
            del tree["modifications"]
        return tree
