"""The one place that sets numba's options."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba import extending
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: a score must not depend on the CPU or on its place in a batch.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the result on disk where a folder is writable."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it.

    Keep it in their file: numba's cache notices changes to a kernel's own file only.
    """
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """LLVM code for kernels. They call it without its first argument, the typing context."""
    return extending.intrinsic(function)


@contextmanager
def on_first_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once if a kernel has to be compiled rather than loaded."""
    notify_once = functools.cache(notify)

    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            notify_once()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
