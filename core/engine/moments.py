"""Copies of a run at one moment."""

from dataclasses import dataclass

from core.basics.arrays import Floats, Rows
from core.policies import Policy


@dataclass(frozen=True)
class State:
    """All that is needed to carry on. There is no generator to save."""

    played: int
    memory: Floats
    late_pulls: Rows
    objects: object  # Those of an uncompiled rule.

    @property
    def size(self) -> int:
        """Roughly, in bytes. Python objects cannot be measured quickly, so they count as large."""
        return self.memory.nbytes + self.late_pulls.nbytes + (2**19 if self.objects else 400)


@dataclass(frozen=True)
class Choosing:
    """A policy as it chooses, with its terms [term, arm] and how the arms stand in that round."""

    policy: Policy
    terms: Floats
    truth: Floats
    parameters: Floats  # [arm, slot]
