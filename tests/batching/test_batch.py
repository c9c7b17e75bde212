import os
import shutil
import threading

import pyarrow.parquet as pq
import pytest

import scan4mc
from scan4mc.batching import task
from scan4mc.batching.batch import scan_batch
from scan4mc.batching.folder import claim_folder
from scan4mc.batching.sample import Sample
from tests.batching.conftest import leftovers, read_summary, write_genome


def statuses(*arguments, **options):
    return [sample.status for sample in scan_batch(*arguments, **options).samples]


def assert_rows_of(path, genome, species="e_coli"):
    assert pq.read_table(path).to_pylist() == scan4mc.scan(genome, species).read_all().to_pylist()


def test_a_bad_genome_is_reported_and_the_others_finish(cli, genomes, out):
    (genomes / "b.fasta").write_text(">protein\nMKLE\n")
    outcome = cli("batch", genomes, genomes / "gone.fa", "--species=e_coli", "-o", out, "-q")
    assert outcome.status == 1
    assert "b.fasta, line 2" in outcome.stderr
    rows = read_summary(out)
    assert [row["status"] for row in rows] == ["scanned", "failed", "scanned", "failed"]
    assert "No such file" in rows[3]["error"]
    assert sorted(path.name for path in out.glob("[!.]*")) == ["a.parquet", "c.parquet", "summary.tsv"]
    assert_rows_of(out / "c.parquet", genomes / "c.fna")
    assert int(rows[2]["scored"]) == pq.read_metadata(out / "c.parquet").num_rows
    assert not leftovers(out)


def test_each_row_of_a_sheet_has_its_own_model(cli, genomes, tmp_path, out):
    scan4mc.load_model("mouse").save(tmp_path / "own.model")
    rows = ["genomes/a.fa,yeast,", "genomes/a.fa,worm,", "genomes/b.fasta,,own.model", "genomes/c.fna,,"]
    (tmp_path / "sheet.csv").write_text("\n".join(["genome,species,model", *rows, "genomes/c.fna,yeti,"]))
    assert cli("batch", tmp_path / "sheet.csv", "--species=fly", "-o", out).status == 1
    *good, bad = read_summary(out)
    for row, species in zip(good, ["yeast", "worm", "mouse", "fly"], strict=True):
        assert_rows_of(out / row["outputs"], row["genome"], species)
    assert "unknown species 'yeti'" in bad["error"]


def test_a_rerun_skips_by_content(genomes, tmp_path, out):
    first = scan_batch(genomes, out, "e_coli").samples
    written = (out / "a.parquet").stat().st_mtime_ns
    (genomes / "a.fa").touch()
    times = (genomes / "b.fasta").stat()
    os.utime(write_genome(genomes / "b.fasta", 9), ns=(times.st_atime_ns, times.st_mtime_ns))
    second = scan_batch(genomes, out, "E. coli", threads=1).samples
    assert [sample.status for sample in second] == ["skipped", "scanned", "skipped"]
    assert (second[0].scored, (out / "a.parquet").stat().st_mtime_ns) == (first[0].scored, written)
    assert_rows_of(out / "b.parquet", genomes / "b.fasta")
    assert statuses(genomes.rename(tmp_path / "moved"), out, "e_coli") == ["skipped"] * 3


@pytest.mark.parametrize(
    "change",
    [
        {"species": "mouse"},
        {"circular": True},
        {"max_pvalue": 0.5},
        {"prefilter": 0.5},
        {"formats": ["parquet", "bed"]},
    ],
)
def test_a_rerun_with_other_settings_scans(genomes, out, change):
    scan_batch(genomes, out, "e_coli")
    assert statuses(genomes, out, **{"species": "e_coli", **change}) == ["scanned"] * 3


def test_a_rerun_notices_a_new_model_file_regions_file_or_version(genomes, tmp_path, out, monkeypatch):
    options = {"model": tmp_path / "own.model", "regions": tmp_path / "some.bed"}

    def assert_scans_once():
        assert [statuses(genomes / "a.fa", out, **options) for _ in range(2)] == [["scanned"], ["skipped"]]

    for species, end in [("e_coli", 100), ("mouse", 100), ("mouse", 200)]:
        scan4mc.load_model(species).save(options["model"])
        options["regions"].write_text(f"chr\t0\t{end}\n")
        assert_scans_once()
    for module in ("plans", "task"):
        monkeypatch.setattr(f"scan4mc.batching.{module}.__version__", "99")
    assert_scans_once()


@pytest.mark.parametrize("name", ["b.parquet", "b.bed.gz", "b.bed.gz.tbi", ".scan4mc/b.json"])
@pytest.mark.parametrize(
    "damage",
    [os.remove, lambda path: os.truncate(path, 20), lambda path: path.write_bytes(path.read_bytes()[::-1])],
    ids=["removed", "cut", "altered"],
)
def test_a_rerun_replaces_what_is_not_whole(genomes, out, name, damage):
    options = {"formats": ["parquet", ".bed.gz"], "all_sites": True}
    scan_batch(genomes, out, "e_coli", **options)
    whole = {path: path.read_bytes() for path in out.glob("b.*")}
    damage(out / name)
    assert statuses(genomes, out, "e_coli", **options) == ["skipped", "scanned", "skipped"]
    assert {path: path.read_bytes() for path in out.glob("b.*")} == whole


