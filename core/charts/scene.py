"""What the stage shows of one round, as plain data. Arrays have an entry for each machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.charts.chart import Axis, Key, Readout
from core.charts.palette import Ink

T = TypeVar("T")


@dataclass(frozen=True)
class Shift(Generic[T]):
    """Something as it was when the round began, and as the round left it."""

    before: T
    after: T


@dataclass(frozen=True)
class Outlook:
    """What is believed of each machine. NaN stands for nothing, and ∞ for no limit.

    A column rises to the estimate, and the doubt reaches from `lows` to `highs`. Where the doubt
    is a density, `widths` holds its outline from low to high: a row a machine, from 0 to 1.
    """

    estimates: Floats
    lows: Floats
    highs: Floats
    widths: Floats | None = None


@dataclass(frozen=True)
class Rain:
    """Many sets of draws at once: a row for each set, and whether each draw won its set."""

    draws: Floats
    won: NDArray[np.bool_]


@dataclass(frozen=True)
class Sky:
    """All that stands above the machines. `marks` are the numbers by which the policy chose."""

    axis: Axis
    outlook: Shift[Outlook]
    keys: Sequence[Key]
    marks: Floats | None = None
    marks_are_drawn: bool = False  # At random, so they are seen to fall and land.
    winning_mark: float | None = None  # Set if the highest mark decided the round.
    truth: Floats | None = None
    rain: Rain | None = None


@dataclass(frozen=True)
class Piles:
    """The rewards that a player remembers. If it `pays_wins`, each of them is 0 or 1.

    `tallies` has a list of texts for each way of writing them, from the fullest to the shortest.
    """

    counts: Floats
    totals: Floats
    pays_wins: bool
    tallies: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Machine:
    name: str
    ink: Ink
    best: bool = False
    retired: bool = False


@dataclass(frozen=True)
class Marker:
    """A player, and the machine at which it stands: None before its first pull."""

    name: str
    ink: Ink
    place: Shift[int | None]
    total: Shift[str]
    story: str
    chosen: bool = False
    hollow: bool = False  # A branch, which has its original's colour.


@dataclass(frozen=True)
class Zone:
    name: str
    share: float
    ink: Ink


@dataclass(frozen=True)
class Toss:
    """A coin that lands on a line from 0 to 1, in one of the zones that divide it."""

    zones: Sequence[Zone]
    value: float | None


@dataclass(frozen=True)
class Pull:
    machine: int
    reward: str
    won: bool


@dataclass(frozen=True)
class Caption:
    """`choice` is added once the arm is chosen, and `outcome` once it has paid."""

    subject: str
    choice: str = ""
    outcome: str = ""
    clock: str = ""

    @property
    def text(self) -> str:
        return " ".join(part for part in (self.subject, self.choice, self.outcome) if part)


@dataclass(frozen=True)
class Trait:
    name: str
    value: str
    longest_value: str


@dataclass(frozen=True)
class Visitor:
    """`traits` are the first of its `features`. Many also make a `barcode`, of heights up to 1."""

    title: str
    traits: Sequence[Trait]
    features: int
    barcode: Floats | None


@dataclass(frozen=True)
class Scene:
    """The `winner` is the machine that lights. A summary has no winner, and no `pull`."""

    caption: Caption
    machines: Sequence[Machine]
    sky: Sky
    piles: Shift[Piles]
    markers: Sequence[Marker]
    describe: Callable[[int], Readout]
    toss: Toss | None = None
    winner: int | None = None
    pull: Pull | None = None
    visitor: Visitor | None = None
