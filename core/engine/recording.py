"""What can be kept of a simulation's rounds, in arrays that the loop fills as it plays."""

from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats, Rows
from core.engine.records import Pull, RoundRow, RunTotals

Rounds = Rows  # Of `RoundRow`.
Outputs = dict[str, NDArray[Any]]  # By the names that the loop has for them.


class Recorder:
    """This one keeps nothing."""

    def room_after(self, played: int) -> Outputs:
        """The part of each array that is for the rounds still to come."""
        return {}


class AtMarks(Recorder):
    """The `RunTotals` at each of some rounds and, if asked for, the `regrets` [mark, run]."""

    def __init__(self, marks: NDArray[np.int64], runs_with_regrets: int = 0) -> None:
        """`runs_with_regrets` is the number of runs being played, or else 0."""
        self._marks = marks
        self.totals = np.zeros(len(marks), RunTotals.dtype)
        self.regrets = np.zeros((len(marks), runs_with_regrets))

    def room_after(self, played: int) -> Outputs:
        done = np.searchsorted(self._marks, played + 1)
        room: Outputs = {"marks": self._marks[done:], "totals": self.totals[done:]}
        if self.regrets.size:
            room["marked_regrets"] = self.regrets[done:]
        return room


class Keep(Enum):
    PULLS = auto()  # Of any number of runs.
    LOG = auto()  # Of a single run.
    CHOICES = auto()  # The log, and the rule's memory and terms as it chose.


class Recording(Recorder):
    """A row for each round after `start`. It has only the arrays that its `Keep` names."""

    def __init__(
        self, keep: Keep, start: int, until: int, rule_memory: Floats, terms: Floats
    ) -> None:
        """`rule_memory` [cell, run] and `terms` [term, arm] give the size of a row."""
        self._start, self._terms_shape = start, terms.shape
        self._cells, runs = rule_memory.shape
        rounds = until - start
        self._arrays: Outputs = {}
        if keep is Keep.PULLS:
            self._arrays["kept_pulls"] = np.empty((rounds, runs), Pull.dtype)
        else:
            self._arrays["log"] = np.empty(rounds, RoundRow.dtype)
        if keep is Keep.CHOICES:
            self._arrays["snapshots"] = np.empty((rounds, self._cells + terms.size))

    def room_after(self, played: int) -> Outputs:
        return {name: rows[played - self._start :] for name, rows in self._arrays.items()}

    def end_at(self, played: int) -> None:
        """Drop the rows of any rounds that were never played."""
        self._arrays = {name: rows[: played - self._start] for name, rows in self._arrays.items()}

    @property
    def pulls(self) -> Rows:
        """Each `Pull`: [run, round]."""
        return self._arrays["kept_pulls"].T

    @property
    def log(self) -> Rounds:
        return self._arrays["log"]

    @property
    def memories(self) -> Floats:
        """[round, cell]."""
        return self._arrays["snapshots"][:, : self._cells]

    @property
    def terms(self) -> Floats:
        """[round, term, arm]."""
        return self._arrays["snapshots"][:, self._cells :].reshape(-1, *self._terms_shape)
