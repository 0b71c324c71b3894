"""A condition that the user types over an arm's terms, such as `bonus < 0.1 and n > 50`."""

import ast
from dataclasses import dataclass
from types import CodeType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from core.basics.problems import InputError, suggestion
from core.engine.moments import Choosing
from core.maths.formulas import Translator, checked_kl, links, parse
from core.maths.parameters import Flag, Quantity, parameters_of
from core.native.compiled import OWN, Field, declared, per_class
from core.policies import Policy

COUNTS = ("n", "total", "mean", "pulls", "pending")
CLOCKS = {"t": "t", "round": "round", "K": "arms", "T": "T"}
HELPERS = {"np": np, "checked_kl": np.vectorize(checked_kl, otypes=[float])}


@per_class
def _attributes(kind: type) -> dict[str, str]:
    """For each name but the terms, the policy's attribute that holds it."""
    fields = declared(kind, Field).items()
    own = [name for name, field in fields if name.startswith(OWN) and field.interleaved]
    settings = [p.name for p in parameters_of(kind).values() if isinstance(p, Quantity | Flag)]
    return CLOCKS | {name.removeprefix(OWN): name for name in (*COUNTS, *settings, *own)}


def names_for(kind: type[Policy]) -> list[str]:
    """All that a formula over that policy may name."""
    return list(dict.fromkeys([*(term.name for term in kind.terms), *_attributes(kind)]))


@dataclass(frozen=True)
class TermFormula:
    text: str
    code: CodeType
    names: tuple[str, ...]  # Those that it uses.

    @classmethod
    def read(cls, text: str, kind: type[Policy]) -> "TermFormula":
        translator = _ConditionTranslator(names_for(kind))
        code = compile(translator.condition(parse(text), 0), "<breakpoint>", "eval")
        return cls(" ".join(text.split()), code, tuple(translator.used))

    def values(self, choosing: Choosing) -> dict[str, NDArray[Any]]:
        """Each name's value for every arm."""
        policy = choosing.policy
        terms = dict(zip((term.name for term in policy.terms), choosing.terms, strict=True))
        attributes = _attributes(type(policy))
        found = {}
        for name in self.names:
            value = terms[name] if name in terms else getattr(policy, attributes[name])
            found[name] = np.full(policy.arms, value, float)
        return found

    def holds(self, choosing: Choosing) -> NDArray[np.bool_]:
        """For each arm."""
        with np.errstate(all="ignore"):
            # The code is the translator's own words, with only checked names and numbers.
            truth = eval(self.code, {**HELPERS, "values": self.values(choosing)})
        return np.full(choosing.policy.arms, truth, bool)


class _ConditionTranslator(Translator):
    """Its code works on all the arms at once, and follows IEEE rules where Python would raise."""

    logic: ClassVar = {ast.And: "&", ast.Or: "|", ast.Not: "~"}
    grammar = "comparisons of numbers, names, + - * / ** and functions, joined by and, or and not"

    def __init__(self, known: list[str]) -> None:
        self.known = known
        self.used: dict[str, None] = {}

    def number(self, value: float) -> str:
        return f"np.float64({value!r})"

    def name(self, name: str) -> str:
        if name in self.known:
            self.used[name] = None
            return f"values[{name!r}]"
        if name == "pi":
            return self.number(np.pi)
        raise InputError(f'has the unknown name "{name}". {suggestion(name, self.known)}')

    def code(self, node: ast.expr, depth: int = 0) -> str:
        self.check_depth(depth)
        match node:
            case ast.Name(id=name) if name in self.known:  # A term may be named like a function.
                return self.name(name)
            case ast.IfExp(test, yes, no):
                branches = self.code(yes, depth + 1), self.code(no, depth + 1)
                return f"np.where({self.condition(test, depth + 1)}, {', '.join(branches)})"
        return super().code(node, depth)

    def comparison(self, node: ast.expr, depth: int) -> str:
        if not isinstance(node, ast.Compare):
            self.code(node, depth)  # An unknown name is the more useful thing to hear of.
            raise InputError("must compare something, as in n > 50")
        compare = super().comparison  # Arrays cannot be compared in a chain.
        return " & ".join(f"({compare(link, depth)})" for link in links(node))
