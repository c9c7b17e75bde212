"""Models that do not ship: trained when first asked for, then kept in the user's cache."""

import functools
import hashlib
import os
import sys
from pathlib import Path

import filelock
import platformdirs

from scan4mc.core.errors import ModelError, OutputError
from scan4mc.core.species import resolve_species
from scan4mc.core.version import __version__
from scan4mc.methods import Method, resolve_method
from scan4mc.methods.tuned import tuned_settings
from scan4mc.models.model import Model

FOLDER_VARIABLE = "SCAN4MC_CACHE"


def model_key(method: Method, species: str) -> str:
    """A name that changes with the recipe, its settings, its data and the code, so no model goes stale."""
    inputs = method.recipe, method.max_per_class, method.training_sets(species), tuned_settings(species)
    digest = hashlib.sha256(repr((__version__, _training_code(), inputs)).encode()).hexdigest()
    return f"{method.name}.{species}.{digest[:16]}"


@functools.cache
def _training_code() -> bytes:
    """A digest of the code that trains, which in a checkout can change while the version does not."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def cache_path(method: Method, species: str) -> Path:
    named = os.environ.get(FOLDER_VARIABLE)
    folder = Path(named).expanduser() if named else platformdirs.user_cache_path("scan4mc") / "models"
    return folder / f"{model_key(method, species)}.model"


def cached_model(method: str, species: str, *, progress: bool = False) -> Model:
    """Of several jobs that start together, one trains while the others wait for its model."""
    declared, species = resolve_method(method), resolve_species(species)
    if declared.recipe is None:
        raise ModelError(
            f"the shipped {declared.name} model for {species} is missing. Install scan4mc again."
        )
    path = cache_path(declared, species)
    # A model is renamed into place when complete, so reading needs no lock and no right to write.
    if model := _load_if_sound(path):
        return model
    with _lock(path, progress):
        if model := _load_if_sound(path):
            return model
        from scan4mc.training.fitting.published import published_model

        if progress:
            print(
                f"No {declared.name} model ships for {species}. Training it once, for {path}", file=sys.stderr
            )
        model = published_model(declared, species, progress=progress)
        model.save(path)
        return model


def _load_if_sound(path: Path) -> Model | None:
    try:
        return Model.load(path)
    except ModelError:
        return None


def _lock(path: Path, progress: bool) -> filelock.AcquireReturnProxy:
    lock = filelock.FileLock(path.with_suffix(".lock"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            return lock.acquire(timeout=0)
        except filelock.Timeout:
            if progress:
                print(f"Waiting for another job, which is training {path.name}", file=sys.stderr)
            return lock.acquire()
    except OSError as error:
        raise OutputError(
            f"cannot keep trained models in {path.parent}: {error.strerror or error}. "
            f"Set {FOLDER_VARIABLE} to a folder that you can write to."
        ) from error
