"""Rebuilds the shipped Meta-4mCpred weights: `python -m scan4mc.training.fitting.rebuild [SPECIES]...`"""

import argparse

from scan4mc.methods.meta_4mcpred import METHOD
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.models.shipped import shipped_path
from scan4mc.training.fitting.published import published_model

_BACKGROUND_WINDOWS = 200_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("species", nargs="*", help=f"of {', '.join(CHEN_SPECIES)}; all by default")
    chosen = parser.parse_args().species or CHEN_SPECIES
    if unknown := set(chosen).difference(CHEN_SPECIES):
        parser.error(f"no weights ship for {', '.join(sorted(unknown))}")
    for species in chosen:
        path = shipped_path(METHOD.name, species)
        path.parent.mkdir(exist_ok=True)
        published_model(METHOD, species, background_count=_BACKGROUND_WINDOWS, progress=True).save(path)
        print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
