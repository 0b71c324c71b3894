"""The processor that kernels are compiled for."""

import os
from functools import cache

import llvmlite.binding as llvm

from core.basics.problems import InputError

# The levels of x86-64, each with a feature that shows this machine can run it.
LEVELS = {"x86-64-v2": "sse4.2", "x86-64-v3": "avx2", "x86-64-v4": "avx512vl"}


@cache
def processor() -> tuple[str, str]:
    """Its name and its features: this machine's, unless BANDITSCOPE_CPU names a plainer one."""
    features = llvm.get_host_cpu_features()
    level = os.environ.get("BANDITSCOPE_CPU")
    if not level:
        return llvm.get_host_cpu_name(), features.flatten()
    usable = [name for name, feature in LEVELS.items() if features.get(feature)]
    if level not in usable:
        choices = " or ".join([*usable, "empty"])
        raise InputError(f'BANDITSCOPE_CPU is "{level}", and on this machine it must be {choices}')
    return level, ""


def machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = processor()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=name, features=features, opt=3, codemodel="jitdefault", jit=True
    )
