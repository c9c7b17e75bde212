"""How well a model finds a lab's own calls among all the cytosines that were assessed."""

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.models.model import Model
from scan4mc.training.own_calls.measure import tally_on_calls
from scan4mc.training.performance import Performance


def evaluate_on_calls(model: Model, calls: Calls) -> Performance:
    """If `train` made the model from this genome, the blocks that it learned from are left out."""
    seen = model.info.provenance.get("seen_blocks")
    if seen and seen["genome_sha256"] == calls.checksum():
        flags = np.unpackbits(np.frombuffer(bytes.fromhex(seen["flags"]), np.uint8))
        calls, where = calls.within(flags == 0, seen["bases"]), "the blocks that the model was not trained on"
    else:
        where = "all the cytosines assessed"
    for state, name in ((State.CALLED, "4mC call"), (State.UNMODIFIED, "unmodified cytosine")):
        if not calls.count([state]):
            raise InputError(
                f"there is no {name} among {where}. Rows: {calls.report.describe_rows()}.",
                calls.report.source,
            )
    return Performance.of(tally_on_calls(model.scorer, calls), model.call_score.item(), where)
