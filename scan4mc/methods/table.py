"""The table of methods."""

import importlib

from scan4mc.core.errors import InputError, suggest
from scan4mc.core.names import bare_name
from scan4mc.methods.method import Method

# A module's name cannot start with a digit, so "4" is spelt out there.
_MODULES = (
    "fast",
    "meta_4mcpred",
    "idna4mc",
    "four_mcpred_i",
    "four_mcpred_ii",
    "four_mcpred_svm",
    "four_mcpred_ifl",
    "four_mccnn",
    "four_mcpred_el",
    "i4mc_rose",
    "iec4mc_svm",
    "dna4mc_lip",
    "four_mcdeep_cbi",
    "idna_ms",
    "i4mc_mouse",
)

METHODS: dict[str, Method] = {
    method.name: method
    for method in (importlib.import_module(f"scan4mc.methods.{module}").METHOD for module in _MODULES)
}


def resolve_method(name: str) -> Method:
    """The method of this name, in any case and with any punctuation, such as "4mCPred_II"."""
    if not isinstance(name, str):
        raise InputError(
            f"a method is a name, not a {type(name).__name__}. To measure an estimator or a function, give "
            "it to `evaluate`, `cross_validate` or `compare`."
        )
    for method in METHODS.values():
        if bare_name(method.name) == bare_name(name):
            return method
    raise InputError(f"unknown method {name!r}. {suggest(name.lower(), METHODS)}")
