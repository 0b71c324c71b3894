"""A policy whose score is a typed formula."""

import ast
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from core.basics import limits
from core.basics.problems import InputError, suggestion
from core.maths.luck import Luck, beta, gumbel, normal, split, uniform
from core.maths.parameters import Flag, Number, Text, parameters_of
from core.maths.special import kl
from core.native.compiled import OWN, inlined
from core.policies.base import MEAN, Bounds, KeepsVariance, Policy, Term
from core.policies.own.expression import RANDOM, VARIABLES, Translator, parse
from core.policies.own.generated import generate
from core.policies.run import Reason
from core.world.arm import Values
from core.world.world import World

ENTRY_KEYS = ("kind", "name", "enabled")  # Beside these and its own, a formula's parameters lie.


@inlined
def checked_beta(luck: Luck, a: float, b: float, hurried: bool) -> float:
    """Outside these bounds the sampler would never return."""
    return beta(luck, a, b, hurried) if 1e-100 < a < 1e100 and 1e-100 < b < 1e100 else math.nan


@inlined
def checked_kl(p: float, q: float) -> float:
    return kl(p, q) if 0 <= p <= 1 and 0 <= q <= 1 else math.nan


class Formula(KeepsVariance):
    kind = "formula"
    title = "Typed formula"
    family = "Your own"
    summary = "Pulls the arm for which your formula gives the highest score."
    source = "Your own"
    assumes = (
        "The formula may use mean, n, total, variance, t, round, K and T; sqrt, log, exp, abs, "
        "min, max and kl; and the draws uniform(), normal(), gumbel() and beta(a, b). "
        "Any other name is a parameter."
    )

    index = Text(
        "mean + sqrt(2 * log(t) / n)", "An arm's score", longest=limits.FORMULA_LENGTH, fixed=True
    )
    first_pulls = Flag(True, "Whether it pulls each arm once before it uses the formula")

    formula: ClassVar[tuple[str, ...]] = ("score = mean + sqrt(2 * log(t) / n)",)
    terms: ClassVar[tuple[Term, ...]] = (Term("score", "The formula's value"), MEAN)
    beliefs = Bounds("mean")
    named: ClassVar[tuple[str, ...]] = ()
    needs_variance: ClassVar[bool] = False

    @classmethod
    def specialised(cls, entry: Mapping[str, Any]) -> type[Policy]:
        return formula_policy(Formula.index.clean(entry.get("index")) or Formula.index.default)

    @classmethod
    def misfit(cls, world: World, values: Values) -> str | None:
        for name in cls.named:
            if values[name] is None:
                hint = suggestion(name, VARIABLES).replace("Choose from", "The built-in names are")
                return f'"{name}" in the formula needs a value. {hint}'
        return super().misfit(world, values) if cls.needs_variance else None

    def arm_facts(self, arm: int) -> dict[str, float]:
        return {"variance": self.squares[arm] / max(self.n[arm], 1), "pi": math.pi}


def _addends(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [*_addends(node.left), node.right]
    return [node]


def _is_random(node: ast.expr) -> bool:
    return any(isinstance(each, ast.Name) and each.id in RANDOM for each in ast.walk(node))


@lru_cache(maxsize=256)
def formula_policy(text: str) -> type[Formula]:
    """Each part of the formula's outermost sum becomes a term of the explanation."""
    tree, translator = parse(text), Translator()
    Translator().code(tree)
    addends = _addends(tree)
    has_mean = ast.unparse(addends[0]) == "mean" and len(addends) > 1
    rest = addends[has_mean:] if len(addends) > 1 else []
    codes = [translator.code(node) for node in rest or [tree]]
    stem = "bonus" if has_mean else "part"
    names = [stem if len(rest) == 1 else f"{stem}_{index + 1}" for index in range(len(rest))]
    # The explanation's names give way to the user's.
    score, *names = (f"the_{n}" if n in translator.parameters else n for n in ["score", *names])
    for name in translator.parameters:
        if name in (*ENTRY_KEYS, *parameters_of(Formula)):
            raise InputError(f'cannot have a parameter called "{name}". Choose another name')

    results = [f"part{index}" for index in range(len(codes))]
    lines = [
        "def score(self, arm):",
        "    untried = self.first_pulls and self.n[arm] == 0",
        *(
            f"    {r} = math.inf if untried else {code}"
            for r, code in zip(results, codes, strict=True)
        ),
        f"    total = {' + '.join(['self.mean[arm]'] * has_mean + results)}",
        f"    return total, self.mean[arm], {', '.join(results[: len(rest)])}",
    ]
    helpers = (uniform, normal, gumbel, split, checked_beta, checked_kl)
    namespace = {helper.__name__: helper for helper in helpers} | {
        "math": math,
        "np": np,
        "__name__": __name__,
    }
    exec("\n".join(lines), namespace)  # Only defines the function, from the translator's own words.

    parts = [
        Term(name, ast.unparse(node), True, _is_random(node))
        for name, node in zip(names, rest, strict=True)
    ]
    total = " + ".join(["mean"] * has_mean + names) if rest else ast.unparse(tree)
    members = {
        "score": namespace["score"],
        "terms": (
            Term(score, text, not rest, _is_random(tree)),
            Term("mean", MEAN.help, has_mean),
            *parts,
        ),
        "formula": (*(f"{part.name} = {part.help}" for part in parts), f"{score} = {total}"),
        "sentences": {Reason.TOP_SCORE: "The formula gave {arm} the top score, {score}."},
        "named": tuple(translator.parameters),
        "needs_variance": any(VARIABLES["variance"] in code for code in codes),
    }
    parameters = {
        OWN + name: Number(None, "A parameter of the formula", slider=(0, 5))
        for name in translator.parameters
    }
    return generate(Formula, members | parameters, formula_policy, text)
