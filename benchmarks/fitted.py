"""Fitting and timing methods, for the benchmarks that compare them."""

import functools
import time

import numpy as np

from scan4mc import load_model
from scan4mc.genome.sites import find_sites
from scan4mc.methods import METHODS
from scan4mc.methods.tuned import tuned_settings
from scan4mc.models.shipped import shipped_path
from scan4mc.training.background import load_named_set
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble
from scan4mc.training.fitting.scorers import balanced_rows

PUBLISHED = [name for name, method in METHODS.items() if method.recipe]


@functools.lru_cache(maxsize=1)
def _fitter(species, dataset, per_class):
    windows, labels = load_named_set(dataset)
    rows = balanced_rows(labels, per_class, seed=0)
    return Fitter(windows[rows], labels[rows], tuned_settings(species))


def fitted_on(name, species, dataset):
    """What `fit_scorer` gives, but methods share their parts: DNA4mC-LIP is a blend of six others."""
    per_class = min(METHODS[name].max_per_class, *np.bincount(_labels(dataset)))
    return assemble(_fitter(species, dataset, per_class).fit(METHODS[name].recipe))


@functools.cache
def _labels(dataset):
    return load_named_set(dataset).labels


def fitted_as_published(name, species):
    """The scorer that `--method` would use."""
    if shipped_path(name, species).exists():
        return load_model(species, name).scorer
    return fitted_on(name, species, *METHODS[name].training_sets(species))


def sites_per_second(scorer):
    codes = np.random.default_rng(0).integers(4, size=scorer.chunk_bases, dtype=np.uint8)
    sites = find_sites(codes)
    scorer.score_sites(codes, sites[:10])
    started, count = time.process_time(), 0
    while time.process_time() - started < 0.2:
        count += len(scorer.score_sites(codes, sites))
    return count / (time.process_time() - started)
