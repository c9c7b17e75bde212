import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from scan4mc import OutputError
from scan4mc.core.files import open_output, refuse_interleaving, refuse_overwriting, staged


def write_directly(path, text):
    with open_output(path) as file:
        file.write(text.encode())


def write_a_draft(path, text, index=None):
    with staged(path) as draft:
        draft.write_text(text)
        if index:
            Path(f"{draft}{index}").write_text(f"index of {text}")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


both_ways = pytest.mark.parametrize("write", [write_directly, write_a_draft])


@both_ways
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
@pytest.mark.parametrize("shell_mode", ["a", "w"])
def test_a_descriptor_of_a_regular_file_is_written_in_order(tmp_path, write, name, shell_mode):
    with (tmp_path / "job.log").open(shell_mode) as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        print("before", file=log, flush=True)
        write(tmp_path / name.format(log.fileno()), "table\n")
        print("after", file=log)
    assert (tmp_path / "job.log").read_text() == "before\ntable\nafter\n"


@both_ways
def test_stdout_and_stderr_follow_what_was_printed(capfd, write):
    print("printed")
    for name in ("-", "/dev/stdout", "/dev/stderr"):
        write(name, f"{name}\n")
    assert capfd.readouterr() == ("printed\n-\n/dev/stdout\n", "/dev/stderr\n")


@both_ways
def test_a_fifo_is_written_to_and_stays(tmp_path, write):
    os.mkfifo(fifo := tmp_path / "fifo")
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(fifo.read_text)
        write(fifo, "rows")
    assert (reading.result(), fifo.is_fifo()) == ("rows", True)


def test_a_failed_draft_does_not_reach_its_stream(capfd):
    with pytest.raises(KeyError), staged("-") as draft:
        draft.write_text("half")
        raise KeyError
    assert capfd.readouterr().out == ""


def test_a_closed_descriptor_is_refused_at_once():
    with pytest.raises(OutputError, match="cannot write /dev/fd/987"):
        refuse_overwriting(["/dev/fd/987"], [])


def test_a_file_that_is_open_as_a_stream_is_neither_replaced_nor_an_input(tmp_path):
    with (log := tmp_path / "job.log").open("a") as file:
        stream = f"/dev/fd/{file.fileno()}"
        with pytest.raises(OutputError, match="twice"):
            refuse_overwriting([stream, log], [])
        with pytest.raises(OutputError, match="is an input"):
            refuse_overwriting([stream], [log])


def test_streams_may_follow_each_other_but_not_interleave():
    refuse_overwriting(["-", "-", os.devnull, os.devnull], [os.devnull])
    refuse_interleaving([os.devnull, os.devnull])
    with pytest.raises(OutputError, match="twice"):
        refuse_interleaving(["-", "-"])


@both_ways
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_mode(tmp_path, write, mode):
    (path := tmp_path / "out").write_text("old")
    path.chmod(mode)
    write(path, "new")
    assert (contents(tmp_path), mode_of(path)) == ({"out": "new"}, mode)


@pytest.mark.parametrize(("file_mode", "index_mode"), [(0o600, None), (0o600, 0o644), (0o644, 0o600)])
def test_an_index_is_as_private_as_it_or_its_file_was(tmp_path, file_mode, index_mode):
    (tmp_path / "a.bed.gz").touch(file_mode)
    if index_mode:
        (tmp_path / "a.bed.gz.tbi").touch(index_mode)
    write_a_draft(tmp_path / "a.bed.gz", "new", ".tbi")
    assert mode_of(tmp_path / "a.bed.gz.tbi") == 0o600


def test_no_other_user_can_reach_a_draft(tmp_path):
    with staged(tmp_path / "out") as draft:
        draft.touch()
        assert mode_of(draft.parent) == 0o700


@pytest.mark.parametrize("index_is_linked", [False, True])
def test_a_link_is_written_through_and_no_stale_index_is_left(tmp_path, index_is_linked):
    (tmp_path / "store").mkdir()
    for name in ("store/blob", "store/blob.tbi", "store/blob.csi", "a.bed.gz.csi"):
        (tmp_path / name).write_text("old")
    (link := tmp_path / "a.bed.gz").symlink_to("store/blob")
    if index_is_linked:
        (tmp_path / "a.bed.gz.tbi").symlink_to("store/blob.tbi")
    write_a_draft(link, "new", ".tbi")
    assert (link.is_symlink(), (tmp_path / "a.bed.gz.tbi").is_symlink()) == (True, index_is_linked)
    assert contents(tmp_path) == {
        "a.bed.gz": "new",
        "store/blob": "new",
        "a.bed.gz.tbi": "index of new",
        "store/blob.tbi": "index of new",
    }


def test_a_draft_has_the_suffix_that_was_given(tmp_path):
    (link := tmp_path / "a.tsv.gz").symlink_to("blob")
    with staged(link) as draft:
        draft.write_text(draft.name)
    assert (tmp_path / "blob").read_text() == "a.tsv.gz"


@both_ways
def test_a_loop_of_links_and_a_folder_are_refused(tmp_path, write):
    (tmp_path / "a").symlink_to("b")
    (tmp_path / "b").symlink_to("a")
    for path, cause in (("a", "symbolic links"), ("a/out", "symbolic links"), (".", "is a folder")):
        with pytest.raises(OutputError, match=cause):
            write(tmp_path / path, "new")
