"""What a file's word for a modification means, when it is not simply one of the three."""

import re
from enum import Enum, auto

from scan4mc.core.modifications import MODIFICATIONS, Modification, modification_named
from scan4mc.core.names import bare_name

# SAM's other codes, ChEBI numbers, and names such as 5hmC, 5fC, m7G and 8oxoG.
_OTHER_MODIFICATION = re.compile(
    r"[hfcgebon]|[0-9]{5,6}|(?i:n?[0-9](m|hm|f|ca|oxo)[acgtu]|(m|hm|f|ca)[0-9][acgtu]"
    r"|.*(hydroxymethyl|formyl|carboxyl|oxoguanine).*)"
)
_WORDS_FOR_NO_TYPE = ("", "modifiedbase", "modifieddnabase", "unknown", "na")
_SAM_CODES_FOR_ANY_MODIFICATION = ("A", "C")
# Shorter spellings, such as "a" and "m", occur in any text.
_SHORTEST_SPELLING_IN_A_LABEL = 3
_LABEL_PARTS = re.compile(r"[\s,;:|/_=().-]+")

TYPE_OF_BASE = {MODIFICATIONS[name].base: MODIFICATIONS[name] for name in ("4mC", "6mA")}
"""What a modified base is taken for if its file does not say. PacBio, which does that, hardly sees 5mC."""
NOTE_ON_BASES = "Rows with no type are typed by their bases: a C as 4mC, and an A as 6mA."


class Unusual(Enum):
    UNTYPED = auto()
    """The base is modified, and the tool could not tell how."""
    MERGED = auto()
    """It stands for every modification of the base, as after modkit's --combine-mods."""
    OTHER = auto()
    """It is a modification that is not in MODIFICATIONS."""
    NOT_UNDERSTOOD = auto()


def meaning_of_type(word: str) -> Modification | Unusual:
    """Read a cell that holds a type and nothing else."""
    if known := modification_named(word):
        return known
    if word in _SAM_CODES_FOR_ANY_MODIFICATION:
        return Unusual.MERGED
    if bare_name(word) in _WORDS_FOR_NO_TYPE:
        return Unusual.UNTYPED
    return Unusual.OTHER if _OTHER_MODIFICATION.fullmatch(word) else Unusual.NOT_UNDERSTOOD


def type_in_label(label: str) -> Modification | Unusual | None:
    """The type that free text names, as in "21839,CCGG,0" or "site7_6mA", or None if it names none."""
    first = label.partition(",")[0].strip()
    meaning = meaning_of_type(first)
    is_number = first.isdecimal() and meaning is Unusual.OTHER
    if meaning is not Unusual.NOT_UNDERSTOOD and not is_number and bare_name(first) not in ("", "na"):
        return meaning
    parts = [part for part in _LABEL_PARTS.split(label) if len(part) >= _SHORTEST_SPELLING_IN_A_LABEL]
    found = {meaning_of_type(part) for part in parts if not part.isdecimal()} - {Unusual.NOT_UNDERSTOOD}
    found |= {known for known in MODIFICATIONS.values() if bare_name(known.ontology_term) in bare_name(label)}
    if len(found) > 1:
        return Unusual.MERGED
    return found.pop() if found else None
