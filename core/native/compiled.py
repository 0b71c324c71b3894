"""Classes whose methods run both as ordinary Python and as machine code.

Nothing here imports numba, so declarations load at once. `lowering` teaches numba what each
attribute means.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from inspect import get_annotations
from math import prod
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    Self,
    TypeVar,
    dataclass_transform,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats, Rows

Dimension = str | int
Dimensions = tuple[Dimension, ...]
R = TypeVar("R", bound="Record")
S = TypeVar("S")
T = TypeVar("T")
A = TypeVar("A", bound="Attribute")
F = TypeVar("F", bound=Callable[..., Any])

ARMS = "arms"
OWN = "own_"  # Before each name that a user chose, so that none can be one of ours.
INLINED: list[Callable[..., Any]] = []


def inlined(function: F) -> F:
    """Let compiled code call this function."""
    INLINED.append(function)
    return function


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """`functools.cache`, for an argument that mypy does not know to be hashable."""
    return cache(function)


class Attribute:
    name: str

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def layout(self) -> tuple[object, ...]:
        """All that machine code depends on, of this attribute."""
        return self.name, type(self).__name__


class Given(Attribute, Generic[T]):
    """A value that compiled code reads from outside, and that all runs share."""

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: Compiled, owner: type) -> T: ...
    def __get__(self, instance: Compiled | None, owner: type) -> Any:
        return self if instance is None else instance.given[self.name]


class Setting(Given[T]):
    """A number, flag or choice. It travels to compiled code as one float."""

    python_type: type = float
    options: tuple[str, ...] = ()  # If there are any, it is one of these words.

    def encode(self, value: Any) -> float:
        return float(value)

    def layout(self) -> tuple[object, ...]:
        return *super().layout(), self.python_type, self.options


class WholeSetting(Setting[int]):
    python_type = int


class Array(Given[NDArray[Any]]):
    """A NumPy array, which compiled code sees as flat."""

    def __init__(self, dtype: Any = np.float64) -> None:
        self.dtype = np.dtype(dtype)

    def layout(self) -> tuple[object, ...]:
        return *super().layout(), self.dtype


@dataclass_transform()
class Record:
    """A row of an array, whose named numbers compiled code can read and write."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        cls.dtype = np.dtype(list(get_annotations(cls, eval_str=True).items()))
        dataclass(cls)


def pack(kind: type[R], records: Iterable[R]) -> Rows:
    return np.array([tuple(vars(record).values()) for record in records], kind.dtype)


class Records(Array, Generic[R]):
    """An array of records, as `pack` makes."""

    def __init__(self, kind: type[R]) -> None:
        super().__init__(kind.dtype)

    if TYPE_CHECKING:

        def __get__(self, instance: Any, owner: type) -> Sequence[R]: ...  # type: ignore[override]


class Field(Attribute, Generic[T]):
    """Part of each run's state: one number, or an array with those dimensions. It starts at 0.

    A dimension is a constant, `ARMS`, or the name of a whole setting.
    """

    @overload
    def __init__(self: Field[S], python_type: type[S]) -> None: ...
    @overload
    def __init__(self: Field[NDArray[Any]], python_type: type, *dimensions: Dimension) -> None: ...
    def __init__(self, python_type: type, *dimensions: Dimension) -> None:
        self.dtype, self.dimensions = np.dtype(python_type), dimensions

    @property
    def interleaved(self) -> bool:
        """Whether the runs alternate in memory, so that loops over them vectorise.

        Longer arrays are walked one run at a time, so each run's numbers lie side by side.
        """
        return self.dimensions in ((), (ARMS,))

    def layout(self) -> tuple[object, ...]:
        return *super().layout(), self.dtype, self.dimensions

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: Compiled, owner: type) -> T: ...
    def __get__(self, instance: Compiled | None, owner: type) -> Any:
        if instance is None:
            return self
        return instance.cells(self.name)[instance.lane_index]

    def __set__(self, instance: Compiled, value: T) -> None:
        instance.cells(self.name)[instance.lane_index] = value


