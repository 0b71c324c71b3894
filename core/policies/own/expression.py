"""Checks a typed formula against a list of what is allowed, and translates it to a rule's code.

The translation is written out node by node. No text of the user's reaches it, except for
names and numbers that have passed these checks.
"""

import ast
import math
import re
import warnings

from core.basics import limits
from core.basics.problems import InputError, suggestion
from core.native.compiled import OWN

VARIABLES = {
    "mean": "self.mean[arm]",
    "n": "self.n[arm]",
    "total": "self.total[arm]",
    "variance": "(self.squares[arm] / max(self.n[arm], 1.0))",
    "t": "self.t",
    "round": "float(self.round)",
    "K": "float(self.arms)",
    "T": "float(self.T)",
    "pi": "math.pi",
}
# Each function's number of arguments, and its code. `luck` differs for each call.
FUNCTIONS = {
    "sqrt": (1, "math.sqrt({0})"),
    "log": (1, "math.log({0})"),
    "ln": (1, "math.log({0})"),
    "exp": (1, "math.exp({0})"),
    "abs": (1, "abs({0})"),
    "min": (2, "np.minimum({0}, {1})"),
    "max": (2, "np.maximum({0}, {1})"),
    "kl": (2, "checked_kl({0}, {1})"),
    "uniform": (0, "uniform({luck})"),
    "normal": (0, "normal({luck}, self.hurried)"),
    "gumbel": (0, "gumbel({luck})"),
    "beta": (2, "checked_beta({luck}, {0}, {1}, self.hurried)"),
}
RANDOM = {name for name, (_, code) in FUNCTIONS.items() if "{luck}" in code}
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}


def parse(text: str) -> ast.expr:
    if len(text) > limits.FORMULA_LENGTH:
        raise InputError(f"is longer than the limit of {limits.FORMULA_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            # People write powers with a caret, and mean it to bind as ** does.
            return ast.parse(" ".join(text.replace("^", "**").split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'msg', 'it is malformed')}") from None


class Translator:
    def __init__(self) -> None:
        self.parameters: list[str] = []
        self.draws = 0

    def code(self, node: ast.expr, depth: int = 0) -> str:
        if depth > limits.FORMULA_DEPTH:
            raise InputError(f"is nested more deeply than the limit of {limits.FORMULA_DEPTH}")

        def inner(child: ast.expr) -> str:
            return self.code(child, depth + 1)

        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                if not value < 1e300 or not math.isfinite(value):
                    raise InputError("has a number that is too large")
                return repr(float(value))
            case ast.Name(id=name):
                return VARIABLES.get(name) or self._parameter(name)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return f"(-{inner(operand)})" if isinstance(sign, ast.USub) else inner(operand)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return f"({inner(left)} {OPERATORS[type(sign)]} {inner(right)})"
            case ast.IfExp(ast.Compare(left, [sign], [right]), yes, no) if (
                type(sign) in COMPARISONS
            ):
                test = f"{inner(left)} {COMPARISONS[type(sign)]} {inner(right)}"
                return f"({inner(yes)} if {test} else {inner(no)})"
            case ast.Call(ast.Name(id=name), arguments, []):
                if name not in FUNCTIONS:
                    raise InputError(f'has no function "{name}". {suggestion(name, FUNCTIONS)}')
                count, template = FUNCTIONS[name]
                if len(arguments) != count:
                    raise InputError(
                        f"gives {name} {len(arguments)} arguments, and it takes {count}"
                    )
                self.draws += name in RANDOM
                luck = f"split(self.arm_luck(arm), {8 + self.draws})"
                return template.format(*map(inner, arguments), luck=luck)
            case ast.Call(ast.Attribute(ast.Name(id=module), name)) if name in FUNCTIONS:
                raise InputError(f'needs no "{module}." before {name}')
        raise InputError(
            "may hold only numbers, names, + - * / **, functions, and `a if x < y else b`"
        )

    def _parameter(self, name: str) -> str:
        if name in FUNCTIONS:
            raise InputError(f'uses the function "{name}" as a number')
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,30}", name):
            hint = suggestion(name, VARIABLES)
            raise InputError(f'has the unknown name "{name}"; parameters are in lower case. {hint}')
        if name not in self.parameters:
            self.parameters.append(name)
        return f"self.{OWN}{name}"
