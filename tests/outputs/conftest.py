import pytest

import scan4mc
from tests.outputs.readers import read_parquet
from tests.reference import fasta_text, random_dna

# Not in byte order, with names that need escaping and records that have no site.
AWKWARD_RECORDS = {
    "chr2": random_dna(5000, 1) + "N" * 700 + random_dna(1000, 2).lower(),
    "no_sites": "AT" * 100,
    "chr10": random_dna(3000, 3),
    'a;b=c%41,"d"~': random_dna(2000, 4),
    "Zé": random_dna(2000, 5),
    "tiny": "ACGT",
}


@pytest.fixture(scope="session")
def genome(tmp_path_factory):
    path = tmp_path_factory.mktemp("genome") / "awkward.fa"
    path.write_text(fasta_text(AWKWARD_RECORDS), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def sites(genome):
    scan4mc.scan_to(genome, genome.with_name("sites.parquet"), "e_coli")
    return read_parquet(genome.with_name("sites.parquet"))


@pytest.fixture(scope="session")
def calls(sites):
    called = [site for site in sites if site[5] <= 0.01]
    assert {site[3] for site in called} == {"+", "-"}
    return called
