"""A digest of all that decides a kernel's machine code, and of nothing else.

It follows the names in the bytecode from the kernel's entry point, so it finds the rule and its
helpers wherever they live, and leaves out sentences, titles and methods that only Python calls.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import llvmlite.binding as llvm
import numpy as np

from core.native.compiled import INLINED, Attribute, Compiled, declared
from core.native.target import processor


def fingerprint(owner: type[Compiled], entry: Callable[..., float]) -> str:
    facts = [_toolchain(), *_Reader(owner).describe(entry)]
    return hashlib.sha256("\n".join(facts).encode()).hexdigest()[:32]


@cache
def _toolchain() -> str:
    """The compiler, our extensions to it, and the processor that it compiles for."""
    extensions = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    versions = sys.version_info[:2], np.__version__, version("numba"), llvm.llvm_version_info
    target = llvm.get_process_triple(), processor()
    return hashlib.sha256(repr((extensions, versions, target)).encode()).hexdigest()


class _Reader:
    """Describes a value in words, along with everything that compiled code can reach from it."""

    def __init__(self, owner: type[Compiled]) -> None:
        self.owner = owner
        self.seen: set[int] = set()

    def describe(self, value: object) -> Iterator[str]:
        if isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, EnumType):
            yield repr(list(value.__members__.items()))
        elif isinstance(value, np.ndarray):
            yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        elif isinstance(value, ModuleType):
            yield value.__name__
        else:
            yield repr(value)

    def _function(self, function: FunctionType) -> Iterator[str]:
        yield function.__name__
        if not self.seen:
            fields = declared(self.owner, Attribute).values()
            yield repr([field.layout() for field in fields])
        if id(function) not in self.seen:
            self.seen.add(id(function))
            yield repr(function.__defaults__)
            yield from self._code(function.__code__, function)

    def _code(self, code: CodeType, function: FunctionType) -> Iterator[str]:
        yield f"{code.co_argcount} {code.co_names} {code.co_code.hex()}"
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from self._code(constant, function)
            elif constant is None or constant is not function.__doc__:
                yield repr(constant)
        for name in code.co_names:
            for value in self._meanings(name, code, function):
                yield from self.describe(value)

    def _meanings(self, name: str, code: CodeType, function: FunctionType) -> Iterator[object]:
        """Bytecode does not say whose name it is: a global's, a method's or a module member's."""
        names = function.__globals__
        if name in names:
            yield names[name]
        if isinstance(method := getattr(self.owner, name, None), FunctionType):
            yield method
        for module in (names.get(other) for other in code.co_names):
            if isinstance(module, ModuleType):
                member = vars(module).get(name)
                if isinstance(member, int | float) or any(member is each for each in INLINED):
                    yield member