class Compiled:
    """One run, seen through named attributes.

    Runs advance in lock step so that loops over them vectorise: `memory` has a column, or
    lane, for each. A rule sees only its own lane.
    """

    def __init__(
        self, given: Mapping[str, Any], memory: Floats | None = None, arms: int = 0
    ) -> None:
        self.given = given
        self.memory = np.empty((0, 1)) if memory is None else memory
        self.lane_index = 0
        self.lanes: int = self.memory.shape[1]
        self.arms = arms
        self.round = 0
        self.t = 0.0
        self.hurried = False
        self._cells: dict[str, NDArray[Any]] = {}

    @cached_property
    def _places(self) -> dict[str, tuple[Field[Any], int, list[int]]]:
        sizes = tuple((name, self.given.get(name, 0)) for name in _size_settings(type(self)))
        owner: type = type(self)
        return _places(owner, sizes, self.arms)

    def cells(self, name: str) -> NDArray[Any]:
        """The named field of all the runs: [lane, then the field's own dimensions]."""
        if name not in self._cells:
            field, start, shape = self._places[name]
            block = self.memory[start : start + prod(shape)].view(field.dtype)
            lanes_first = block.T if field.interleaved else block
            self._cells[name] = lanes_first.reshape(self.lanes, *shape)
        return self._cells[name]


def declared(owner: type, kind: type[A]) -> dict[str, A]:
    """The attributes of that kind, those of base classes first."""
    return {name: member for name, member in _attributes(owner) if isinstance(member, kind)}


@per_class
def _attributes(owner: type) -> list[tuple[str, Attribute]]:
    members = {name: m for base in reversed(owner.__mro__) for name, m in vars(base).items()}
    return [(name, member) for name, member in members.items() if isinstance(member, Attribute)]


@per_class
def layout(owner: type) -> dict[str, tuple[Field[Any], Counter[Dimensions]]]:
    """Each field, with how many fields of each shape lie before it.

    A subclass only appends, so code compiled for a base class can work on its memory.
    """
    places = {}
    earlier: Counter[Dimensions] = Counter()
    for name, field in declared(owner, Field).items():
        places[name] = (field, earlier.copy())
        earlier[field.dimensions] += 1
    return places


@per_class
def _size_settings(owner: type) -> list[str]:
    """The settings that are the dimensions of its fields."""
    dimensions = {each for field, _ in layout(owner).values() for each in field.dimensions}
    return [each for each in dimensions if isinstance(each, str) and each != ARMS]


@lru_cache(maxsize=256)
def _places(
    owner: type, sizes: tuple[tuple[str, int], ...], arms: int
) -> dict[str, tuple[Field[Any], int, list[int]]]:
    """Each field, with its first row and its shape."""
    given = dict(sizes)
    return {
        name: (field, _rows(earlier, given, arms), _shape(field.dimensions, given, arms))
        for name, (field, earlier) in layout(owner).items()
    }


def memory_rows(owner: type, given: Mapping[str, Any], arms: int) -> int:
    """The cells that one run needs."""
    return _rows(Counter(field.dimensions for field, _ in layout(owner).values()), given, arms)


def _rows(fields: Counter[Dimensions], given: Mapping[str, Any], arms: int) -> int:
    return sum(count * prod(_shape(each, given, arms)) for each, count in fields.items())


def _shape(dimensions: Dimensions, given: Mapping[str, Any], arms: int) -> list[int]:
    def length(dimension: Dimension) -> int:
        if isinstance(dimension, int):
            return dimension
        return arms if dimension == ARMS else int(given[dimension])

    return [length(dimension) for dimension in dimensions]


class Arguments:
    """The settings and arrays of one `Compiled` class, laid out for its machine code."""

    def __init__(self, owner: type, given: Mapping[str, Any]) -> None:
        self._settings, self._arrays = _slots(owner)
        self._alive: dict[str, NDArray[Any]] = {}
        self.numbers = np.zeros(len(self._settings))
        self.arrays = np.zeros((len(self._arrays), 2), np.int64)
        self.numbers_at: int = self.numbers.ctypes.data
        self.arrays_at: int = self.arrays.ctypes.data
        self.update(given)

    def update(self, given: Mapping[str, Any]) -> None:
        for name, value in given.items():
            if name in self._settings:
                index, setting = self._settings[name]
                self.numbers[index] = setting.encode(value)
            elif name in self._arrays:
                index, array = self._arrays[name]
                self._alive[name] = flat = np.ascontiguousarray(value, array.dtype)
                self.arrays[index] = flat.ctypes.data, flat.size


@per_class
def _slots(owner: type) -> tuple[dict[str, tuple[int, Setting[Any]]], dict[str, tuple[int, Array]]]:
    settings, arrays = declared(owner, Setting), declared(owner, Array)
    return (
        {name: (index, settings[name]) for index, name in enumerate(settings)},
        {name: (index, arrays[name]) for index, name in enumerate(arrays)},
    )
