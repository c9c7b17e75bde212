import gzip

import numpy as np
import pytest

from scan4mc.core.errors import InputError, ModelError
from scan4mc.methylome.enzymes import fit_enzyme_model, load_enzyme_model
from scan4mc.methylome.enzymes.known import known_enzymes
from scan4mc.methylome.enzymes.model import SHIPPED_MODEL
from scan4mc.methylome.enzymes.rebase import Mark, Methylation, RebaseProtein, read_proteins
from scan4mc.methylome.enzymes.seeds import NO_SEED, all_seeds
from scan4mc.methylome.enzymes.trials import Trials
from scan4mc.models.file import read_content, write_content
from scan4mc.models.shipped import shipped_path
from tests.methylome.enzymes.synthetic import (
    ENTRIES,
    PROTEINS,
    TYPE_II,
    TYPE_III,
    bairoch_text,
    protein_seqs_text,
)

FOUR, SIX, FIVE = (PROTEINS[name] for name in ("M.SynI", "M.SynII", "M.SynIII"))


def test_rebases_own_format_gives_the_same_model(model, tmp_path):
    putative = {"M.SynORF1P": ENTRIES["M.SynI"]._replace(site="GGCC")}
    (tmp_path / "seqs.gz").write_bytes(gzip.compress(protein_seqs_text(ENTRIES | putative).encode()))
    (tmp_path / "bairoch").write_text(bairoch_text(), newline="\r\n")
    fit = fit_enzyme_model([tmp_path / "seqs.gz"] * 2, tmp_path / "bairoch")
    assert fit.model.enzymes == model.enzymes and np.array_equal(
        fit.model.proteins.seeds, model.proteins.seeds
    )
    assert "putative" in str(fit) and "the shipped model's" in str(fit)


@pytest.mark.parametrize(
    ("proteins", "bairoch", "message"),
    [
        ("bairoch.txt", "bairoch.txt", "not a file of REBASE proteins"),
        ("gold.fasta", "gold.fasta", "bairoch format"),
    ],
)
def test_the_wrong_file_is_named(rebase, proteins, bairoch, message):
    with pytest.raises(InputError, match=f"{proteins}: .*{message}"):
        fit_enzyme_model(rebase / proteins, rebase / bairoch)


def test_genes_in_place_of_proteins_are_refused(rebase, tmp_path):
    (tmp_path / "dna").write_text(
        protein_seqs_text({"M.SynI": ENTRIES["M.SynI"]._replace(protein="ACGT" * 90)})
    )
    with pytest.raises(InputError, match="DNA"):
        fit_enzyme_model(tmp_path / "dna", rebase / "bairoch.txt")


def test_putative_enzymes_alone_are_refused(rebase, tmp_path):
    (tmp_path / "seqs").write_text(protein_seqs_text({"M.SynORF1P": ENTRIES["M.SynI"]}))
    with pytest.raises(InputError, match="1 putative"):
        fit_enzyme_model(tmp_path / "seqs", rebase / "bairoch.txt")


@pytest.mark.parametrize(
    ("description", "protein", "site", "own", "motifs"),
    [
        pytest.param(TYPE_II, FOUR, "GAAGA", ("GAAGA", [(-2, "4mC")]), ["TCTTC:2:4mC"], id="other strand"),
        pytest.param(TYPE_II, FOUR, "TCTTC", ("GAAGA", [(-2, "4mC")]), ["TCTTC:2:4mC"], id="site reversed"),
        pytest.param(TYPE_II, FOUR, "CCWGG", ("CCWGG", [(None, "4mC")]), ["CCWGG:2:4mC"], id="isoschizomer"),
        pytest.param(TYPE_II, FIVE, "CCWGG", ("CCWGG", [(2, "4mC")]), ["CCWGG:1:5mC"], id="wrong chemistry"),
        pytest.param(TYPE_II, SIX, "GTAC", ("GTAC", []), ["GTAC:3:6mA"], id="only one adenine"),
        pytest.param(TYPE_II, SIX, "GAATTC", ("GAATTC", []), [], id="no way to tell"),
        pytest.param(TYPE_II, SIX, "GATC", ("GATC", [(9, "6mA")]), ["GATC:2:6mA"], id="position outside"),
        pytest.param(TYPE_III, SIX, "CAGAAG", ("CAGAAG", []), ["CAGAAG:5:6mA"], id="last adenine"),
    ],
)
def test_the_modified_base_is_read_or_filled_in(description, protein, site, own, motifs):
    methylations = [
        Methylation("M.OwnI", "", own[0], tuple(Mark(*mark) for mark in own[1])),
        Methylation("M.OtherI", "", "CCWGG", (Mark(2, "4mC"), Mark(1, "5mC"))),
    ]
    [enzyme] = known_enzymes([RebaseProtein("M.OwnI", description, (site,), "", protein)], methylations)
    assert list(map(str, enzyme.motifs)) == motifs


def test_a_trial_never_sees_its_own_group(model):
    proteins = list(PROTEINS.values())
    assert not list(Trials(model, proteins, ["one species"] * len(proteins)).of_sites())
    trials = list(Trials(model, proteins, list(PROTEINS)).of_sites())
    assert trials and all(trial.guess.nearest != trial.enzyme and not trial.is_right for trial in trials)


def test_a_saved_model_comes_back_whole(model, tmp_path):
    model.save(tmp_path / "a.model")
    loaded = load_enzyme_model(tmp_path / "a.model")
    assert (loaded.enzymes, loaded.calibration) == (model.enzymes, model.calibration)
    assert np.array_equal(loaded.hallmarks, model.hallmarks)
    for index, original in ((loaded.proteins, model.proteins), (loaded.domains, model.domains)):
        assert np.array_equal(index.seeds, original.seeds) and np.array_equal(index.holders, original.holders)


def test_other_files_are_refused(model, rebase, tmp_path):
    with pytest.raises(ModelError, match="--model"):
        load_enzyme_model(shipped_path("fast", "e_coli"))
    with pytest.raises(ModelError, match="not a scan4mc model"):
        load_enzyme_model(rebase / "gold.fasta")
    model.save(tmp_path / "a.model")
    content = read_content(tmp_path / "a.model")
    content["proteins"]["holders"][0] = 200
    write_content(tmp_path / "a.model", content)
    with pytest.raises(ModelError, match="out of range"):
        load_enzyme_model(tmp_path / "a.model")


def test_the_shipped_model_is_small():
    assert SHIPPED_MODEL.stat().st_size <= 5_000_000


def test_the_shipped_model_holds_few_of_any_proteins_seeds(data_folder):
    model = load_enzyme_model()
    is_held = model.hallmarks > 0
    is_held[model.proteins.seeds] = is_held[model.domains.seeds] = True
    for protein in read_proteins(data_folder / "rebase" / "gold_proteins.fasta"):
        seeds = all_seeds(protein.residues)
        assert is_held[seeds[seeds != NO_SEED]].mean() < 0.3
