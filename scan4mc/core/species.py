"""The species that have shipped models, and the ways people spell them."""

from scan4mc.core.errors import InputError, suggest
from scan4mc.core.names import bare_name
from scan4mc.core.values import require_text

POOLED = "pooled"

# The scientific name comes first.
SPECIES = {
    "e_coli": ("Escherichia coli",),
    "g_subterraneus": ("Geoalkalibacter subterraneus",),
    "g_pickeringii": ("Geobacter pickeringii",),
    "c_elegans": ("Caenorhabditis elegans", "worm"),
    "d_melanogaster": ("Drosophila melanogaster", "Drosophila", "fly", "fruit fly"),
    "a_thaliana": ("Arabidopsis thaliana", "Arabidopsis"),
    "m_musculus": ("Mus musculus", "mouse"),
    "f_vesca": ("Fragaria vesca", "strawberry"),
    "r_chinensis": ("Rosa chinensis", "rose"),
    "s_cerevisiae": ("Saccharomyces cerevisiae", "yeast"),
    "c_equisetifolia": ("Casuarina equisetifolia",),
    "tolypocladium": ("Tolypocladium sp. SUP5-1",),
    POOLED: ("any other eukaryote",),
}

NAMED_SPECIES = tuple(name for name in SPECIES if name != POOLED)
BACTERIA = ("e_coli", "g_subterraneus", "g_pickeringii")

_BY_SPELLING = {bare_name(name): key for key, names in SPECIES.items() for name in (key, *names)}


def resolve_species(name: str) -> str:
    """The key for a name such as "E. coli", "ecoli" or "mouse"."""
    require_text("species", name)
    if species := _BY_SPELLING.get(bare_name(name)):
        return species
    raise InputError(
        f"unknown species {name!r}. {suggest(name.lower(), SPECIES)} "
        "For a bacterium or archaeon, leave the species out: its own genes then give its motifs. "
        f"For a eukaryote with no model of its own, use {POOLED}."
    )
