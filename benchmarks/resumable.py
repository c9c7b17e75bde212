"""Results that are computed once, so that a long benchmark can be stopped and started again.

They are filed under a digest of the code, the weights and the libraries that made them. After any change to
those, every result is computed anew.
"""

import functools
import hashlib
import json
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import scan4mc
from benchmarks.common import RESULTS
from scan4mc.core.files import staged

_LIBRARIES = {"jax", "numba", "numpy", "optax", "scikit-learn", "scipy"}


def _digest() -> str:
    installed = sorted(
        f"{each.name} {each.version}" for each in metadata.distributions() if each.name in _LIBRARIES
    )
    digest = hashlib.sha256(repr(installed).encode())
    for path in sorted([*Path(scan4mc.__file__).parent.rglob("*"), *Path(__file__).parent.glob("*.py")]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


# The digest is taken on import, so that it describes the code that runs, whatever is edited meanwhile.
_FOLDER = RESULTS / _digest()


def remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keep a function's results on disk. Its arguments are names or numbers, and its result fits in JSON."""

    @functools.wraps(function)
    def remembering(*arguments: str | int) -> Any:
        script = Path(function.__code__.co_filename).stem
        path = _FOLDER / ".".join(map(str, [script, function.__name__, *arguments, "json"]))
        if not path.exists():
            result = json.dumps(function(*arguments))
            path.parent.mkdir(parents=True, exist_ok=True)
            with staged(path) as draft:
                draft.write_text(result)
        return json.loads(path.read_text())

    return remembering
