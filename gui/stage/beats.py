"""The order in which things happen within a round."""

from dataclasses import dataclass
from typing import TypeVar

from core.basics.arrays import Floats

T = TypeVar("T", float, Floats)


@dataclass(frozen=True)
class Beats:
    """How far along each part of the round is, from 0 to 1."""

    weigh: float  # Bonuses are stacked, draws land, and the coin is tossed.
    choose: float  # The winner lights.
    hop: float  # The markers go to their arms.
    pay: float  # The lever swings, and the reward pops out.
    learn: float  # The pile grows, and the belief moves.

    @classmethod
    def at(cls, progress: float) -> "Beats":
        return cls(
            weigh=within(progress, 0.04, 0.38),
            choose=within(progress, 0.40, 0.48),
            hop=within(progress, 0.44, 0.62),
            pay=within(progress, 0.60, 0.80),
            learn=within(progress, 0.78, 1.0),
        )


CHOICE_MADE = 0.44  # Where a round starts if the user has already made the choice.


def within(progress: float, start: float, end: float) -> float:
    return min(max((progress - start) / (end - start), 0.0), 1.0)


def smooth(share: float) -> float:
    """Starts and ends gently."""
    return share * share * (3 - 2 * share)


def between(start: T, end: T, share: float) -> T:
    return start + (end - start) * share
