"""Renames features and their values in a formula's text, and keeps the rest as it was typed."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping

from core.basics import limits


def names_in(text: str) -> set[str]:
    return {node.id for node in _nodes(text) if isinstance(node, ast.Name)}


def with_names(text: str, new_names: Mapping[str, str]) -> str:
    names = (node for node in _nodes(text) if isinstance(node, ast.Name))
    return _replaced(text, {node: new_names[node.id] for node in names if node.id in new_names})


def with_value(text: str, features: list[str], old: str, new: str) -> str:
    """Only where it is compared with one of those features: another may have the same value."""
    replacements: dict[ast.expr, str] = {}
    for node in _nodes(text):
        if not isinstance(node, ast.Compare):
            continue
        sides = [node.left, *node.comparators]
        if any(isinstance(side, ast.Name) and side.id in features for side in sides):
            for side in sides:
                if isinstance(side, ast.Constant) and side.value == old:
                    replacements[side] = quoted(new)
    return _replaced(text, replacements)


def quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nodes(text: str) -> Iterator[ast.AST]:
    """None if it cannot be read. The text is bracketed, as it may start with a space."""
    if len(text) > limits.FORMULA_LENGTH:
        return iter(())
    on_one_line = re.sub(r"[\t\r\n]", " ", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.walk(ast.parse(f"({on_one_line})", mode="eval"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return iter(())


def _replaced(text: str, replacements: Mapping[ast.expr, str]) -> str:
    """A node's offsets count bytes, from the bracket that `_nodes` added."""
    written = f"({text}".encode()
    for node in sorted(replacements, key=lambda node: node.col_offset, reverse=True):
        before, after = written[: node.col_offset], written[node.end_col_offset :]
        written = before + replacements[node].encode() + after
    return written.decode()[1:]
