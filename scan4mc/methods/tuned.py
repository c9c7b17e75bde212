"""Settings that `python -m scan4mc.training.fitting.tune` chose, so that training needs no search."""

import functools
import json
from pathlib import Path

from scan4mc.methods.parts import Settings

TUNED_FILE = Path(__file__).with_name("tuned.json")
ANY_SPECIES = "any"


@functools.cache
def tuned_settings(species: str | None) -> dict[str, Settings]:
    """The settings of each named part. A species that was not tuned for gets those that did best overall."""
    table = json.loads(TUNED_FILE.read_text("utf-8"))
    return {name: by_species.get(species, by_species[ANY_SPECIES]) for name, by_species in table.items()}
