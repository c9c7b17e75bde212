import subprocess
import sys
from pathlib import Path

import pytest

from scan4mc.core.errors import InputError
from scan4mc.core.species import SPECIES
from scan4mc.encodings import ENCODINGS
from scan4mc.methods import METHODS, resolve_method
from scan4mc.methods.meta_4mcpred import BASE_MODELS, RECIPE
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.methods.parts import Fit, Svm, candidates, walk
from scan4mc.methods.reference import reference
from scan4mc.methods.tuned import tuned_settings
from scan4mc.training.datasets import Labelled, dataset_names
from scan4mc.training.fitting.tune import tune
from tests.encodings.samples import labelled_windows


def test_the_table_has_every_name():
    names = """fast meta-4mcpred idna4mc 4mcpred-i 4mcpred-ii 4mcpred-svm 4mcpred-ifl 4mccnn 4mcpred-el
        i4mc-rose iec4mc-svm dna4mc-lip 4mcdeep-cbi idna-ms i4mc-mouse"""
    assert list(METHODS) == names.split()


@pytest.mark.parametrize(
    "method", [method for method in METHODS.values() if method.recipe], ids=lambda m: m.name
)
def test_a_declaration_names_what_exists(method):
    assert resolve_method(method.title) is method
    assert {part for part in walk(method.recipe) if isinstance(part, str)} <= set(ENCODINGS)
    training = {name for species in SPECIES for name in method.training_sets(species)}
    tests = {reported.test_set for reported in method.reported.values()} - {None}
    assert training | tests <= set(dataset_names())
    assert not any(name.startswith("manavalan/") or name.endswith("/test") for name in training)


def test_an_unknown_method_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean meta-4mcpred"):
        resolve_method("meta-4mcpre")


def test_a_method_that_is_not_a_name_is_refused():
    with pytest.raises(InputError, match="a method is a name, not a Svm"):
        resolve_method(Svm())


def test_importing_the_table_loads_no_kernel():
    check = "import sys, scan4mc.methods; sys.exit(bool({'numba', 'sklearn', 'jax'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "method-reference.md"
    assert page.read_text("utf-8") == reference(), "run: python -m scan4mc.methods.reference"


@pytest.mark.parametrize("species", [*CHEN_SPECIES, "m_musculus", None])
def test_meta_4mcpred_needs_no_search(species):
    assert len(BASE_MODELS) == 56
    for part in (*BASE_MODELS.values(), RECIPE):
        assert tuned_settings(species)[part.name] in candidates(part.learner)


def test_tuning_passes_over_a_setting_that_cannot_work():
    recipe = Fit(Svm(gamma=(1000, 0.25)), ("bpf",), name="part")
    table = tune(recipe, {"synthetic": Labelled(*labelled_windows(120))})
    assert {key: chosen["gamma"] for key, chosen in table["part"].items()} == {"synthetic": 0.25, "any": 0.25}
