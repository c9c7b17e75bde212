import pytest

from scan4mc import InputError
from scan4mc.core.species import resolve_species


@pytest.mark.parametrize("name", ["e_coli", "E. coli", "Escherichia coli", "ecoli", " E.COLI "])
def test_spellings_resolve(name):
    assert resolve_species(name) == "e_coli"


def test_an_unknown_name_gets_the_nearest_ones():
    with pytest.raises(InputError, match=r"Did you mean c_elegans.*pooled"):
        resolve_species("c_elegens")
