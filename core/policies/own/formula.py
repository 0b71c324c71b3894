"""A policy whose score is a typed formula."""

import ast
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from core.basics import limits
from core.basics.problems import InputError, suggestion
from core.maths.formulas import checked_kl, parse
from core.maths.luck import Luck, beta, gumbel, normal, split, uniform
from core.maths.parameters import Flag, Number, Text, parameters_of
from core.native.compiled import OWN, inlined
from core.native.generated import generate
from core.policies.base import MEAN, Bounds, KeepsVariance, Policy, Term
from core.policies.own.expression import RANDOM, VARIABLES, ScoreTranslator
from core.policies.run import Reason
from core.world.values import Values
from core.world.world import World

ENTRY_KEYS = ("kind", "name", "enabled")  # A parameter cannot share a key with these.


@inlined
def checked_beta(luck: Luck, a: float, b: float, hurried: bool) -> float:
    """Outside these bounds the sampler would never return."""
    return beta(luck, a, b, hurried) if 1e-100 < a < 1e100 and 1e-100 < b < 1e100 else math.nan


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
                hint = suggestion(name, VARIABLES, list_title="The built-in names are")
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
    tree = parse(text)
    whole = ScoreTranslator()
    whole.code(tree)
    for name in whole.parameters:
        if name in (*ENTRY_KEYS, *parameters_of(Formula)):
            raise InputError(f'cannot have a parameter called "{name}". Choose another name')

    def free(name: str) -> str:
        """The explanation's own names give way to the user's."""
        return f"the_{name}" if name in whole.parameters else name

    addends = _addends(tree)
    is_sum = len(addends) > 1
    adds_to_mean = is_sum and ast.unparse(addends[0]) == "mean"
    parts = addends[1:] if adds_to_mean else addends
    stem = "bonus" if adds_to_mean else "part"
    names = [stem] if len(parts) == 1 else [f"{stem}_{i + 1}" for i in range(len(parts))]
    part_terms = [
        Term(free(name), ast.unparse(node), stacked=True, random=_is_random(node))
        for name, node in zip(names, parts, strict=True)
        if is_sum
    ]
    score = Term(free("score"), text, stacked=not is_sum, random=_is_random(tree))
    summed = [term.name for term in part_terms]
    total = " + ".join(["mean", *summed] if adds_to_mean else summed) or ast.unparse(tree)
    members = {
        "score": _score_method(parts, adds_to_mean, shows_parts=is_sum),
        "terms": (score, Term("mean", MEAN.help, stacked=adds_to_mean), *part_terms),
        "formula": (*(f"{t.name} = {t.help}" for t in part_terms), f"{score.name} = {total}"),
        "sentences": {Reason.TOP_SCORE: "The formula gave {arm} the top score, {score}."},
        "named": tuple(whole.parameters),
        "needs_variance": "variance" in whole.variables,
    }
    for name in whole.parameters:
        members[OWN + name] = Number(None, "A parameter of the formula", slider=(0, 5))
    return generate(Formula, members, formula_policy, text)


def _score_method(parts: list[ast.expr], adds_to_mean: bool, shows_parts: bool) -> Any:
    translator = ScoreTranslator()
    results = [f"part{index}" for index in range(len(parts))]
    lines = ["def score(self, arm):", "untried = self.first_pulls and self.n[arm] == 0"]
    for result, part in zip(results, parts, strict=True):
        lines.append(f"{result} = math.inf if untried else {translator.code(part)}")
    total = " + ".join(["self.mean[arm]", *results] if adds_to_mean else results)
    lines.append(f"return {total}, self.mean[arm], {', '.join(results) if shows_parts else ''}")

    helpers = (uniform, normal, gumbel, split, checked_beta, checked_kl)
    namespace: dict[str, Any] = {helper.__name__: helper for helper in helpers}
    namespace |= {"math": math, "np": np, "__name__": __name__}
    exec("\n    ".join(lines), namespace)  # This only defines it, from the translator's own words.
    return namespace["score"]
