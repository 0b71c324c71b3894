"""Loads kernels, from the user's cache or from a compiler in a child process.

Compiling holds the GIL, so it never happens in the window's process.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import ClassVar

import llvmlite.binding as llvm

from core.native import cache, target
from core.native.compiled import Compiled
from core.native.fingerprint import fingerprint

ENTRY = "kernel"

_addresses: dict[type, int] = {}
_failures: dict[type, str] = {}
_machine_code: list[object] = []
_lock = threading.Lock()


class CompileError(Exception):
    """numba could not compile a class. For a user's own policy, that is theirs to put right."""


class Kernel(Compiled):
    compiled: ClassVar[bool] = True
    source_file: ClassVar[str] = ""  # Of a user's class, to find their lines in numba's messages.

    @classmethod
    def entry(cls) -> Callable[..., float]:
        """The function that the machine code starts at."""
        raise NotImplementedError


def address(owner: type[Kernel]) -> int:
    """Where the class's machine code is, after loading or compiling it if need be."""
    load([owner])
    if owner in _failures:
        raise CompileError(_failures[owner])
    return _addresses[owner]


def loaded(owners: Iterable[type[Kernel]]) -> bool:
    return all(o in _addresses or o in _failures or not o.compiled for o in owners)


def load(
    owners: Iterable[type[Kernel]], progress: Callable[[int, int], object] = lambda done, of: None
) -> None:
    """Make the kernels ready. `progress` hears only of those that must be compiled."""
    owners = list(owners)
    if loaded(owners):
        return
    with _lock:
        missing = [o for o in dict.fromkeys(owners) if not loaded([o]) and not _load_cached(o)]
        if not missing:
            return
        progress(0, len(missing))
        with _compiling(missing) as codes:
            for done, (owner, code) in enumerate(zip(missing, codes, strict=True), 1):
                if isinstance(code, str):
                    _failures[owner] = code
                else:
                    cache.write(_key(owner), code)
                    _link(owner, code)
                progress(done, len(missing))


@contextmanager
def _compiling(owners: list[type[Kernel]]) -> Iterator[Iterable[bytes | str]]:
    """Gives each kernel's machine code in turn, or else the reason why there is none."""
    # A Dask worker is a daemon, which may not have children. It has no window to hold up.
    if multiprocessing.current_process().daemon:
        yield map(_compile, owners)
        return
    workers = min(len(owners), usable_cores())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, end_with_parent) as pool:
        # Ctrl-C interrupts only the main thread, so this one never leaves a child half made.
        starter = ThreadPoolExecutor(1, initializer=_block_ctrl_c)
        try:
            futures = starter.submit(lambda: [pool.submit(_compile, o) for o in owners])
            yield (future.result() for future in futures.result())
        except KeyboardInterrupt:
            starter.submit(stop_children).result()  # In its turn, so after all have started.
            raise
        finally:
            starter.shutdown()


def _block_ctrl_c() -> None:
    """In this thread, and so in the children that it starts, from their very first line."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def stop_children() -> None:
    for child in multiprocessing.active_children():
        child.kill()


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def end_with_parent() -> None:
    """In a child process: leave Ctrl-C to the parent, and never outlive it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if hasattr(os, "nice"):  # The window comes first.
        os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _compile(owner: type[Kernel]) -> bytes | str:
    from core.native.compiler import compile_kernel, complaint

    try:
        return compile_kernel(owner)
    except Exception as error:
        return complaint(error, owner.source_file) if owner.source_file else str(error)


def _load_cached(owner: type[Kernel]) -> bool:
    code = cache.read(_key(owner))
    if code:
        _link(owner, code)
    return bool(code)


def _link(owner: type[Kernel], code: bytes) -> None:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _machine_code.append(engine)
    _addresses[owner] = engine.get_function_address(ENTRY)


def _key(owner: type[Kernel]) -> str:
    return fingerprint(owner, owner.entry())
