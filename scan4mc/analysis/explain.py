"""Each base's effect on a site's score, found by mutating it.

A base's effect is the site's score less the mean score with each of the other three bases in its place.
It is positive where the base raises the score. In GAT[C] under the motif GATC, changing the G gives 0
three times, so its effect is 1, and a base outside the motif has an effect of 0. The modified base itself
has the whole score as its effect, since without it there is no site.
"""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scan4mc.annotation.allele_effects import flank_of
from scan4mc.choice import ModelChoice
from scan4mc.core.alphabet import BASES, FLANK, UNKNOWN, Codes, G, as_windows, encode, reverse_complement
from scan4mc.core.errors import InputError
from scan4mc.core.runtime import usable_cores
from scan4mc.core.threads import ordered_map
from scan4mc.core.values import as_flag, as_texts, as_whole_number
from scan4mc.genome.genome import Genome
from scan4mc.genome.open import GenomeSource
from scan4mc.genome.window_files import read_windows
from scan4mc.models.genome_models import GenomeModels
from scan4mc.models.model import Model

SCHEMA = pa.schema({"id": pa.string(), "offset": pa.int64(), "base": pa.string(), "effect": pa.float32()})

_POSITION = re.compile(r"(.+):([0-9]{1,18}|[0-9]{1,3}(?:,[0-9]{3}){1,5})")
_SITES_PER_BATCH = 64


class _SiteContexts(NamedTuple):
    ids: list[str]
    contexts: Codes
    """A row for each site, read on its own strand, with the model's flank on each side."""
    model: Model


def explain(
    windows: GenomeSource | Iterable[str],
    species: str | None = None,
    *,
    position: str | Iterable[str] | None = None,
    column: str | None = None,
    circular: bool = False,
    threads: int | None = None,
    progress: bool = False,
    **choice: Any,
) -> pa.Table:
    """Give id, offset, base and effect for each base of each window of a file or a list.

    With `position`, as NAME:POSITION counted from 1, the first argument is a genome instead.
    `choice` names the model with a scan's keywords, such as `motif`.
    """
    chosen = ModelChoice(species, **choice)
    threads = usable_cores() if threads is None else as_whole_number("threads", threads)
    if position is None:
        groups = _given_windows(windows, chosen, column, progress)
    else:
        texts = as_texts("position", position)
        opening = chosen.open(
            cast(GenomeSource, windows),
            circular=as_flag("circular", circular),
            threads=threads,
            progress=progress,
        )
        with opening as (genome, models):
            groups = [_site_at(text.strip(), genome, models) for text in texts]
    return pa.Table.from_batches(ordered_map(_effects, groups, threads), SCHEMA)


def _given_windows(
    windows: Any, choice: ModelChoice, column: str | None, progress: bool
) -> list[_SiteContexts]:
    if choice.by_genes or isinstance(windows, Mapping):
        raise InputError(
            "for windows, name a species (--species), a model file (--model) or a motif (--motif). "
            "For a genome, name the site with --position NAME:POSITION."
        )
    model = choice.fixed_model(progress)
    if isinstance(windows, str | os.PathLike):
        ids, checked = read_windows(windows, column, model.bases)
    else:
        checked = as_windows(windows, model.bases)
        ids = [str(number) for number in range(1, len(checked) + 1)]
    beyond = flank_of(model) - FLANK
    contexts = np.pad(checked, [(0, 0), (beyond, beyond)], constant_values=UNKNOWN)
    batches = (slice(at, at + _SITES_PER_BATCH) for at in range(0, len(ids), _SITES_PER_BATCH))
    return [_SiteContexts(ids[batch], contexts[batch], model) for batch in batches]


def _site_at(text: str, genome: Genome, models: GenomeModels) -> _SiteContexts:
    source = f"position {text!r}"
    if not (found := _POSITION.fullmatch(text)):
        raise InputError("write it as NAME:POSITION, counted from 1, such as chr1:1001", source)
    name, start = found[1], int(found[2].replace(",", "")) - 1
    record = genome.index_of(name)
    if not 0 <= start < genome.lengths[record]:
        raise InputError(f"positions on {name} are from 1 to {genome.lengths[record]:,}", source)
    model = models.of_record(record)
    if model is None:
        raise InputError(f"{name} is in no bin, so it has no motifs", source)
    flank = flank_of(model)
    letters = genome.letters(record, start - flank, start + flank + 1, bool(genome.circular[record]))
    context = encode(letters)
    context = reverse_complement(context) if context[flank] >= G else context
    if context[flank] not in encode(model.bases):
        raise InputError(
            f"the base there is {letters[flank].upper()}, and the model scores {' and '.join(model.bases)} "
            "on either strand. Positions count from 1: a site's is the `end` of its row in a scan.",
            source,
        )
    if model.motifs is None and (context == UNKNOWN).any():
        raise InputError(f"it has no score: it is within {FLANK} bases of an end or an unknown base", source)
    return _SiteContexts([f"{name}:{start + 1}"], context[np.newaxis], model)


def _effects(sites: _SiteContexts) -> pa.RecordBatch:
    ids, contexts, model = sites
    flank = contexts.shape[1] // 2
    site, place = np.nonzero(contexts != UNKNOWN)
    bases, is_flank = contexts[site, place], place != flank
    changes = np.zeros(len(site))
    scores = _scores(model, contexts)[site]
    for step in range(1, len(BASES)):
        mutants = contexts[site[is_flank]]
        mutants[np.arange(len(mutants)), place[is_flank]] = (bases[is_flank] + step) % len(BASES)
        changes[is_flank] += scores[is_flank] - _scores(model, mutants)
    effect = np.where(is_flank, changes / (len(BASES) - 1), scores).astype(np.float32)
    columns = [pa.array(ids).take(site), place - flank, pa.array(list(BASES)).take(bases), effect]
    return pa.record_batch(columns, schema=SCHEMA)


def _scores(model: Model, contexts: Codes) -> NDArray[np.float64]:
    width = contexts.shape[1]
    centres = np.arange(width // 2, contexts.size, width)
    return model.scorer.score_sites(contexts.ravel(), centres).astype(np.float64)
