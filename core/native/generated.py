"""Classes that are made while the program runs."""

import copyreg
from collections.abc import Callable
from typing import Any, TypeVar, cast

P = TypeVar("P")


class Generated(type):
    """Such a class cannot be imported by name, so it travels to other processes as its recipe."""

    recipe: tuple[Callable[..., Any], tuple[Any, ...]]


copyreg.pickle(Generated, lambda generated: generated.recipe)


def generate(
    base: type[P], members: dict[str, Any], maker: Callable[..., type], *inputs: Any
) -> type[P]:
    """A subclass with those members, which `maker(*inputs)` would make again."""
    generated = Generated(base.__name__, (base,), members | {"__module__": base.__module__})
    generated.recipe = (maker, inputs)
    return cast(type[P], generated)
