"""What to do next, given the data so far."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.advice.beliefs import as_trials, normal_beliefs
from core.advice.cells import ROUNDING, Cells
from core.advice.health import Health, check_health
from core.advice.leads import RISK, Bar, Leads
from core.advice.over_time import (
    Doubts,
    discounted,
    evidence_by_date,
    scatter_of_gaps,
    segment_count,
    wobble_of_cohort,
    wobble_of_gaps,
)
from core.advice.scatter import Scatter
from core.advice.tails import Tails
from core.advice.traffic import days_apart, days_covered, even_dates, recent_shares
from core.advice.units import Units, Users, sums
from core.advice.user_totals import checked_by_totals
from core.advice.verdict import Outcome, Verdict, judge
from core.basics.arrays import Floats, ratio
from core.basics.problems import InputError
from core.data.groups import days_of
from core.data.observations import Codes, Observations
from core.maths.estimates import Estimates
from core.maths.posteriors import Beliefs, rate_beliefs
from core.world.propensities import Weights, check_propensities

MOST_FOLLOWED = 8
NOTABLE = 0.5  # Unseen amounts that could undo this share of a lead are worth a note.
COHORT = 2  # Users are one if their rows cover this many times the dates on which they began.


@dataclass(frozen=True)
class Timeline:
    """The leader and its closest rivals, with a value for each date."""

    dates: list[date]
    means: dict[int, Floats]  # Of that day's rows. NaN where the arm was not shown.
    log_evidence: dict[int, Floats]  # That the leader beats this rival, from the days so far.
    recent_shares: Floats  # Of the traffic, for every arm.


@dataclass(frozen=True)
class Advice:
    """`trials` and `totals` are those of the rows read; arms are compared by `estimates`."""

    names: list[str]
    is_rate: bool
    lower_is_better: bool
    never_negative: bool  # Whether every reward was seen, and none was below 0.
    trials: Floats
    totals: Floats
    users: Users | None
    dates: list[date]
    shows_time: bool  # Whether the data has dates, or is a table of rounds.
    unsteady_against: list[int]  # The rivals whose gap to the leader moves with time.
    unseen_gap: (
        Floats  # How much of the lead over each arm large amounts, not yet paid, could undo.
    )
    estimates: Estimates
    beliefs: Beliefs | None  # None where the data allows no comparison.
    p_best: Floats
    expected_loss: Floats
    ongoing_verdict: Verdict
    final_verdict: Verdict
    final: bool  # Whether the test ran for its planned length, and this is the only look.
    health: Health
    timeline: Timeline | None

    @property
    def verdict(self) -> Verdict:
        return self.final_verdict if self.final else self.ongoing_verdict

    @property
    def evidence_needed(self) -> float:
        return Bar(int(np.count_nonzero(self.trials)), final=False).evidence

    @property
    def means(self) -> Floats:
        return ratio(self.totals, self.trials, np.nan)

    @property
    def next_share(self) -> Floats:
        """Thompson sampling's, which is the chance of being best. A new arm gets an even share."""
        is_new = self.trials == 0
        return np.where(is_new, 1 / len(is_new), self.p_best * (1 - is_new.mean()))

    @property
    def choice(self) -> str | None:
        chosen = self.verdict.outcome is Outcome.CHOOSE
        return self.names[self.verdict.leader] if chosen else None

    @property
    def by_user(self) -> bool:
        return self.users is not None and self.users.are_the_unit

    @property
    def units(self) -> Floats:
        """Each arm's users, if they are the unit of evidence, or else its trials."""
        return self.users.by_arm if self.users and self.by_user else self.trials

    @property
    def is_adjusted(self) -> bool:
        """Whether arms are compared by something visibly other than their plain means."""
        same = np.isclose(self.estimates.means, self.means, rtol=0.005, atol=0, equal_nan=True)
        reordered = np.argsort(self.estimates.means) != np.argsort(self.means)
        return bool(self.health.split_shifted or reordered.any() or not same.all())

    @property
    def awaits_large_amounts(self) -> bool:
        """Whether they are what keeps a seemingly sure leader from being chosen."""
        leader, means = self.verdict.leader, self.estimates.means
        if self.verdict.outcome is not Outcome.UNDECIDED or self.p_best[leader] < 1 - RISK:
            return False
        undone = self.unseen_gap > NOTABLE * np.abs(means - means[leader])
        return bool(undone[self.verdict.rivals].any())

    @property
    def more_days(self) -> float | None:
        """How long `more_trials` would take, if the arms in the race shared all traffic evenly."""
        if self.verdict.more_dates:
            return self.verdict.more_dates * days_apart(self.dates)
        if not self.timeline or not self.verdict.more_trials:
            return None
        needed = self.verdict.more_trials * (1 + len(self.verdict.rivals))
        return float(needed / self.units.sum() * days_covered(self.dates))

    @property
    def slowest(self) -> tuple[int, float] | None:
        """The arm in the race with the least traffic of late, and its part of an even share."""
        if not self.timeline:
            return None
        racing, shares = [self.verdict.leader, *self.verdict.rivals], self.timeline.recent_shares
        arm = racing[int(shares[racing].argmin())]
        return arm, float(shares[arm] * len(racing))


