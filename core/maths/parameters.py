"""The typed parameters that arms and policies declare. Forms, checks and docs derive from them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from core.basics.problems import one_line
from core.basics.typed_numbers import read_number, read_numbers
from core.native.compiled import OWN, Array, Attribute, Setting, declared, per_class

T = TypeVar("T")

# Squares of rewards, summed over the longest run, must stay finite.
LARGEST = 1e15


@dataclass(frozen=True)
class Automatic(Generic[T]):
    """A default that is worked out from some context, and from the other parameters."""

    description: str
    value: Callable[[T, Mapping[str, Any]], float]


class Parameter(Attribute):
    """Something that the user sets. A `fixed` one cannot change in the middle of a run."""

    default: Any
    help: str
    fixed = False
    optional = False  # Whether an arm's entry may leave it out, though it has a default.

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        raise NotImplementedError

    def clean(self, value: object) -> Any:
        """The value as the engine wants it, or None if it is not allowed."""
        raise NotImplementedError

    def read(self, text: str) -> Any:
        """The value that someone means by typing this, allowed or not. May raise InputError."""
        return text


class Quantity(Parameter, Setting[T]):
    """A number from `low` to `high`. With a default of None it is optional, and NaN if absent."""

    def __init__(
        self,
        default: float | Automatic[Any] | None,
        help: str,
        *,
        low: float = -LARGEST,
        high: float = LARGEST,
        slider: tuple[float, float] | None = None,
        fixed: bool = False,
        optional: bool = False,
    ) -> None:
        self.default, self.help, self.fixed, self.optional = default, help, fixed, optional
        self.low, self.high = low, high
        self.slider = slider or (low, high)

    @property
    def allowed(self) -> str:
        noun = "a whole number" if self.python_type is int else "a number"
        return f"{noun} from {_bound_text(self.low)} to {_bound_text(self.high)}"

    def clean(self, value: object) -> Any:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None
        if not self.low <= value <= self.high:
            return None
        if self.python_type is int and value != int(value):
            return None
        return self.python_type(value)

    def read(self, text: str) -> Any:
        return read_number(text, whole=self.python_type is int)

    def encode(self, value: Any) -> float:
        return math.nan if value is None else float(value)


def _bound_text(bound: float) -> str:
    return f"{bound:,}" if isinstance(bound, int) else f"{bound:g}"


class Number(Quantity[float]):
    """A number that may have a fraction."""


class Whole(Quantity[int]):
    python_type = int


class Flag(Parameter, Setting[bool]):
    python_type = bool
    allowed = "true or false"

    def __init__(self, default: bool, help: str, *, fixed: bool = False) -> None:
        self.default, self.help, self.fixed = default, help, fixed

    def clean(self, value: object) -> Any:
        return value if isinstance(value, bool) else None


class Choice(Parameter, Setting[str]):
    """One of a few words. The first is the default."""

    def __init__(self, options: tuple[str, ...], help: str, *, fixed: bool = False) -> None:
        self.options, self.default, self.help, self.fixed = options, options[0], help, fixed

    @property
    def allowed(self) -> str:
        return " or ".join(f'"{option}"' for option in self.options)

    def clean(self, value: object) -> Any:
        word = str(value).strip().lower()
        return word if word in self.options else None

    def encode(self, value: Any) -> float:
        return self.options.index(value)


class Text(Parameter):
    def __init__(
        self, default: str | None, help: str, *, longest: int = 200, fixed: bool = False
    ) -> None:
        self.default, self.help, self.longest, self.fixed = default, help, longest, fixed

    @property
    def allowed(self) -> str:
        return f"text in quotes, of at most {self.longest:,} characters"

    def clean(self, value: object) -> Any:
        return value.strip() if isinstance(value, str) and len(value) <= self.longest else None


class Name(Text):
    """Text on one line. A file may hold any characters, so those that cannot show are spelt out."""

    def clean(self, value: object) -> Any:
        text = super().clean(value)
        return None if text is None else one_line(text)

    def read(self, text: str) -> Any:
        return one_line(text)


class Names(Parameter):
    """A list of different names. A number among them stands for its digits."""

    allowed = 'a list of different names, such as ["phone", "desktop"]'

    def __init__(self, default: list[str] | None, help: str) -> None:
        self.default, self.help = default, help

    def clean(self, value: object) -> Any:
        if not isinstance(value, list):
            return None
        if not all(isinstance(item, str) or type(item) is int for item in value):
            return None
        names = [Name("", "").clean(str(item)) for item in value]
        different = {name.lower() for name in names if name}
        return names if names and len(different) == len(names) else None

    def read(self, text: str) -> Any:
        return [name.strip() for name in text.split(",") if name.strip()]


class Numbers(Parameter, Array):
    """A list of numbers."""

    def __init__(
        self,
        default: list[float] | None,
        help: str,
        *,
        low: float = -LARGEST,
        high: float = LARGEST,
    ) -> None:
        super().__init__()
        self.default, self.help = default, help
        self.item = Number(None, help, low=low, high=high)

    @property
    def allowed(self) -> str:
        return f"a list, each of whose items is {self.item.allowed}"

    def clean(self, value: object) -> Any:
        if not isinstance(value, list) or not value:
            return None
        if not set(map(type, value)) <= {int, float}:  # By exact type, as a bool is an int too.
            return None
        low, high = self.item.low, self.item.high
        return value if all(low <= item <= high for item in value) else None

    def read(self, text: str) -> Any:
        return read_numbers(text)


@per_class
def parameters_of(owner: type) -> dict[str, Parameter]:
    """The class's parameters, by their keys in a file: its own first, then those it inherits."""
    parameters = declared(owner, Parameter)
    names = (name for base in owner.__mro__ for name in vars(base) if name in parameters)
    return {name.removeprefix(OWN).lower(): parameters[name] for name in names}
