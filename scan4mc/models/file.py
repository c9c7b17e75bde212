"""The model file: a zip of a JSON manifest and .npy arrays, with a format version and a checksum."""

import hashlib
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import ModelError
from scan4mc.core.files import StrPath, staged, write_errors
from scan4mc.models.info import ModelInfo

FORMAT = "scan4mc-model"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 4 << 30

_MANIFEST = "manifest.json"
_ARRAY = "$array"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def _flatten(content: dict[str, Any]) -> tuple[str, list[NDArray[Any]]]:
    """Canonical JSON with a numbered reference in place of each array, and those arrays."""
    arrays: list[NDArray[Any]] = []

    def reference(value: NDArray[Any] | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        arrays.append(np.asarray(value, order="C"))
        return {_ARRAY: len(arrays) - 1}

    return json.dumps(content, sort_keys=True, default=reference), arrays


def checksum_of(content: dict[str, Any]) -> str:
    """SHA-256 of the values, whatever the compression."""
    text, arrays = _flatten(content)
    digest = hashlib.sha256(text.encode())
    for array in arrays:
        digest.update(f"{array.dtype.str}{array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def write_content(path: StrPath, content: dict[str, Any]) -> None:
    text, arrays = _flatten(content)
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "checksum": checksum_of(content),
        "content": json.loads(text),
    }
    with (
        staged(path) as draft,
        write_errors(path),
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        # open() stamps no time on a member, so the same model is the same bytes.
        with archive.open(_MANIFEST, "w") as member:
            member.write(json.dumps(manifest, indent=1).encode())
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


@contextmanager
def damage_errors(path: StrPath) -> Iterator[None]:
    """Turn whatever a malformed file raises into one message about that file."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"cannot use the model {path}: {error}") from error
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise ModelError(
            f"{path} is damaged, truncated or not a scan4mc model ({error}). Copy or train it again."
        ) from error


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ModelError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != FORMAT:
        raise ModelError("it is not a scan4mc model")
    if manifest["format_version"] > FORMAT_VERSION:
        raise ModelError(
            f"it has format version {manifest['format_version']}, newer than version {FORMAT_VERSION}, "
            "which this scan4mc reads. Upgrade scan4mc."
        )
    return manifest


def read_content(path: StrPath) -> dict[str, Any]:
    """The verified content of a model file. Call it inside `damage_errors`."""
    with zipfile.ZipFile(path) as archive:

        def resolve(value: dict[str, Any]) -> object:
            if _ARRAY not in value:
                return value
            with archive.open(f"{value[_ARRAY]}.npy") as member:
                return np.lib.format.read_array(member, allow_pickle=False)

        manifest = _read_manifest(archive)
        content = json.loads(json.dumps(manifest["content"]), object_hook=resolve)
    if checksum_of(content) != manifest["checksum"]:
        raise ModelError("it is damaged or was altered: its checksum does not match. Copy or train it again.")
    return content


def read_info(path: StrPath) -> ModelInfo:
    """A model's description, without reading or verifying its arrays."""
    with damage_errors(path), zipfile.ZipFile(path) as archive:
        return ModelInfo(**_read_manifest(archive)["content"]["info"])
