"""What every piece of long work looks like to the command line and to the window."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, Self, TypeVar

from core.native import kernels
from core.studies.loading import Compiling

Findings = TypeVar("Findings")


@dataclass(frozen=True)
class Expense:
    """Of a study that is too slow to start unasked. `seconds` is None if there is no estimate."""

    seconds: float | None = None


class Study(ABC, Generic[Findings]):
    """Call `prepare` and then `run`, once. Both are slow, and may raise an `InputError`.

    Meanwhile, another thread may read `progress`, ask for the `findings`, or `cancel`.
    """

    streams: ClassVar[bool] = False  # Whether it has findings before it is done.

    def kernels(self) -> list[type[kernels.Kernel]]:
        """The machine code that it needs."""
        return []

    def prepare(self, compiling: Compiling = lambda done, of: None) -> None:
        kernels.load(self.kernels(), compiling)

    @abstractmethod
    def run(self) -> None:
        """Returns when the work is done or cancelled."""

    @abstractmethod
    def cancel(self) -> None: ...

    @property
    @abstractmethod
    def progress(self) -> float:
        """From 0 to 1."""

    @property
    @abstractmethod
    def complete(self) -> bool: ...

    @abstractmethod
    def findings(self) -> Findings | None:
        """What is known by now, if anything. It is quick to get, and never changes afterwards."""

    # The window makes a new study after each edit. These three save it needless work.

    def expense(self) -> Expense | None:
        """None if the study is quick enough to start unasked. Finding out may be slow."""
        return None

    def adopt(self, newer: Self) -> bool:
        """Whether this study can stand in for `newer`. If so, it takes on its names and colours."""
        return False

    def reuse(self, earlier: Self) -> None:
        """Before it starts, take over whatever `earlier` has finished that still holds."""
