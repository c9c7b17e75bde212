"""What training on calls and training on labelled windows have in common."""

from dataclasses import dataclass, field
from typing import Any

from scan4mc.core.errors import InputError
from scan4mc.core.values import as_whole_number
from scan4mc.core.version import __version__
from scan4mc.methylome.discovery.report import FoundMotif
from scan4mc.models.info import AT_CHANCE, ModelInfo
from scan4mc.models.model import Model
from scan4mc.training.performance import Performance

MIN_SITES = 50

_SEEDS = 2**31


@dataclass(frozen=True)
class Training:
    model: Model
    held_out: Performance | None
    """It is None where no figure would be honest, as for a motif table, and `notes` then says why."""
    motifs: list[FoundMotif] = field(default_factory=list)
    """The motifs that the model is made of, if any."""
    notes: list[str] = field(default_factory=list)

    @property
    def no_better_than_chance(self) -> bool:
        return self.held_out is not None and not self.held_out.better_than_chance

    def __str__(self) -> str:
        lines = []
        if self.motifs:
            names = ", ".join(f"{row.as_motif} ({row.fraction:.1%})" for row in self.motifs)
            lines.append(f"Motifs in the model, each with the share of its sites called: {names}")
        lines += self.notes
        if self.held_out is not None:
            lines.append(str(self.held_out))
        return "\n".join(lines)


def checked_seed(seed: int) -> int:
    if (whole := as_whole_number("a seed", seed, 0)) >= _SEEDS:
        raise InputError(f"a seed is a whole number from 0 to {_SEEDS - 1}, not {seed}")
    return whole


def measured_fields(held_out: Performance | None, provenance: dict[str, Any]) -> dict[str, Any]:
    """The fields of ModelInfo that say how a model was made and measured."""
    fields: dict[str, Any] = {"provenance": {"version": __version__, **provenance}}
    if held_out is not None:
        verdict = "" if held_out.better_than_chance else f"; {AT_CHANCE}"
        fields["metrics"] = held_out.metrics
        fields["measured_on"] = f"{held_out.measured_on}, with {held_out.positives:,} positives{verdict}"
    return fields


def trained_model_info(
    method: str, held_out: Performance | None, *, provenance: dict[str, Any], **fields: Any
) -> ModelInfo:
    return ModelInfo(method=method, species=None, **measured_fields(held_out, provenance), **fields)
