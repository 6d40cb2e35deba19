"""Compilation with Numba: once for all processes, into a cache outside the package.

Numba notices an edit to a kernel's own file, but not to a helper in another file. Helpers that
kernels share therefore live in `core`, and the cache folder is named after their source.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core import event
from platformdirs import user_cache_dir

from evolvebench.core.errors import InputError

_SHARED_SOURCES = ("jit.py", "lanes.py", "maths.py", "random_numbers.py")
# Kernels allocate nothing, so they need no reference counting. Division by zero gives infinity.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _cache_lock() -> FileLock:
    source = b"".join(Path(__file__).with_name(name).read_bytes() for name in _SHARED_SOURCES)
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("evolvebench")
    folder = Path(root, hashlib.sha256(source).hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot keep compiled code in {root}: {error.strerror}. "
            "Set NUMBA_CACHE_DIR to a folder that you can write to."
        ) from error
    return FileLock(folder / "lock")


@cache
def _announce() -> None:
    folder = Path(_cache_lock().lock_file).parent
    print(f"Compiling for this CPU. This happens once, and is kept in {folder}", file=sys.stderr)


class _Announcer(event.Listener):
    def on_start(self, event: object) -> None:
        _announce()

    def on_end(self, event: object) -> None:
        pass


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile `function` on its first call. Other processes wait, and then load the result."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(Path(_cache_lock().lock_file).parent)
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS, **options)(function)
    finally:
        numba.config.CACHE_DIR = usual
    compile_or_load = dispatcher.compile

    def compile_once(signature: object) -> object:
        with _cache_lock(), event.install_listener("numba:compile", _Announcer()):
            return compile_or_load(signature)

    dispatcher.compile = compile_once
    return dispatcher


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` into the kernels that call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def subroutine(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `helper`, for code that is too long or too rarely run to be copied into its callers."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)
