"""Compiles a kernel with numba, into an object file that runs without numba."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

# One optimising pass over the whole kernel, below, replaces numba's pass over each function.
os.environ.update(NUMBA_OPT="0", NUMBA_DISABLE_JIT="0", NUMBA_LOOP_VECTORIZE="0")
os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler_lock import global_compiler_lock

from core.native import lowering, target
from core.native.calls import argument_types
from core.native.kernels import ENTRY, Kernel


def compile_kernel(owner: type[Kernel]) -> bytes:
    machine = target.machine()
    return bytes(machine.emit_object(optimised(translated(owner), machine)))


def translated(owner: type[Kernel]) -> str:
    """The kernel in LLVM's language, as numba gives it."""
    lowering.register(owner)
    entry = owner.entry()
    signature = numba.float64(*map(numba.from_dtype, argument_types(owner)))
    with _without_machine_code():
        function = numba.cfunc(signature, error_model="numpy", _nrt=False)(entry)

    # Inlined into numba's C wrapper, a kernel that never raises sheds the wrapper's use of Python.
    module = llvm.parse_assembly(
        function.inspect_llvm().replace("{ noinline }", "{ alwaysinline }")
    )
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == function.native_name:
            symbol.name = ENTRY
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    return str(module)


@contextmanager
def _without_machine_code() -> Iterator[None]:
    """numba spends half of its time on machine code for each helper, which we never run."""

    def no_address(library: JITCodeLibrary, name: str) -> int:
        library._ensure_finalized()
        return 0

    with (
        global_compiler_lock,
        patch.object(JITCodeLibrary, "_finalize_specific", lambda library: None),
        patch.object(JITCodeLibrary, "get_pointer_to_function", no_address),
        patch.object(JITCPUCodegen, "set_env", lambda codegen, name, environment: None),
    ):
        yield


def optimised(code: str, machine: llvm.TargetMachine) -> llvm.ModuleRef:
    module = llvm.parse_assembly(code)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)

    needed = [f.name for f in module.functions if f.name.startswith(("numba_", "NRT_", "Py"))]
    if needed:
        raise TypeError("it raises errors, allocates memory, or calls a function that needs Python")
    return module


def complaint(error: Exception, source_file: str) -> str:
    """The line and the gist of numba's long message."""
    message = re.sub(r"\x1b\[\d*m", "", str(error))
    name = re.escape(os.path.basename(source_file))
    place = re.search(rf'{name}", line (\d+)', message)
    gists = re.findall(r"Failed in nopython mode pipeline.*\n\s*(?!- Resolution)(\S.*)", message)
    gist = (gists[-1] if gists else message.splitlines()[0]).strip()[:200]
    cause = f"it cannot be compiled: {gist}. To debug it, put `compiled = False` in the class"
    return f"line {place[1]}: {cause}" if place else cause
