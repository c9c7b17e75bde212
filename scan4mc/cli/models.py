"""scan4mc models"""

import argparse
import json
from dataclasses import asdict

from scan4mc.core.files import StrPath
from scan4mc.core.species import SPECIES
from scan4mc.methods import METHODS
from scan4mc.models.file import read_info
from scan4mc.models.info import MOTIF_METHOD, ModelInfo
from scan4mc.models.shipped import shipped_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="describe these model files instead")
    parser.add_argument("--json", action="store_true", help="everything that each model says about itself")


def _describe(info: ModelInfo, path: StrPath) -> str:
    name = f"{info.species} ({SPECIES[info.species][0]})" if info.species in SPECIES else "own data"
    figures = ", ".join(
        f"{label} {info.metrics[key]:.3f}"
        for key, label in (("auc", "AUC"), ("average_precision", "average precision"), ("recall", "recall"))
        if key in info.metrics
    )
    lines = [
        f"{name}, {info.method}: {figures or 'not measured'}",
        f"  trained on:  {info.training_data}",
        f"  background:  {info.background}",
    ]
    if info.measured_on:
        lines.append(f"  measured on: {info.measured_on}")
    if info.method == MOTIF_METHOD:
        from scan4mc.models.model import Model

        motifs = [str(entry.motif) for entry in Model.load(path).motifs or ()]
        lines.append(f"  calls:       {', '.join(motifs) or 'no motif'}")
    return "".join(f"{line}\n" for line in lines)


def run(args: argparse.Namespace) -> None:
    paths = args.files or shipped_models()
    infos = [read_info(path) for path in paths]
    if args.json:
        print(json.dumps([asdict(info) for info in infos], indent=2))
        return
    print(*map(_describe, infos, paths), sep="\n")
    if not args.files:
        shipped = {info.method for info in infos}
        print("Recall is the share of known sites that the model calls.")
        print("Methods trained on first use:", ", ".join(name for name in METHODS if name not in shipped))