def advise(data: Observations, final: bool = False) -> Advice:
    arms, trials = len(data.names), data.by_arm(data.trials)
    if not trials.any():
        raise InputError("No arm has any trials yet, so there is nothing to advise on")
    if data.propensity is not None and not data.arms_filtered:
        check_propensities(Weights(data.names, data.arm, data.propensity, data.user), data.day)
    users = None if data.user is None else Users.of(data.user, data.arm, arms)
    units = _units(data, users)
    whole = Cells.of(units, by_day=False)
    daily = by_date = whole if data.day is None else Cells.of(units, by_day=True)
    if data.segment is not None:
        daily = _daily_cells(data, users)
    has_propensities = data.propensity is not None

    estimates = _estimates(data, daily, whole)
    if data.is_rate and users and users.are_the_unit:
        estimates = as_trials(estimates, whole, trials)
    shown = np.flatnonzero(trials > 0)
    obstacle = _obstacle(len(shown), daily, whole)
    beliefs = _beliefs(data, estimates, whole, obstacle)
    # An arm that was never shown has only the prior to go on, so it is left out of the race.
    p_best, expected_loss = np.zeros(arms), np.full(arms, np.nan)
    unsteady_against: list[int] = []
    doubts = Doubts(np.zeros(arms))
    if obstacle:
        ongoing = at_the_end = Verdict(obstacle, int(shown[0]), shown[1:].tolist())
        p_best[shown] = 1 / len(shown)
    else:
        assert beliefs
        order = shown[np.argsort(-_ranked(beliefs, data).mean[shown], kind="stable")]
        scatter = scatter_of_gaps(data, daily, order[0])
        # Among many rivals, some look unsteady by chance, so the closest one must.
        if scatter.inflation[order[1]] > 1:
            unsteady_against = [int(rival) for rival in order[1:] if scatter.inflation[rival] > 1]
            estimates = discounted(estimates, scatter, order[0], order[1])
            beliefs = _beliefs(data, estimates, whole, obstacle)
            assert beliefs
        ranked = _ranked(beliefs, data)
        if not data.is_rate:
            doubts = Doubts(Tails.of(units, whole).unseen_gap(order[0], data.lower_is_better))
        if users and users.are_the_unit and _is_cohort(data, by_date):
            cohort = wobble_of_cohort(data, daily, _daily_cells(data, None), order[0])
            doubts = replace(doubts, cohort=cohort)
        ongoing, at_the_end = _verdicts(data, order, ranked, daily, whole, scatter, doubts)
        if users and users.are_the_unit:
            rows = sums(users.unit, data.trials)
            ongoing, at_the_end = checked_by_totals([ongoing, at_the_end], units, rows, data)
        racing = ranked.only(shown)
        # Data never makes a rival impossible, though the integration may round it away.
        p_best[shown] = np.clip(racing.p_best, 1e-15, 1 - 1e-15)
        expected_loss[shown] = racing.expected_loss
    return Advice(
        names=data.names,
        is_rate=data.is_rate,
        lower_is_better=data.lower_is_better,
        never_negative=data.has_values and bool(data.total.min() >= 0),
        trials=trials,
        totals=data.by_arm(data.total),
        users=users,
        dates=data.dates,
        shows_time=data.day is not None or data.is_table,
        unsteady_against=unsteady_against,
        unseen_gap=doubts.unseen_gap,
        estimates=estimates,
        beliefs=beliefs,
        p_best=p_best,
        expected_loss=expected_loss,
        ongoing_verdict=ongoing,
        final_verdict=at_the_end,
        final=final,
        health=check_health(sums(units.arm, units.trials, arms), by_date, has_propensities),
        timeline=_timeline(data, daily, by_date, ongoing, doubts) if len(data.dates) > 1 else None,
    )


