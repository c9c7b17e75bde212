"""What training on calls and training on labelled windows have in common."""

from dataclasses import dataclass, field
from typing import Any

from scan4mc.core.errors import InputError
from scan4mc.core.version import __version__
from scan4mc.methylome.discovery import FoundMotif
from scan4mc.models.info import ModelInfo
from scan4mc.models.model import Model
from scan4mc.training.performance import Performance

MIN_SITES = 50


@dataclass(frozen=True)
class Training:
    model: Model
    held_out: Performance
    motifs: list[FoundMotif] = field(default_factory=list)
    """The motifs that the model is made of, if any."""

    @property
    def no_better_than_chance(self) -> bool:
        return not self.held_out.better_than_chance

    def __str__(self) -> str:
        names = ", ".join(f"{found.motif} (C at {found.position})" for found in self.motifs)
        return f"Motifs in the model: {names}\n{self.held_out}" if names else str(self.held_out)


def checked_seed(seed: int) -> int:
    if not 0 <= seed < 2**31:
        raise InputError(f"a seed is a whole number from 0 to {2**31 - 1}, not {seed}")
    return seed


def trained_model_info(
    method: str, held_out: Performance, *, provenance: dict[str, Any], **fields: Any
) -> ModelInfo:
    verdict = "" if held_out.better_than_chance else "; no better than chance"
    return ModelInfo(
        method=method,
        species=None,
        metrics=held_out.metrics,
        measured_on=f"{held_out.measured_on}, with {held_out.positives:,} positives{verdict}",
        provenance={"version": __version__, **provenance},
        **fields,
    )
