import os

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from scan4mc.cli import predict
from scan4mc.cli.main import COMMANDS, command_parser


def test_progress_in_a_log_file_is_whole_lines(cli, genome_file):
    log = cli(genome_file, "--species=e_coli").stderr
    assert "Scanning: 100%" in log
    assert not {"\r", "\x1b"} & set(log)


def test_every_command_that_computes_takes_threads():
    without = {name for name in COMMANDS if "--threads" not in command_parser(name).format_help()}
    assert without == {"models", "datasets"}


def test_threads_holds_the_libraries_that_are_loaded_and_those_to_come(cli, monkeypatch):
    seen = []

    def run(_):
        np.ones((2, 2)) @ np.ones((2, 2))
        seen.extend([{pool["num_threads"] for pool in threadpool_info()}, os.environ["OMP_NUM_THREADS"]])

    monkeypatch.setattr(predict, "run", run)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with threadpool_limits(2):
        assert cli("predict", "windows.fa", "--threads=1").status == 0
    assert seen == [{1}, "1"]
    assert os.environ["OMP_NUM_THREADS"] == "2"
