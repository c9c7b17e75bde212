"""Keeping compiled kernels on disk without ever running a stale one.

A compiled kernel has the helpers and constants of other files built in, but numba checks the kernel's own
file alone. Here a kernel is stamped with the text of its module and of every module of this package that it
imports, directly or not. So an edit to `genome/sites.py` recompiles the kernels of `genome/chunks.py` too.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

_ROOT = Path(__file__).parents[2]
# A kernel sees its module's globals only, so imports inside functions do not count.
_IMPORT = re.compile(r"^(?:from|import) (scan4mc[\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)


class _Index(IndexDataCacheFile):
    def _load_index(self) -> dict[Any, str]:
        # numba unpickles an index before it checks the stamp, and an old one may name a lost module.
        try:
            return super()._load_index()
        except Exception:
            return {}


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _stamp(Path(function.__code__.co_filename))
        self._cache_file = _Index(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import all that it needs to compile, SciPy included: a third of our start-up.

        Compiled code needs only numba's runtime. If there is none to load, compiling imports the rest.
        """
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


@cache
def _stamp(source: Path) -> str:
    reached, unread = {source}, [source]
    while unread:
        imported = _imported_files(unread.pop()) - reached
        reached |= imported
        unread += imported
    return hashlib.sha256("\0".join(sorted(map(_text, reached))).encode()).hexdigest()


@cache
def _text(source: Path) -> str:
    return source.read_text("utf-8")


@cache
def _imported_files(source: Path) -> set[Path]:
    files = set()
    for module, names in _IMPORT.findall(_text(source)):
        path = _ROOT.joinpath(*module.split("."))
        if path.is_dir():
            # A name that is imported from a package may be one of its modules.
            files |= {path / f"{name}.py" for name in ["__init__", *re.findall(r"\w+", names)]}
        else:
            files.add(path.with_suffix(".py"))
    return {file for file in files if file.is_file()}
