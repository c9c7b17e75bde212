"""Whatever goes wrong, no partial file has a final name and an earlier output is intact."""

import gc
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

import scan4mc
from scan4mc.scanning.plan import WindowPlan
from tests.reference import RECORDS, fasta_text, random_dna

COMMAND = [sys.executable, "-m", "scan4mc"]
EARLIER = {"sites.parquet": "earlier sites", "calls.bed": "earlier calls"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    for name, text in EARLIER.items():
        (tmp_path / "out" / name).write_text(text)
    return tmp_path / "out"


@pytest.fixture
def arguments(folder, tmp_path):
    """Of a scan that writes more than a pipe holds, well before it ends."""
    (tmp_path / "long.fa").write_text(fasta_text({"a": random_dna(1_200_000)}))
    return [
        tmp_path / "long.fa",
        "--species=e_coli",
        "--all",
        "-q",
        *(f"-o{folder / name}" for name in EARLIER),
    ]


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_mid_scan(arguments, folder, name):
    def heed_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *arguments, "-o", "-"], preexec_fn=heed_signals, **pipes) as process:
        assert process.stdout.readline()
        process.send_signal(getattr(signal, name))
        _, errors = process.communicate()
    assert process.returncode != 0
    assert b"Traceback" not in errors
    left = contents(folder)
    assert left.items() >= EARLIER.items() if name == "SIGKILL" else left == EARLIER


def test_a_closed_pipe_ends_quietly(arguments, folder):
    with subprocess.Popen(
        [*COMMAND, *arguments, "-o", "-"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert contents(folder) == EARLIER


@pytest.mark.parametrize("outputs", [slice(None), slice(-1)], ids=["text", "parquet"])
def test_a_full_disk(arguments, folder, outputs):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    done = subprocess.run(
        [*COMMAND, *arguments[outputs]], preexec_fn=limit_file_size, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith("scan4mc: error: cannot write")
    assert done.stderr.count("\n") == 1
    assert contents(folder) == EARLIER


@pytest.mark.parametrize("threads", [1, 3])
def test_a_failing_chunk(folder, monkeypatch, threads):
    score = WindowPlan.score

    def fail_late(self, chunk):
        if chunk.start[0] > 2000:
            raise MemoryError
        return score(self, chunk)

    monkeypatch.setattr(WindowPlan, "score", fail_late)
    with pytest.raises(MemoryError):
        scan4mc.scan_to(
            RECORDS, [folder / name for name in EARLIER], "e_coli", threads=threads, chunk_size=100
        )
    assert contents(folder) == EARLIER
    assert not scanning_threads()


def scanning_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("scan4mc_")]


def test_a_dropped_reader_stops_its_threads():
    reader = scan4mc.scan(RECORDS, "e_coli", threads=2, chunk_size=50)
    reader.read_next_batch()
    assert scanning_threads()
    del reader
    gc.collect()
    assert not scanning_threads()


def test_a_reader_refuses_bad_input_before_the_first_read(tmp_path):
    with pytest.raises(scan4mc.InputError, match="No such file"):
        scan4mc.scan(tmp_path / "absent.fa", "e_coli")


def test_a_bad_last_line_leaves_no_output(cli, genome_file, folder):
    genome_file.write_text(genome_file.read_text() + "ACGT>glued\n")
    outcome = cli(
        genome_file, "--species=e_coli", "-o", folder / "calls.bed", "-o", folder / "new.tsv", "-o", "-"
    )
    assert (outcome.status, outcome.stdout) == (1, "")
    assert contents(folder) == EARLIER


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize("option", ["-o", "--summary"])
def test_an_input_is_never_replaced(cli, genome_file, tmp_path, link, option):
    getattr(tmp_path / "alias.bed", link)(genome_file)
    outcome = cli(genome_file, "--species=e_coli", option, tmp_path / "alias.bed")
    assert outcome.status == 1
    assert "is an input" in outcome.stderr
    assert genome_file.read_text() == fasta_text(RECORDS)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method=fast"], "name a species"),
        (["--species=e_coli", "-o", "a.txt"], "suffix"),
        (["--species=e_coli", "-o", "a.bed", "-o", "./a.bed"], "twice"),
        (["--species=e_coli", "-o", "absent/a.bed"], "cannot write absent/a.bed"),
        (["--species=e_coli", "--max-pvalue=5"], "between 0 and 1"),
        (["--species=e_coli", "--min-score=nan"], "between 0 and 1"),
        (["--species=e_coli", "--method=meta4mc"], "meta-4mcpred"),
        (["--model=absent.model"], "No such file"),
    ],
)
def test_a_mistake_gets_one_message(cli, genome_file, monkeypatch, words, message):
    monkeypatch.chdir(genome_file.parent)
    outcome = cli(genome_file, *words)
    assert (outcome.status, outcome.stderr.count("\n")) == (1, 1)
    assert message in outcome.stderr
    assert list(genome_file.parent.iterdir()) == [genome_file]


def lengthen_header(path):
    path.write_text(path.read_text().replace(">chr1", ">chr1 edited"))


def edit_in_place_and_restore_the_time(path):
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(-10, os.SEEK_END)
        file.write(b"AAAAA")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace_by_rename(path):
    shutil.copy2(path, path.with_suffix(".new")).replace(path)


@pytest.mark.parametrize("edit", [lengthen_header, edit_in_place_and_restore_the_time, replace_by_rename])
@pytest.mark.parametrize("chunk_size", [100, None], ids=["mid-scan", "after the last read"])
def test_a_genome_that_changes_during_a_scan_fails_it(genome_file, folder, edit, chunk_size):
    edits = [edit]

    def edit_once(done, total):
        # The file system's clock must tick between the file's creation and its edit.
        while edits:
            time.sleep(0.02)
            edits.pop()(genome_file)

    with pytest.raises(scan4mc.InputError, match="changed while it was being read"):
        scan4mc.scan_to(
            genome_file, folder / "calls.bed", "e_coli", progress=edit_once, chunk_size=chunk_size
        )
    assert contents(folder) == EARLIER


def test_a_summary_on_stdout_is_appended_to_a_log_after_the_rows(cli, genome_file, tmp_path):
    log = tmp_path / "job.log"
    log.write_text("earlier\n")
    with log.open("a") as appended:
        subprocess.run(
            [*COMMAND, genome_file, "--species=e_coli", "-q", "--summary=/dev/stdout"],
            stdout=appended,
            check=True,
        )
    before, brace, summary = log.read_text().partition("{")
    assert before == "earlier\n" + cli(genome_file, "--species=e_coli").stdout
    assert json.loads(brace + summary)["called"] == before.count("\n") - 1
