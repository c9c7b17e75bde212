"""The kinds of scorer that a model file can name. Each is imported when a file needs it."""

import pkgutil

from scan4mc.core.checks import Tree
from scan4mc.core.errors import ModelError
from scan4mc.models.scorer import Scorer

SCORERS = {
    "lookup": "scan4mc.models.lookup:LookupNetwork",
    "motifs": "scan4mc.models.motifs:MotifScorer",
    "pipeline": "scan4mc.models.pipeline:Pipeline",
}


def scorer_to_tree(scorer: Scorer) -> Tree:
    return {"kind": scorer.kind, **scorer.to_tree()}


def scorer_from_tree(tree: Tree) -> Scorer:
    if tree["kind"] not in SCORERS:
        raise ModelError(f"its scorer, {tree['kind']!r}, is unknown to this version of scan4mc")
    return pkgutil.resolve_name(SCORERS[tree["kind"]]).from_tree(tree)
