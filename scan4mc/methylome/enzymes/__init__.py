"""From a microbe's methyltransferase genes to the motifs that they modify.

A prediction runs through `batches`, `translation`, `screen`, `genes`, `damage`, `placing` and `verdicts`,
and `predict` joins them. A fit runs through `rebase`, `known` and `trials`, and `fit` joins those. Both
compare proteins by their `seeds`, count `votes`, and make `guesses`.
"""

from scan4mc.methylome.enzymes.enzyme import Enzyme, Status
from scan4mc.methylome.enzymes.fit import EnzymeFit, fit_enzyme_model
from scan4mc.methylome.enzymes.model import EnzymeModel, load_enzyme_model
from scan4mc.methylome.enzymes.predict import predict_enzymes
from scan4mc.methylome.enzymes.table import EnzymeRow, find_enzymes

__all__ = [
    "Enzyme",
    "EnzymeFit",
    "EnzymeModel",
    "EnzymeRow",
    "Status",
    "find_enzymes",
    "fit_enzyme_model",
    "load_enzyme_model",
    "predict_enzymes",
]
