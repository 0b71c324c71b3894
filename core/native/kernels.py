"""Loads kernels, from the user's cache or from a compiler in a child process.

Compiling holds the GIL, so it never happens in the window's process.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import ClassVar

import llvmlite.binding as llvm

from core.native import cache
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
        workers = min(len(missing), usable_cores())
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(workers, context, end_with_parent) as pool:
            try:
                for index, code in enumerate(pool.map(_compile, missing)):
                    if isinstance(code, str):
                        _failures[missing[index]] = code
                    else:
                        cache.write(_key(missing[index]), code)
                        _link(missing[index], code)
                    progress(index + 1, len(missing))
            except KeyboardInterrupt:
                stop_children()
                raise


def stop_children() -> None:
    for child in multiprocessing.active_children():
        child.kill()


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def host_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=3,
        codemodel="jitdefault",
        jit=True,
    )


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
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _machine_code.append(engine)
    _addresses[owner] = engine.get_function_address(ENTRY)


def _key(owner: type[Kernel]) -> str:
    return fingerprint(owner, owner.entry())
