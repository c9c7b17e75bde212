"""Checks on what a model file holds, made before any kernel reads it."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from scan4mc.core.errors import ModelError

Tree = dict[str, Any]
"""JSON values and numeric arrays, nested in dicts and lists: what a model file stores."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ModelError(problem)


def checked_array(name: str, array: object, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """A finite, contiguous array of exactly this type and shape. None stands for any length."""
    if not isinstance(array, np.ndarray) or array.dtype != dtype:
        raise ModelError(f"{name} is not an array of {np.dtype(dtype)}")
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    require(fits, f"{name} has shape {array.shape}, not {shape}")
    require(np.isfinite(array).all(), f"{name} holds values that are not finite")
    return np.ascontiguousarray(array)
