"""Lets the compiled loop call a rule that runs as ordinary Python, for debugging."""

import ctypes
import traceback

import numpy as np

from core.native.calls import prototype
from core.policies.rule import Failure, Rule, StateError
from core.policies.run import Phase, Scored


class Interpreter:
    """`address` stands in for the rule's machine code, and works on `runs`."""

    runs: Rule

    def __init__(self) -> None:
        self.chooses_repeatedly = False  # If so, each choice of a round starts from the same state.
        self._before_choosing: tuple[int, object] = (0, None)  # A round, and the rule's objects.
        self._error: BaseException | None = None
        self._callback = prototype(Rule)(self._perform)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def _perform(self, phase: int, *arguments: float) -> float:
        """An exception cannot pass through machine code, so it is kept for `failure`."""
        if self._error:
            return Scored.FAILED
        *_, round, t = arguments
        self.runs.round, self.runs.t = int(round), t
        try:
            if self.chooses_repeatedly:
                self._undo_earlier_choice(phase)
            with np.errstate(all="ignore"):
                return self.runs.perform(phase)
        except BaseException as error:
            self._error = error
            return Scored.FAILED

    def _undo_earlier_choice(self, phase: int) -> None:
        round, objects = self._before_choosing
        if phase == Phase.BEGIN:
            self._before_choosing = (0, None)
        elif phase in (Phase.SCORE, Phase.EXPLAIN):
            if round == self.runs.round:
                self.runs.restore_objects(objects)
            else:
                self._before_choosing = (self.runs.round, self.runs.save_objects())

    def failure(self) -> Failure | None:
        """What has gone wrong since this was last asked."""
        error, self._error = self._error, None
        if isinstance(error, KeyboardInterrupt):
            raise error
        if error is None:
            return self.runs.failure()
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.runs.source_file]
        cause = str(error) if isinstance(error, StateError) else f"{type(error).__name__}: {error}"
        if isinstance(error, TypeError):
            cause += self.runs.advice_on_types()
        return self.runs.failure() or Failure(self.runs.round, lines[-1] if lines else None, cause)