def test_genomes_with_one_name_keep_their_own_outputs(tmp_path, out):
    names = ["x/g.fa", "y/g.fa", "y/g.fna", "z/G.fa", "z/x/g.fa", "x_g.fa", "summary.fa"]
    paths = [write_genome(tmp_path / name, seed) for seed, name in enumerate(names)]
    first = scan_batch(paths, out, "e_coli", formats=["parquet", "tsv"]).samples
    assert len({sample.outputs[0].lower() for sample in first}) == len(names)
    for sample, path in zip(first, paths, strict=True):
        assert_rows_of(out / sample.outputs[0], path)
    assert len(read_summary(out)) == len(names)
    again = scan_batch(paths[:0:-2], out, "e_coli", formats=["parquet", "tsv"]).samples
    assert [(sample.status, sample.outputs) for sample in again] == [
        ("skipped", row.outputs) for row in first[:0:-2]
    ]


def test_a_later_batch_spares_the_output_of_an_earlier_namesake(tmp_path, out):
    paths = [write_genome(tmp_path / folder / "g.fa", seed) for seed, folder in enumerate("xy")]
    assert [scan_batch(path, out, "e_coli").samples[0].outputs for path in paths] == [
        ("g.parquet",),
        ("y_g.parquet",),
    ]
    assert_rows_of(out / "g.parquet", paths[0])
    assert statuses(paths, out, "e_coli") == ["skipped"] * 2


def test_a_named_sample_can_get_a_new_assembly(genomes, out):
    for name in ("a.fa", "c.fna"):
        scan_batch([Sample(genomes / name, "strain")], out, "e_coli")
        assert_rows_of(out / "strain.parquet", genomes / name)


def test_sample_names_stay_text_and_inside_the_folder(genomes, tmp_path, out):
    names = ["=1+1", "@SUM(A1)", "../../up", "<script>alert(1)</script>", "a\tb\n=c", "..", "é" * 300]
    summary = scan_batch([Sample(genomes / "a.fa", name) for name in names], out, "e_coli")
    assert not summary.failed
    rows = read_summary(out)
    assert [row["sample"] for row in rows] == ["'=1+1", "'@SUM(A1)", *names[2:4], "a b =c", *names[5:]]
    stems = ["1_1", "SUM_A1", "up", "script_alert_1_script", "a_b_c", "sample", "é" * 75]
    assert [row["outputs"] for row in rows] == [f"{stem}.parquet" for stem in stems]
    assert {path.parent for path in tmp_path.rglob("*.parquet")} == {out}


def test_the_sheet_is_never_replaced(cli, genomes):
    (genomes / "summary.tsv").write_text("genome\na.fa\n")
    outcome = cli("batch", genomes / "summary.tsv", "--species=e_coli", "-o", genomes)
    assert (outcome.status, "is an input" in outcome.stderr) == (1, True)
    assert (genomes / "summary.tsv").read_text() == "genome\na.fa\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method=fast"], "name a species"),
        (["--motif=GATC:3"], "base 3 of GATC"),
        (["--prefilter=0.1"], "--prefilter is for"),
        (["--motifs=absent.tsv"], "No such file"),
        (["--species=ecolli"], "e_coli"),
        (["--species=e_coli", "--format=parqet"], "Did you mean parquet"),
        (["--species=e_coli", "--bin=100"], "--bin needs"),
        (["--species=e_coli", "--regions=absent.bed"], "No such file"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(cli, genomes, out, words, message):
    outcome = cli("batch", genomes, "-o", out, *words)
    assert (outcome.status, outcome.stderr.count("\n")) == (1, 1)
    assert message in outcome.stderr
    assert not out.exists()


def test_a_folder_takes_one_batch_at_a_time_and_is_cleared_after_a_killed_one(genomes, out):
    with claim_folder(out) as running:
        with pytest.raises(scan4mc.OutputError, match="another batch"):
            scan_batch(genomes, out, "e_coli")
        shutil.copytree(running.work, f"{running.work}-killed")
    assert leftovers(out)
    scan_batch(genomes, out, "e_coli")
    assert not leftovers(out)


def test_an_interrupted_batch_stops_and_resumes(genomes, out, monkeypatch):
    def interrupt_at_b(job, on_progress):
        if job.stem != "a":
            raise KeyboardInterrupt
        return task.scan_genome(job, on_progress)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("scan4mc.batching.runners.scan_genome", interrupt_at_b)
        scan_batch(genomes, out, "e_coli", threads=1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("scan4mc-batch")]
    assert not leftovers(out)
    assert statuses(genomes, out, "e_coli") == ["skipped", "scanned", "scanned"]


def test_a_worker_with_another_version_scans_nothing(genomes, out, monkeypatch):
    monkeypatch.setattr(task, "__version__", "99")
    assert "Install one version" in scan_batch(genomes, out, "e_coli").failed[0].error
    assert not list(out.glob("*.parquet"))