def _units(data: Observations, users: Users | None) -> Units:
    units = Units.of_rows(data)
    return units.merged(users.unit) if users and users.are_the_unit else units


def _daily_cells(data: Observations, users: Users | None) -> Cells:
    if data.segment is None:
        return Cells.of(_units(data, users), by_day=True)
    parts = days_of(data).astype(np.int64) * segment_count(data) + data.segment
    cells = Cells.of(_units(replace(data, day=parts), users), by_day=True)
    return replace(cells, segments=segment_count(data))


def _is_cohort(data: Observations, users: Cells) -> bool:
    if data.day is None:
        return False
    return even_dates(data.day, data.trials) > COHORT * even_dates(users.day, users.trials)


def _estimates(data: Observations, daily: Cells, whole: Cells) -> Estimates:
    """Propensities already undo a split that shifts from day to day."""
    by_day = daily is not whole and data.propensity is None and daily.overlap.any()
    found = daily.within_days() if by_day else whole.pooled()
    return Estimates(found.means.clip(0, 1), found.trials) if data.is_rate else found


def _obstacle(arms_shown: int, daily: Cells, whole: Cells) -> Outcome | None:
    """Why no arm can even be said to lead."""
    if arms_shown == 1:
        return Outcome.NO_RIVAL
    if not _has_varied(whole):
        return Outcome.NO_VARIATION
    if not daily.overlap.any():
        return Outcome.NOT_SIDE_BY_SIDE
    return None


def _has_varied(whole: Cells) -> bool:
    return bool(np.sqrt(whole.overall_variance) > ROUNDING * abs(whole.overall_mean))


def _beliefs(
    data: Observations, estimates: Estimates, whole: Cells, obstacle: Outcome | None
) -> Beliefs | None:
    if obstacle is Outcome.NOT_SIDE_BY_SIDE:
        return None
    if data.is_rate:
        return rate_beliefs(estimates.totals, estimates.trials)
    return normal_beliefs(estimates, whole) if _has_varied(whole) else None


def _ranked(beliefs: Beliefs, data: Observations) -> Beliefs:
    """So that higher is better."""
    return beliefs.mirrored() if data.lower_is_better else beliefs


def _verdicts(
    data: Observations,
    order: Codes,
    ranked: Beliefs,
    daily: Cells,
    whole: Cells,
    scatter: Scatter,
    doubts: Doubts,
) -> tuple[Verdict, Verdict]:
    """On a test that is still running, and on one that has reached its planned end."""
    leader, rivals = int(order[0]), order[1:]
    # Weights undo a bias only over many rows, and days only a bias of time, so both must agree.
    groupings = [daily] if data.propensity is None else [daily, whole]
    leads = [Leads.by_cell(cells, leader, data).summed(cells.by_arm) for cells in groupings]
    leads = [each.less_unseen(doubts.unseen_gap) for each in leads]
    wobble = None
    if data.day is not None:
        wobble = doubts.cohort or wobble_of_gaps(data, daily, leader, scatter)
    leads[0] = leads[0].allowing_for(scatter, wobble)
    return (
        judge(leader, rivals, leads, ranked, whole, Bar(len(order), final=False)),
        judge(leader, rivals, leads, ranked, whole, Bar(len(order), final=True)),
    )


def _timeline(
    data: Observations, daily: Cells, by_date: Cells, verdict: Verdict, doubts: Doubts
) -> Timeline:
    assert data.day is not None
    days = len(data.dates)
    trials = data.by_arm(data.trials)
    by_traffic = np.argsort(-trials, kind="stable")[: np.count_nonzero(trials)].tolist()
    followed = list(dict.fromkeys([verdict.leader, *verdict.rivals, *by_traffic]))[:MOST_FOLLOWED]
    means = {}
    for arm in followed:
        rows = np.flatnonzero(data.arm == arm)
        totals, counts = (sums(data.day[rows], of[rows], days) for of in (data.total, data.trials))
        means[arm] = ratio(totals, counts, np.nan)
    evidence = evidence_by_date(data, daily, verdict.leader, followed[1:], doubts)
    return Timeline(data.dates, means, evidence, recent_shares(by_date))
