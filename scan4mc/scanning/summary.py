"""What a scan scored, called and skipped, as data and in words."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from scan4mc.core.alphabet import FLANK
from scan4mc.core.species import BACTERIA, POOLED
from scan4mc.models.info import CALL_PVALUE

_SKIP_REASONS = {
    "near_end": f"within {FLANK} bases of a record's end",
    "near_unknown_base": f"within {FLANK} bases of an unknown base",
    "prefiltered": "by the prefilter",
}
# A metagenome has thousands of motifs, which belong in the JSON rather than on a terminal.
_MOST_LISTED = 40

Line = tuple[str, str]


@dataclass(frozen=True)
class ScanSummary:
    """The fields after `outputs` belong to a scan by motif, and are otherwise None."""

    version: str
    genome: str
    records: int
    bases: int
    scored: int
    called: int
    skipped: dict[str, int]
    """The cytosines without a score, by reason."""
    model: dict[str, Any]
    options: dict[str, Any]
    outputs: dict[str, int]
    """The rows given to each output, by file name."""
    motifs: list[dict[str, Any]] | None = None
    """Each has motif, position, modification, score, origin, genes, nearest, bin and sites."""
    other_motifs: list[dict[str, Any]] | None = None
    """The motifs of modifications that were not asked for. They have no `sites`."""
    enzymes: dict[str, int] | None = None
    """Where motifs come from genes, how many of those are `called`, `unassigned` and `broken`."""
    notes: list[str] | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    def __str__(self) -> str:
        lines = [("Genome", f"{self.genome}: {self.bases:,} bases in {self.records:,} record(s)")]
        lines += self._window_lines() if self.motifs is None else self._motif_lines(self.motifs)
        lines += [("Wrote", f"{name} ({rows:,} sites)") for name, rows in self.outputs.items()]
        return "\n".join(f"{label:<9}{text}" for label, text in lines)

    def _window_lines(self) -> Iterator[Line]:
        model, share = self.model, self.called / max(self.scored, 1)
        skipped = [f"{count:,} {_SKIP_REASONS[reason]}" for reason, count in self.skipped.items() if count]
        yield "Model", f"{model['method']}, {model['species'] or 'trained on ' + model['training_data']}"
        yield "Scored", f"{self.scored:,} sites"
        yield "Called", f"{self.called:,} ({share:.2%}) at the cut-off {model['cutoff']}"
        yield "Skipped", "; ".join(skipped) or "none"
        if (recall := model["metrics"].get("recall")) is not None:
            yield "Recall", f"calls found {recall:.0%} of known sites, measured on {model['measured_on']}"
        if model["species"] is not None and model["cutoff"].startswith("pvalue"):
            yield (
                "Meaning",
                f"calls are the top {CALL_PVALUE:.0%} of cytosines by likeness to SMRT-reported sites; "
                "most are not methylated",
            )
            if model["species"] in (*BACTERIA, POOLED):
                yield (
                    "",
                    "For a bacterium's or archaeon's real 4mC, leave out --species to scan by its own genes.",
                )

    def _motif_lines(self, motifs: list[dict[str, Any]]) -> Iterator[Line]:
        yield "Model", f"motifs from {self.model['training_data']}"
        yield "Called", f"{self.called:,} sites of {len(motifs):,} motif(s)"
        for number, text in enumerate(_shortened(list(map(_describe_motif, motifs)))):
            yield "" if number else "Motifs", text
        if self.other_motifs:
            names = _shortened(list(dict.fromkeys(map(_name_motif, self.other_motifs))))
            yield "Others", f"{', '.join(names)}. To write them too, add --modification all."
        if self.enzymes is not None:
            yield (
                "Enzymes",
                "{called:,} with a motif, {unassigned:,} that could not be assigned one, and "
                "{broken:,} broken. `scan4mc enzymes` lists them.".format(**self.enzymes),
            )
        yield from (("Note", note) for note in self.notes or ())
        yield from self._absence_lines(motifs)

    def _absence_lines(self, motifs: list[dict[str, Any]]) -> Iterator[Line]:
        found = {motif["modification"] for motif in motifs}
        absent = " or ".join(name for name in self.model["modifications"] if name not in found)
        if absent and self.enzymes is None:
            yield "Note", f"There is no {absent} motif among them."
        elif absent:
            yield (
                "Note",
                f"No {absent} enzyme was recognised. This is not proof of absence: an enzyme unlike any "
                "known one, or in DNA that the file lacks, is missed.",
            )
            if not any((self.enzymes or {}).values()):
                yield (
                    "",
                    "For a plasmid, give its host's motifs with --model. For a eukaryote, give --species.",
                )


def _shortened(texts: list[str]) -> list[str]:
    if len(texts) <= _MOST_LISTED:
        return texts
    return [*texts[:_MOST_LISTED], f"and {len(texts) - _MOST_LISTED:,} more, which --summary lists"]


def _name_motif(motif: dict[str, Any]) -> str:
    return "{motif}:{position}:{modification}".format(**motif)


def _describe_motif(motif: dict[str, Any]) -> str:
    parts = [f"{_name_motif(motif):<24}{motif['sites']:>9,} sites"]
    if motif["bin"] is not None:
        parts.append(f"in {motif['bin']}")
    if motif["origin"] == "genes":
        parts.append(f"confidence {motif['score']:.2f}")
    parts += [
        f"gene {gene} like {like}" for gene, like in zip(motif["genes"], motif["nearest"], strict=False)
    ]
    return ", ".join(parts)
