"""From a microbe's methyltransferase genes to the motifs that they modify."""

from scan4mc.methylome.enzymes.enzyme import Enzyme, Status
from scan4mc.methylome.enzymes.predict import EnzymeModel, load_enzyme_model, predict_enzymes

__all__ = ["Enzyme", "EnzymeModel", "Status", "load_enzyme_model", "predict_enzymes"]
