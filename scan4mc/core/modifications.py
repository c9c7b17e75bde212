"""The modified bases that can be scanned for, and what each tool calls them."""

from dataclasses import dataclass

from scan4mc.core.alphabet import BASES
from scan4mc.core.errors import InputError
from scan4mc.core.names import bare_name


@dataclass(frozen=True)
class Modification:
    name: str
    base: str
    """The letter that is modified, read on the modified strand."""
    full_name: str
    pacbio_type: str
    sam_code: str
    """Its code in SAM's MM tag, which modkit and nanomotif write too."""
    chebi_id: str
    ontology_term: str
    """Its name in the Sequence Ontology, which is the type of a GFF3 row."""
    rebase_type: str

    @property
    def base_code(self) -> int:
        return BASES.index(self.base)

    @property
    def spellings(self) -> tuple[str, ...]:
        names = (self.name, self.full_name, self.ontology_term)
        return (*names, self.pacbio_type, self.sam_code, self.chebi_id, self.rebase_type)


MODIFICATIONS = {
    modification.name: modification
    for modification in (
        Modification("4mC", "C", "N4-methylcytosine", "m4C", "21839", "21839", "4_methylcytosine", "Nm4C"),
        Modification("5mC", "C", "5-methylcytosine", "m5C", "m", "27551", "5_methylcytosine", "m5C"),
        Modification("6mA", "A", "N6-methyladenine", "m6A", "a", "28871", "N6_methyladenine", "m6A"),
    )
}
DEFAULT_MODIFICATION = "4mC"
ALL_MODIFICATIONS = "all"

_BY_SPELLING = {bare_name(word): known for known in MODIFICATIONS.values() for word in known.spellings}


def modification_named(word: str) -> Modification | None:
    """The modification that any tool means by this word, or None if it is not one of ours."""
    # In SAM a capital letter means any modification of that base, so "A" is not 6mA's "a".
    if len(word) == 1 and word.isupper():
        return None
    return _BY_SPELLING.get(bare_name(word))


def resolve_modification(word: str) -> Modification:
    known = modification_named(word) if isinstance(word, str) else None
    if known is None:
        raise InputError(f"unknown modification {word!r}. Choose from {', '.join(MODIFICATIONS)}.")
    return known


def wanted_modifications(option: str | None) -> tuple[str, ...]:
    """The names that `--modification` asks for."""
    if isinstance(option, str) and option.lower() == ALL_MODIFICATIONS:
        return tuple(MODIFICATIONS)
    return (resolve_modification(DEFAULT_MODIFICATION if option is None else option).name,)
