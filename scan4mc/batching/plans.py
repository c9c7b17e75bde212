"""How each sample is to be scanned: its model, its options, and the settings that its receipt records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from scan4mc.batching.receipts import input_digest
from scan4mc.batching.sample import Sample
from scan4mc.choice import ModelChoice
from scan4mc.core.errors import InputError, Scan4mcError
from scan4mc.core.files import StrPath
from scan4mc.core.modifications import wanted_modifications
from scan4mc.core.version import __version__
from scan4mc.models.model import Model
from scan4mc.scanning.options import ScanOptions


@dataclass(frozen=True)
class SamplePlan:
    """Its paths are absolute, since a worker has another working folder."""

    choice: ModelChoice
    options: ScanOptions
    model: Model | None
    """The model of a species or of a file. Otherwise the motifs are worked out for each genome."""
    settings: dict[str, object]
    """All that decides the rows, but for the genome."""

    @property
    def by_motif(self) -> bool:
        return self.model is None or self.model.motifs is not None


def plan_samples(
    samples: Sequence[Sample], choice: ModelChoice, options: ScanOptions, progress: bool
) -> list[SamplePlan | Scan4mcError]:
    """Each model is loaded, or trained, once. A bad one fails its own samples, unless no sample is left."""

    @cache
    def plan(own_settings: Sample) -> SamplePlan | Scan4mcError:
        try:
            circular = options.circular if own_settings.circular is None else own_settings.circular
            return _plan(_choice_of(own_settings, choice), replace(options, circular=circular), progress)
        except Scan4mcError as error:
            return error

    plans = [plan(replace(sample, genome="", name=None, calls=None)) for sample in samples]
    errors = [error for error in plans if isinstance(error, Scan4mcError)]
    if len(errors) == len(plans) and len(set(map(str, errors))) == 1:
        raise errors[0]
    return plans


def _choice_of(sample: Sample, default: ModelChoice) -> ModelChoice:
    if sample.species is None and sample.model is None:
        choice = replace(default, method=sample.method or default.method)
    else:
        method = sample.method or (default.method if sample.model is None else None)
        choice = ModelChoice(sample.species, method, sample.model, modification=default.modification)
    return choice if sample.bins is None else replace(choice, bins=sample.bins, per_record=False)


def _plan(choice: ModelChoice, options: ScanOptions, progress: bool) -> SamplePlan:
    settings: dict[str, object] = {
        "version": __version__,
        "model": None,
        "prefilter_model": None,
        "options": {**options.describe(), "regions": _digest(options.regions)},
    }
    options = replace(options, regions=_absolute(options.regions))
    has_model = any(name is not None for name in (choice.species, choice.method, choice.model))
    model = choice.fixed_model(progress) if has_model else None
    if options.prefilter is not None:
        if model is None or model.motifs is not None:
            raise InputError("--prefilter is for a slow learned model, not for a scan by genes or by motif")
        settings["prefilter_model"] = choice.prefilter_model(model).checksum
    if model is not None:
        settings["model"] = model.checksum
        return SamplePlan(replace(choice, method=None, model=None), options, model, settings)
    settings["model"] = _describe_motifs(choice)
    paths: dict[str, Any] = {
        name: _absolute(getattr(choice, name)) for name in ("motifs", "bins", "enzyme_model")
    }
    return SamplePlan(replace(choice, **paths), options, None, settings)


def _describe_motifs(choice: ModelChoice) -> dict[str, object]:
    from scan4mc.methylome.enzymes.model import SHIPPED_MODEL

    return {
        "motif": None if choice.motif is None else str(choice.motif),
        "motifs": _digest(choice.motifs),
        "modifications": list(wanted_modifications(choice.modification)),
        "bins": _digest(choice.bins),
        "per_record": choice.per_record,
        "enzyme_model": input_digest(choice.enzyme_model or SHIPPED_MODEL) if choice.by_genes else None,
    }


def _digest(path: StrPath | None) -> str | None:
    return None if path is None else input_digest(path)


def _absolute(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path).absolute()
