"""scan4mc models"""

import argparse
import json
from dataclasses import asdict

from scan4mc.core.species import SPECIES
from scan4mc.methods import METHODS
from scan4mc.models.file import read_info
from scan4mc.models.info import ModelInfo
from scan4mc.models.shipped import shipped_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="describe these model files instead")
    parser.add_argument("--json", action="store_true", help="everything that each model says about itself")


def _describe(info: ModelInfo) -> str:
    name = f"{info.species} ({SPECIES[info.species][0]})" if info.species in SPECIES else "own data"
    figures = ", ".join(
        f"{label} {info.metrics[key]:.3f}"
        for key, label in (("auc", "AUC"), ("average_precision", "average precision"), ("recall", "recall"))
        if key in info.metrics
    )
    return (
        f"{name}, {info.method}: {figures or 'not measured'}\n"
        f"  trained on:  {info.training_data}\n"
        f"  background:  {info.background}\n"
        f"  measured on: {info.measured_on}\n"
    )


def run(args: argparse.Namespace) -> None:
    infos = [read_info(path) for path in args.files or shipped_models()]
    if args.json:
        print(json.dumps([asdict(info) for info in infos], indent=2))
        return
    print(*map(_describe, infos), sep="\n")
    if not args.files:
        shipped = {info.method for info in infos}
        print("Recall is the share of known sites that the model calls.")
        print("Methods trained on first use:", ", ".join(name for name in METHODS if name not in shipped))
