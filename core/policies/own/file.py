"""A policy from a Python file. It is loaded only at the user's word, never at an experiment's."""

import ast
import builtins
import linecache
import math
import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from core import limits
from core.engine.run import Reason
from core.experiment import editing
from core.experiment.model import Document
from core.native.compiled import ARMS, Field
from core.parameters import Flag, Number
from core.policies import POLICY_KINDS
from core.policies.base import Bounds, Heights, Term
from core.policies.own.generated import generate
from core.policies.own.guards import HOOKS, Guards, refusal
from core.policies.own.scripted import Scripted, stop_uncompiled
from core.problems import InputError
from core.storage import RESOURCES, read_text

TEMPLATE = RESOURCES / "policy_template.py"
WORDS = ("kind", "sentence")
LISTS = ("per_arm", "per_run", "terms", "formula")
# A compiled class is cached by its own text, so it cannot lean on files that may change.
COMPILED_IMPORTS = ("math", "numpy")


def load(path: Path) -> type[Scripted]:
    """Read the file, and add its policy to the catalogue in place of any earlier version."""
    try:
        policy = file_policy(read_text(path, limits.POLICY_FILE_BYTES), str(path.absolute()))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    if not issubclass(POLICY_KINDS.get(policy.kind, Scripted), Scripted):
        raise InputError(f'{path.name}: "{policy.kind}" is a built-in kind. Set another `kind`')
    POLICY_KINDS[policy.kind] = policy
    return policy


def load_into(document: Document, paths: Sequence[Path]) -> Document:
    """Load the files, and add an entry for each policy that the document does not yet use."""
    for policy in map(load, paths):
        if editing.is_editable(document):
            used = (str(entry.get("kind")).lower() for entry in document.get("policies", []))
            if policy.kind not in used:
                document = editing.insert(document, "policies", [{"kind": policy.kind}])
    return document


