"""What a file's word for a modification means, when it is not simply one of the three."""

import re
from enum import Enum, auto

from scan4mc.core.modifications import MODIFICATIONS, Modification, modification_named
from scan4mc.core.names import bare_name

# Looser spellings of a methylated base, such as N6mA, 5meC and m6dA.
_LOOSE_SPELLING = re.compile(r"(?:n?(?P<before>[0-9])me?|m(?P<after>[0-9]))d?(?P<base>[ac])")
# A name may end with its context, as 5mCG, 5mCpG and 5hmCG do.
_CONTEXT = re.compile(r"(?<=[m0-9]c)p?[ghw]{1,3}$")
# SAM's other codes, ChEBI numbers, and names such as 5hmC, 5fC, m7G and 8oxoG.
_OTHER_MODIFICATION = re.compile(
    r"[hfcgebon]|[0-9]{5,6}|(?i:n?[0-9](m|hm|f|ca|oxo)[acgtu]|(m|hm|f|ca)[0-9][acgtu]"
    r"|.*(hydroxymethyl|formyl|carboxyl|oxoguanine).*)"
)
_WORDS_FOR_NO_TYPE = ("", "modifiedbase", "modifieddnabase", "unknown", "na")
_SAM_CODES_FOR_ANY_MODIFICATION = ("A", "C")
# Shorter spellings, such as "a" and "m", occur in any text.
_SHORTEST_SPELLING_IN_A_LABEL = 3
_LABEL_PARTS = re.compile(r"[\s,;:|/_=().+-]+")
# A code may follow its base, as in SAM's C+m, and come before its motif, as in m,CG,0 and m_CCWGG.
_AROUND_A_CODE = re.compile(r"^[AC][+-](?=.)|,.*|[\s;:|/_-][ACGTRYSWKMBDHVN]{2,}([\W_][0-9]+)?$")
# A bare number is more often a row's id than a type. These are the ChEBI numbers of 5hmC, 5caC and 5fC.
_NUMBERS_OF_OTHER_TYPES = ("76792", "76793", "76794")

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
    plain = _CONTEXT.sub("", word.lower())
    loose = _LOOSE_SPELLING.fullmatch(plain)
    if loose and (known := modification_named(f"{loose['before'] or loose['after']}m{loose['base']}")):
        return known
    if word in _SAM_CODES_FOR_ANY_MODIFICATION:
        return Unusual.MERGED
    if bare_name(word) in _WORDS_FOR_NO_TYPE:
        return Unusual.UNTYPED
    # Case matters in a code of one letter, since the capitals are bases.
    is_other = _OTHER_MODIFICATION.fullmatch(word if len(word) == 1 else plain)
    return Unusual.OTHER if is_other else Unusual.NOT_UNDERSTOOD


def type_in_label(label: str) -> Modification | Unusual | None:
    """The type that free text names, as in "21839,CCGG,0" or "site7_6mA", or None if it names none."""
    code = _AROUND_A_CODE.sub("", label).strip()
    meaning = meaning_of_type(code)
    is_id = code.isdecimal() and meaning is Unusual.OTHER and code not in _NUMBERS_OF_OTHER_TYPES
    if meaning is not Unusual.NOT_UNDERSTOOD and not is_id and bare_name(code) not in ("", "na"):
        return meaning
    parts = [part for part in _LABEL_PARTS.split(label) if len(part) >= _SHORTEST_SPELLING_IN_A_LABEL]
    found = {meaning_of_type(part) for part in parts if not part.isdecimal()} - {Unusual.NOT_UNDERSTOOD}
    found |= {known for known in MODIFICATIONS.values() if bare_name(known.ontology_term) in bare_name(label)}
    if len(found) > 1:
        return Unusual.MERGED
    return found.pop() if found else None
