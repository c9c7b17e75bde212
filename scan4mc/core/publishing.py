"""Putting a finished draft in the place of an earlier file, whose links, mode and group stay as they were."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import product
from operator import and_
from pathlib import Path
from stat import S_IMODE, S_IRWXG, S_IRWXO

from scan4mc.core.streams import StrPath, file_status, is_stream, link_chain, open_stream

INDEX_SUFFIXES = (".tbi", ".csi")
DRAFT_PREFIX = ".scan4mc-"


def publish(draft: Path, path: StrPath) -> None:
    """Put a finished file and its index in place, or copy the file to a stream.

    Links are written through, and a file that is replaced passes on its mode and its group. The index
    goes beside `path`, and beside each name that `path` links to and that had one. No older index is left.
    """
    if is_stream(path):
        with draft.open("rb") as source, open_stream(path) as stream:
            shutil.copyfileobj(source, stream)
        return
    chain, old_file = link_chain(path), file_status(path)
    new_suffixes = [suffix for suffix in INDEX_SUFFIXES if file_status(f"{draft}{suffix}")]
    old_indexes = {name: [file_status(f"{name}{suffix}") for suffix in INDEX_SUFFIXES] for name in chain}
    # They go first, since a file with no index is safe to read, and one with another's index is not.
    for name, suffix in product(chain, INDEX_SUFFIXES):
        if file_status(index := Path(f"{name}{suffix}")):
            (link_chain(index)[-1] if suffix in new_suffixes else index).unlink()
    replace_file(draft, chain[-1], [old_file])
    for name, suffix in product(chain, new_suffixes):
        if name == chain[0] or any(old_indexes[name]):
            copy = shutil.copyfile(f"{draft}{suffix}", Path(f"{draft}{suffix}.copy"))
            replace_file(copy, link_chain(f"{name}{suffix}")[-1], [old_file, *old_indexes[name]])


def replace_file(draft: Path, final: Path, replaced: Iterable[os.stat_result | None]) -> None:
    """Rename, allowing nobody more than each of the replaced files did."""
    if draft.stat().st_dev != final.parent.stat().st_dev:
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=final.parent) as folder:
            replace_file(shutil.copyfile(draft, Path(folder, final.name)), final, replaced)
        return
    if statuses := [status for status in replaced if status]:
        mode = reduce(and_, (S_IMODE(status.st_mode) for status in statuses))
        if draft.stat().st_gid != statuses[0].st_gid:
            try:
                os.chown(draft, -1, statuses[0].st_gid)
            except OSError:
                # The file is now in another group, which gets what everybody had.
                mode = (mode & ~S_IRWXG) | ((mode & S_IRWXO) << 3)
        # Only root can give a file away, and would otherwise lock its owner out.
        with suppress(OSError):
            os.chown(draft, statuses[0].st_uid, -1)
        # Some file systems have no modes to set.
        if S_IMODE(draft.stat().st_mode) != mode:
            draft.chmod(mode)
    draft.replace(final)
