"""Where the shipped models are."""

from pathlib import Path

from scan4mc.core.species import SPECIES

WEIGHTS = Path(__file__).with_name("weights")


def shipped_path(method: str, species: str) -> Path:
    """The file that holds this model if it ships."""
    return WEIGHTS / method / f"{species}.model"


def shipped_models() -> list[Path]:
    methods = sorted(folder.name for folder in WEIGHTS.iterdir())
    paths = (shipped_path(method, species) for method in methods for species in SPECIES)
    return [path for path in paths if path.exists()]
