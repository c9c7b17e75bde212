"""The one place that sets numba's options."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba import extending
from numba.core import event

from scan4mc.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: a score must not depend on the CPU or on its place in a batch.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the result on disk where a folder is writable."""
    compiled = numba.njit(**_OPTIONS)(function)
    # numba raises this where no folder is writable. Each run then compiles.
    with suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it."""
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