@lru_cache(maxsize=64)
def file_policy(text: str, filename: str) -> type[Scripted]:
    try:
        module = ast.parse(text, filename)
        definition = _only_class(module)
        methods = [node for node in definition.body if isinstance(node, ast.FunctionDef)]
        declared = _declarations(definition)
        compiled = declared.pop("compiled", True) is True
        members = _members(definition, declared, methods, Path(filename).stem)
        _check_top_level(module, compiled)
        _check_names(module)
        arrays, scalars, terms = (declared.get(key, ()) for key in LISTS[:3])
        readable = [
            *(method.name for method in methods),
            *(k for k in declared if k not in LISTS + WORDS),
        ]
        guards = Guards(arrays, scalars, readable, len(terms), compiled)
        definition.body = [guards.guard(method) for method in methods]
        code = compile(ast.fix_missing_locations(module), filename, "exec")
    except SyntaxError as error:
        raise InputError(f"line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("it is not a Python file that can be read") from None

    linecache.checkcache(filename)
    # What it prints must not get into results that are on their way to standard output.
    namespace: dict[str, Any] = {"__name__": __name__, "print": _print}
    try:
        exec(code, namespace)
    except Exception as error:
        raise InputError(f"{type(error).__name__}: {error}") from None
    for method in methods:
        name = f"own_{method.name}" if method.name in ("pick", "learn") else method.name
        members[name] = getattr(namespace[definition.name], method.name)
    members |= {"compiled": compiled, "source_file": filename, "source": Path(filename).name}
    members |= {} if compiled else {"stop": stop_uncompiled}
    return generate(Scripted, members, file_policy, text, filename)


def _print(*values: object, **options: Any) -> None:
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _only_class(module: ast.Module) -> ast.ClassDef:
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    if len(classes) != 1 or classes[0].bases or classes[0].decorator_list:
        raise InputError("it must hold exactly one plain class, as the template does")
    return classes[0]


def _check_top_level(module: ast.Module, compiled: bool) -> None:
    """Nothing outside the methods may compute, since there it could not be stopped."""
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            if compiled and not set(names) <= set(COMPILED_IMPORTS):
                raise refusal(node, "a compiled policy can import only math and numpy")
        elif not isinstance(node, ast.ClassDef):
            _literal(node)


def _check_names(module: ast.Module) -> None:
    """numba would report an undefined name without its line."""
    nodes = list(ast.walk(module))
    used = [node for node in nodes if isinstance(node, ast.Name)]
    known = {node.id for node in used if not isinstance(node.ctx, ast.Load)} | set(dir(builtins))
    known |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    known |= {node.name for node in nodes if isinstance(node, ast.ExceptHandler) and node.name}
    known |= {(n.asname or n.name).split(".")[0] for n in nodes if isinstance(n, ast.alias)}
    for node in used:
        if node.id not in known and "*" not in known:
            raise refusal(node, f'"{node.id}" is not defined. Is an import missing?')


def _literal(node: ast.stmt) -> tuple[str, Any]:
    """The name and the value of a plain assignment. A docstring has no name."""
    try:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                return "", None
            case ast.Assign([ast.Name(id=name)], value) | ast.AnnAssign(
                ast.Name(id=name), _, ast.expr() as value
            ):
                return name, ast.literal_eval(value)
    except ValueError:
        pass
    raise refusal(node, "outside the methods there can be only imports and plain values")


def _declarations(definition: ast.ClassDef) -> dict[str, Any]:
    declared = {}
    for node in definition.body:
        name, value = ("", None) if isinstance(node, ast.FunctionDef) else _literal(node)
        if name in LISTS:
            value = (value,) if isinstance(value, str) else value
            if not (isinstance(value, tuple | list) and all(isinstance(v, str) for v in value)):
                raise refusal(node, f"{name} must be a list of words in quotes")
        elif name and not isinstance(value, str if name in WORDS else int | float):
            raise refusal(
                node, f"{name} must be {'text' if name in WORDS else 'a number, True or False'}"
            )
        declared[name] = value
    declared.pop("", None)
    return declared


def _members(
    definition: ast.ClassDef, declared: dict[str, Any], methods: list[ast.FunctionDef], stem: str
) -> dict[str, Any]:
    parameters = {key: value for key, value in declared.items() if key not in LISTS + WORDS}
    arrays, scalars, terms, formula = (declared.get(key, ()) for key in LISTS)
    names = [*parameters, *arrays, *scalars, *(m.name for m in methods if m.name not in HOOKS)]
    for name in names:
        taken = hasattr(Scripted, name) or name in ("name", "enabled", *vars(Scripted({})))
        if (
            taken
            or names.count(name) > 1
            or not re.fullmatch(r"_?[a-z]\w*", name)
            or name != name.lower()
        ):
            raise refusal(
                definition, f'"{name}" is taken, or is not in lower case. Choose another name'
            )
    if "score" not in (method.name for method in methods):
        raise refusal(definition, "the class needs a method score(self, arm)")
    for line in formula:
        match ast.parse(line).body:
            case [ast.Assign([ast.Name()])]:
                continue
        raise refusal(definition, 'each line of formula must read like "score = mean + bonus"')

    stacked = f"score = {' + '.join(terms)}" in formula
    return {
        "kind": re.sub(r"[\s_]+", "-", declared.get("kind", stem).strip().lower()),
        "title": definition.name,
        "summary": (ast.get_docstring(definition) or "A policy of your own.").split("\n\n")[0],
        "formula": tuple(formula),
        "terms": (Term("score", "Its score", not stacked), *(Term(t, t, stacked) for t in terms)),
        "beliefs": Bounds("mean") if "mean" in terms else Heights("score"),
        "sentences": {Reason.TOP_SCORE: declared["sentence"]} if "sentence" in declared else {},
        **{name: Field(float, ARMS) for name in arrays},
        **{name: Field(float) for name in scalars},
        **{name: _parameter(value) for name, value in parameters.items()},
    }


def _parameter(default: float) -> Flag | Number:
    if isinstance(default, bool):
        return Flag(default, "A parameter of your policy")
    reach = 10.0 ** math.ceil(math.log10(2 * abs(default) or 1))
    return Number(
        float(default), "A parameter of your policy", slider=(-reach * (default < 0), reach)
    )
