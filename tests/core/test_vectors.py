"""Kernels whose speed rests on vectors must get them on every kind of processor."""

import re

import llvmlite.binding as llvm
import pytest

from core.basics.problems import InputError
from core.native import target
from core.policies import POLICY_KINDS

# How each writes an operation on a whole register of floats.
PROCESSORS = {
    ("x86_64-unknown-linux-gnu", "x86-64-v3"): r"v{}pd\s.*%ymm",
    ("aarch64-unknown-linux-gnu", "generic"): r"f{}\s+v\d+\.2d",
}
# An operation that only the costly part of each rule uses.
TELLING = {"ucb1": "sqrt", "kl-ucb": "sqrt", "lucb": "sqrt", "thompson": "sqrt", "linucb": "mul"}


def assembly(kind):
    from core.native import compiler  # Only the worker that runs this need import numba.

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    code, found = compiler.translated(POLICY_KINDS[kind]), []
    for triple, name in PROCESSORS:
        machine = llvm.Target.from_triple(triple).create_target_machine(name, opt=3)
        found.append(machine.emit_assembly(compiler.optimised(code, machine)))
    return found


def test_the_costly_rules_vectorise_for_avx2_and_for_arm():
    listings = {kind: assembly(kind) for kind in TELLING}
    scalar = [
        (kind, processor)
        for kind, operation in TELLING.items()
        for (processor, pattern), listing in zip(PROCESSORS.items(), listings[kind], strict=True)
        if not re.search(pattern.format(operation), listing)
    ]
    assert not scalar


def test_a_processor_that_this_machine_cannot_stand_in_for_is_refused(monkeypatch):
    monkeypatch.setenv("BANDITSCOPE_CPU", "pentium")
    with pytest.raises(InputError, match='BANDITSCOPE_CPU is "pentium"'):
        target.processor.__wrapped__()
