"""What a scan scored, called and skipped."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from scan4mc.core.alphabet import FLANK
from scan4mc.models.info import CALL_PVALUE
from scan4mc.models.model import Model


@dataclass(frozen=True)
class ScanCounts:
    bases: int = 0
    scored: int = 0
    called: int = 0
    near_end: int = 0
    near_unknown_base: int = 0
    prefiltered: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: count + getattr(other, name) for name, count in vars(self).items()})


def describe_model(model: Model) -> dict[str, Any]:
    info = model.info
    own_cutoff = info.cutoff is not None
    return {
        "method": info.method,
        "species": info.species,
        "checksum": model.checksum,
        "training_data": info.training_data,
        "background": info.background,
        "metrics": info.metrics,
        "measured_on": info.measured_on,
        "cutoff": f"score >= {model.call_score!s}, the model's own"
        if own_cutoff
        else f"pvalue <= {CALL_PVALUE}",
        # JSON has no infinity, and no score reaches 2.
        "call_score": min(float(model.call_score), 2.0),
    }


@dataclass(frozen=True)
class ScanSummary:
    version: str
    genome: str
    records: int
    bases: int
    scored: int
    called: int
    skipped: dict[str, int]
    """Cytosines without a score, by reason."""
    model: dict[str, Any]
    options: dict[str, Any]
    outputs: dict[str, int]
    """The rows given to each output, by file name."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    def __str__(self) -> str:
        model, share = self.model, self.called / max(self.scored, 1)
        reasons = {
            "near_end": f"within {FLANK} bases of a record's end",
            "near_unknown_base": f"within {FLANK} bases of an unknown base",
            "prefiltered": "by the prefilter",
        }
        skipped = "; ".join(f"{count:,} {reasons[reason]}" for reason, count in self.skipped.items() if count)
        lines = [
            ("Genome", f"{self.genome}: {self.bases:,} bases in {self.records:,} record(s)"),
            ("Model", f"{model['method']}, {model['species'] or 'trained on ' + model['training_data']}"),
            ("Scored", f"{self.scored:,} sites"),
            ("Called", f"{self.called:,} ({share:.2%}) at the cut-off {model['cutoff']}"),
            ("Skipped", skipped or "none"),
        ]
        if (recall := model["metrics"].get("recall")) is not None:
            lines.append(
                ("Recall", f"calls found {recall:.0%} of known sites, measured on {model['measured_on']}")
            )
        lines += [("Wrote", f"{name} ({rows:,} sites)") for name, rows in self.outputs.items()]
        return "\n".join(f"{label:<9}{text}" for label, text in lines)
