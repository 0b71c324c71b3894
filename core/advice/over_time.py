"""The leader against each rival, period by period. A period is a date, or rounds of a table."""

from dataclasses import dataclass, replace

import numpy as np

from core.advice.cells import Cells
from core.advice.leads import Leads
from core.advice.scatter import Periods, Scatter
from core.advice.units import Units, sums
from core.advice.wobble import Wobble
from core.basics.arrays import Floats, ratio
from core.data.observations import Observations
from core.maths.estimates import Estimates

MOST_PERIODS = 200  # A longer table's rounds are taken several at a time.


@dataclass(frozen=True)
class Doubts:
    """What only the whole of the data can tell, so that it holds for every date alike."""

    unseen_gap: Floats  # For each arm, from `Tails`.
    cohort: Wobble | None = None


def segment_count(data: Observations) -> int:
    return 1 if data.segment is None else int(data.segment.max()) + 1


def scatter_of_gaps(data: Observations, daily: Cells, leader: int) -> Scatter:
    """With an item for each arm."""
    leads = Leads.by_cell(daily, leader, data)
    variance = leads.summed(daily.by_arm).variance
    cells = daily
    if data.is_table:
        cells = _cells_of_table(data)
        leads = Leads.by_cell(cells, leader, data)
    periods = Periods.of(cells.arm, cells.day // segment_count(data), leads.size, leads.score)
    return periods.scatter(lambda terms: sums(periods.arm, terms, cells.arms), variance)


def wobble_of_gaps(data: Observations, daily: Cells, leader: int, scatter: Scatter) -> Wobble:
    """With an item for each arm."""
    return _wobble(scatter, _error(data, daily, leader), _levels(data, daily, leader))


def wobble_of_cohort(data: Observations, users: Cells, rows: Cells, leader: int) -> Wobble:
    """For users who all began within a few dates. Only their rows can show the later ones."""
    wobble = wobble_of_gaps(data, rows, leader, scatter_of_gaps(data, rows, leader))
    return replace(wobble, dilution=ratio(_error(data, rows, leader), _error(data, users, leader)))


def _error(data: Observations, daily: Cells, leader: int) -> Floats:
    return Leads.by_cell(daily, leader, data).summed(daily.by_arm).error


def _wobble(scatter: Scatter, error: Floats, level: Floats) -> Wobble:
    return Wobble.of(scatter.even_periods, scatter.misfit, ratio(error, level**2, np.inf))


def _levels(data: Observations, daily: Cells, leader: int) -> Floats:
    """What a wobble is a share of: each pair's mean, or for rates that of the rarer outcome."""
    means = np.nan_to_num(daily.pooled().means)
    levels = np.abs(means + means[leader]) / 2
    return np.asarray(np.minimum(levels, 1 - levels) if data.is_rate else levels)


def _cells_of_table(data: Observations) -> Cells:
    arms = len(data.names)
    rounds = len(data.arm) // arms
    period = np.arange(rounds) * min(rounds, MOST_PERIODS) // rounds
    units = replace(Units.of_rows(data), day=np.tile(period.astype(np.int32), arms))
    return Cells.of(units, by_day=True)


def discounted(estimates: Estimates, scatter: Scatter, leader: int, runner_up: int) -> Estimates:
    """An unsteady gap makes both arms' trials worth less. The leader's go by its closest rival."""
    inflation = scatter.inflation.copy()
    inflation[leader] = inflation[runner_up]
    return Estimates(estimates.means, estimates.trials / inflation)


def evidence_by_date(
    data: Observations, daily: Cells, leader: int, rivals: list[int], doubts: Doubts
) -> dict[int, Floats]:
    """The log evidence against each rival at the end of each date."""
    leads, levels = Leads.by_cell(daily, leader, data), _levels(data, daily, leader)
    evidence = {}
    for rival in rivals:
        so_far, scatter = _by_date(data, daily, leads, rival)
        if doubts.cohort:  # Its users' means already hold all the dates.
            wobble = doubts.cohort.only(rival)
        else:
            wobble = _wobble(scatter, so_far.error, levels[rival])
        so_far = so_far.less_unseen(doubts.unseen_gap[rival])
        evidence[rival] = so_far.allowing_for(scatter, wobble).log_evidence
    return evidence


def _by_date(data: Observations, daily: Cells, leads: Leads, rival: int) -> tuple[Leads, Scatter]:
    """Against one rival, with an item for the end of each date. `leads` are by cell."""
    own, dates = daily.arm == rival, len(data.dates)
    date = daily.day[own] // segment_count(data)
    so_far = leads.summed(lambda terms: np.cumsum(sums(date, terms[own], dates)))
    periods = Periods.of(daily.arm[own], date, leads.size[own], leads.score[own])
    scatter = periods.scatter(
        lambda terms: np.cumsum(sums(periods.period, terms, dates)), so_far.variance
    )
    return so_far, scatter
