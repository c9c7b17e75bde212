"""From a user's options to a model: a species', a file's, known motifs, or those that genes predict."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self, cast

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath
from scan4mc.core.modifications import wanted_modifications
from scan4mc.core.motifs import Motif
from scan4mc.core.names import split_names
from scan4mc.core.runtime import usable_cores
from scan4mc.core.species import POOLED, resolve_species
from scan4mc.core.values import as_flag, as_texts, require_path
from scan4mc.genome.genome import Genome, MemoryGenome
from scan4mc.genome.microbes import open_microbes
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.organisms import Organisms, group_records
from scan4mc.methylome.listed_motifs import given_models, table_models
from scan4mc.models.genome_models import GenomeModels
from scan4mc.models.info import DEFAULT_METHOD, MODEL_SUFFIX
from scan4mc.models.model import Model
from scan4mc.models.motif_model import with_modifications
from scan4mc.models.shipped import shipped_path

ModelSource = Model | StrPath

_load_shipped = cache(Model.load)


def load_model(name: StrPath, method: str | None = None) -> Model:
    """The model of a species, or the one in a file. Text with a slash or the suffix .model is a file."""
    if isinstance(name, str) and os.sep not in name and not name.endswith(MODEL_SUFFIX):
        return choose_model(species=name, method=method)
    return choose_model(method=method, model=name)


def choose_model(
    species: str | None = None,
    method: str | None = None,
    model: ModelSource | None = None,
    *,
    progress: bool = False,
) -> Model:
    """A model that does not ship is trained on first use, and cached."""
    for name, value, kinds in (("model", model, (Model, str, os.PathLike)), ("method", method, str)):
        if value is not None and not isinstance(value, kinds):
            raise InputError(
                f"{name} cannot be a {type(value).__name__}. A model is a scan4mc.Model or its file, and a "
                "method is a name. To measure an estimator or a function, give it to `evaluate`, "
                "`cross_validate` or `compare`."
            )
    if model is not None:
        if method is not None:
            raise InputError("give a method or a model file, not both: the file says which method it is")
        return model if isinstance(model, Model) else Model.load(model)
    if species is None:
        raise InputError(
            f"name a species (--species e_coli, or {POOLED} for a eukaryote without a model of its own) "
            "or a model file (--model). `scan4mc models` lists the species."
        )
    species = resolve_species(species)
    if method is None:
        method = DEFAULT_METHOD
    else:
        from scan4mc.methods import resolve_method

        method = resolve_method(method).name
    if shipped_path(method, species).exists():
        return _load_shipped(shipped_path(method, species))
    from scan4mc.training.first_use import cached_model

    return cached_model(method, species, progress=progress)


@dataclass(frozen=True)
class ModelChoice:
    """The command line's options that choose a model, under the same names."""

    species: str | None = None
    method: str | None = None
    model: ModelSource | None = None
    motif: str | Motif | Sequence[str | Motif] | None = None
    motifs: StrPath | None = None
    modification: str | None = None
    bins: StrPath | None = None
    per_record: bool = False
    enzyme_model: StrPath | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "per_record", as_flag("per_record", self.per_record))
        if self.motif is not None:
            object.__setattr__(self, "motif", _parse_motifs(self.motif))
        for name in ("motifs", "bins", "enzyme_model"):
            if (path := getattr(self, name)) is not None:
                require_path(name, path)
        wanted_modifications(self.modification)
        if self.species is not None:
            object.__setattr__(self, "species", resolve_species(self.species))
        if self._names_model and self._names_motifs:
            raise InputError("give motifs, or a species or a model, but not both")
        if self._names_model and self._is_grouped:
            raise InputError(
                "--bins and --per-record give each organism its own motifs, and a species or a model is the "
                "same for every record. Leave out one or the other."
            )
        if self.enzyme_model is not None and not self.by_genes:
            raise InputError("--enzyme-model is for a scan by genes: leave out the species, model and motifs")

    @classmethod
    def take_from(cls, keywords: dict[str, Any], **given: Any) -> Self:
        """Remove this class's fields from `keywords`, which leaves the other options there."""
        names = [field.name for field in fields(cls) if field.name in keywords]
        return cls(**given, **{name: keywords.pop(name) for name in names})

    @property
    def by_genes(self) -> bool:
        return not self._names_model and not self._names_motifs

    @property
    def input_files(self) -> list[object]:
        return [self.model, self.motifs, self.bins, self.enzyme_model]

    def fixed_model(self, progress: bool = False) -> Model:
        """The one model that these options name without a genome."""
        if self._names_motifs:
            # Windows belong to no record, so a table of several bins is refused as for an unrelated genome.
            windows = MemoryGenome({"windows": "N"})
            return self._listed_models(windows, group_records(windows)).models[0]
        model = choose_model(self.species, self.method, self.model, progress=progress)
        if self.modification is None:
            return model
        return with_modifications(model, wanted_modifications(self.modification))

    @contextmanager
    def open(
        self,
        source: GenomeSource,
        *,
        circular: bool = False,
        threads: int | None = None,
        progress: bool = False,
    ) -> Iterator[tuple[Genome, GenomeModels]]:
        """Open the genome, and give the model of each record. `circular` joins every record's ends."""
        # A mistyped species is refused before a large genome is read.
        fixed = self.fixed_model(progress) if self._names_model else None
        threads = threads or usable_cores()
        with ExitStack() as stack:
            if self.by_genes:
                genome, organisms = stack.enter_context(
                    open_microbes(source, self.bins, self.per_record, threads)
                )
            else:
                genome = stack.enter_context(open_genome(source, threads=threads))
                organisms = group_records(genome, self.bins, self.per_record)
            genome.circular |= circular
            if fixed is not None:
                yield genome, GenomeModels([fixed], organisms)
            elif self.by_genes:
                yield genome, self._predicted_models(genome, organisms, threads)
            else:
                yield genome, self._listed_models(genome, organisms)

    def prefilter_model(self, model: Model) -> Model:
        """The shipped model that screens sites for this one."""
        species = self.species or model.info.species
        if species is None:
            raise InputError(
                "the prefilter uses a species' shipped model, which knows nothing of this model's sites. "
                "Leave it out, or name the species too."
            )
        return choose_model(species)

    @property
    def _names_model(self) -> bool:
        return any(value is not None for value in (self.species, self.method, self.model))

    @property
    def _names_motifs(self) -> bool:
        return self.motif is not None or self.motifs is not None

    @property
    def _is_grouped(self) -> bool:
        return self.bins is not None or self.per_record

    def _predicted_models(self, genome: Genome, organisms: Organisms, threads: int | None) -> GenomeModels:
        from scan4mc.methylome.enzymes.predict import predict_enzymes
        from scan4mc.methylome.predicted_motifs import predicted_models

        enzymes = predict_enzymes(genome, organisms, classifier=self.enzyme_model, threads=threads)
        wanted = wanted_modifications(self.modification)
        return predicted_models(enzymes, organisms, wanted, Path(genome.source).name)

    def _listed_models(self, genome: Genome, organisms: Organisms) -> GenomeModels:
        given = cast(tuple[Motif, ...], self.motif or ())
        if self.motifs is None:
            return given_models(given, organisms)
        wanted = wanted_modifications(self.modification)
        return table_models(self.motifs, given, wanted, genome, organisms)


def _parse_motifs(motif: str | Motif | Sequence[str | Motif]) -> tuple[Motif, ...]:
    given = motif if isinstance(motif, Iterable) and not isinstance(motif, str) else [motif]
    texts = as_texts("motif", [str(each) if isinstance(each, Motif) else each for each in given])
    return tuple(map(Motif.parse, split_names(texts)))
