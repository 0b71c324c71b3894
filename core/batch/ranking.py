"""One order of policies over several problems, not all of which each policy can run.

A rank is 1, plus 1 for each rival that did better. So a mean rank is 1, plus each rival's share
of the problems on which it did better. Here that share counts only the problems that both ran.
A skipped problem is then neither won nor lost, and a small field flatters nobody. But a policy
that fails on a problem comes last there, or it could gain by failing wherever it would lose.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from core.batch.verdicts import Comparison


class Setback(NamedTuple):
    """What a rival adds to a rank: as seen, and at the least and most that the noise allows."""

    seen: float
    least: float
    most: float


CLEAR_WIN, CLEAR_LOSS = Setback(0, 0, 0), Setback(1, 1, 1)
NARROW_WIN, NARROW_LOSS = Setback(0, 0, 1), Setback(1, 0, 1)
LEVEL = Setback(0.5, 0, 1)

# For a policy and a rival, a setback for each problem that both ran.
Meetings = dict[tuple[str, str], list[Setback]]
# Some policies' names for each problem.
ByProblem = Sequence[Collection[str]]


@dataclass(frozen=True)
class Rank:
    """With endless runs, the mean rank would lie from `best_rank` to `worst_rank`.

    All three are NaN for a policy that ran on no problem.
    """

    name: str
    mean_rank: float
    best_rank: float
    worst_rank: float
    problems: int
    wins: int  # The problems on which it is clearly the best.

    def surely_above(self, other: "Rank") -> bool:
        return self.worst_rank < other.best_rank - 1e-9  # Rounding is no evidence.


@dataclass(frozen=True)
class Ranking:
    """`standings` go from the best, and end with those that ran on nothing.

    The `winner` is first beyond the noise, even if it would lose every problem that it skipped.
    `common_order` is the order on just the `common_problems`, which all the ranked policies ran.
    """

    standings: list[Rank]
    winner: str | None
    common_problems: int
    common_order: list[str]

    @property
    def ranked(self) -> list[Rank]:
        return [each for each in self.standings if each.problems]

    @property
    def could_be_first(self) -> list[Rank]:
        ranked = self.ranked
        return [each for each in ranked if not any(other.surely_above(each) for other in ranked)]

    def close_to(self, standing: Rank) -> list[Rank]:
        """The others with which more runs could make it change places."""
        others = (each for each in self.ranked if each is not standing)
        return [o for o in others if not (o.surely_above(standing) or standing.surely_above(o))]


def rank(
    names: Sequence[str], comparisons: Sequence[Comparison], failed: ByProblem = ()
) -> Ranking:
    """There is a comparison for each problem. They must share one risk between them."""
    failed = failed or [()] * len(comparisons)
    standings = _standings(names, comparisons, _meetings(comparisons, failed))
    leads = len(standings) > 1 and _surely_leads(standings[0].name, names, comparisons, failed)
    ranked = [each.name for each in standings]
    absent = [Rank(name, np.nan, np.nan, np.nan, 0, 0) for name in names if name not in ranked]
    common = [each for each in comparisons if len(each.contestants) == len(ranked)]
    common_order = [each.name for each in _standings(ranked, common, _meetings(common))]
    return Ranking(standings + absent, ranked[0] if leads else None, len(common), common_order)


def _field(comparison: Comparison) -> list[str]:
    return [each.name for each in comparison.contestants]


def _meetings(comparisons: Sequence[Comparison], last: ByProblem = ()) -> Meetings:
    """Those that come `last` on a problem have no result there, and lose to all that have."""
    meetings: Meetings = defaultdict(list)
    for comparison, losers in zip(comparisons, last, strict=False):
        for loser, rival in product(losers, _field(comparison)):
            meetings[loser, rival].append(CLEAR_LOSS)
            meetings[rival, loser].append(CLEAR_WIN)
    for comparison in comparisons:
        for difference in comparison.differences:
            if difference.clear:
                ahead, behind = CLEAR_WIN, CLEAR_LOSS
            elif difference.lead.mean == 0 or difference.objection:
                ahead, behind = LEVEL, LEVEL
            else:
                ahead, behind = NARROW_WIN, NARROW_LOSS
            meetings[difference.better, difference.worse].append(ahead)
            meetings[difference.worse, difference.better].append(behind)
    return meetings


def _standings(
    names: Sequence[str], comparisons: Sequence[Comparison], meetings: Meetings
) -> list[Rank]:
    """Of those that ran on any problem, from the best. Equals keep the order of `names`."""
    entered = [name for comparison in comparisons for name in _field(comparison)]
    ranked = [name for name in names if name in entered]
    winners = [comparison.winner for comparison in comparisons]
    standings = []
    for name in ranked:
        ranks = np.ones(len(Setback._fields))
        for rival in ranked:
            if rival != name:  # Nothing is known of two that never met.
                ranks += np.mean(meetings[name, rival] or [LEVEL], axis=0)
        mean, best, worst = ranks.tolist()
        standings.append(Rank(name, mean, best, worst, entered.count(name), winners.count(name)))
    return sorted(standings, key=lambda each: round(each.mean_rank, 9))


def _surely_leads(
    leader: str, names: Sequence[str], comparisons: Sequence[Comparison], failed: ByProblem
) -> bool:
    """Nobody knows how it would do where it did not run, so here it is taken to come last."""
    last = [
        {leader, *losers} - set(_field(comparison))
        for comparison, losers in zip(comparisons, failed, strict=True)
    ]
    meetings = _meetings(comparisons, last)
    rivals = {each.name: each for each in _standings(names, comparisons, meetings)}
    own = rivals.pop(leader)
    return all(own.surely_above(rival) for rival in rivals.values())
