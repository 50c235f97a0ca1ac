"""Lets `multiprocessing` work in the landlock tier, which has no /dev/shm of its own.

Its locks become unnamed semaphores in anonymous shared memory, which forks inherit.
"""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import mmap
import multiprocessing
from typing import Any

SEMAPHORE_SIZE = 64

_NamedLock = _multiprocessing.SemLock
_pages: "list[mmap.mmap]" = []


class UnnamedLock(_NamedLock):  # type: ignore[misc, valid-type]
    def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        page = mmap.mmap(-1, SEMAPHORE_SIZE)
        _pages.append(page)
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _NamedLock._rebuild(address, kind, most, None)


def install(module: Any) -> None:
    """Called with `multiprocessing.synchronize` and with `multiprocessing.heap`."""
    _multiprocessing.SemLock = UnnamedLock
    if hasattr(module, "Arena"):
        module.Arena._dir_candidates = []
    contexts: Any = multiprocessing.context
    contexts._default_context._default_context = multiprocessing.get_context("fork")
