"""The terms in which `schema.py` says what a document may hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from core.maths.parameters import Parameter


@dataclass(frozen=True)
class Word:
    """A word that names something: a kind, or an arm or a policy of the same document."""


@dataclass(frozen=True)
class Texts:
    """A list of texts."""

    example: str


@dataclass(frozen=True)
class Shape:
    """The keys of a table, each with what it holds.

    Many tables also take the parameters of some kind of arm or policy. The kind declares those.
    """

    keys: Mapping[str, "Parameter | Word | Texts | Shape | ListOf"]
    required: tuple[str, ...] = ()

    @cached_property
    def fields(self) -> dict[str, Parameter]:
        """The keys that hold a plain value, which a form can show as a field."""
        return {key: held for key, held in self.keys.items() if isinstance(held, Parameter)}


@dataclass(frozen=True)
class ListOf:
    """A list of tables, such as [[arms]] makes."""

    item: Shape
    most: int


def has_shape(value: object, shape: Parameter | Word | Texts | Shape | ListOf) -> bool:
    """Whether there are tables and lists wherever the shape has them. Plain values may be wrong."""
    if isinstance(shape, Shape):
        return isinstance(value, dict) and all(
            has_shape(value[key], held) for key, held in shape.keys.items() if key in value
        )
    if isinstance(shape, ListOf):
        return isinstance(value, list) and all(has_shape(item, shape.item) for item in value)
    if isinstance(shape, Texts):
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return True
