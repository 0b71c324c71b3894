"""Whether to choose the leading arm, and if not, what would settle it."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from core.advice.beliefs import noise
from core.advice.cells import Cells
from core.advice.leads import Bar, Leads
from core.basics.arrays import Floats
from core.data.observations import Codes
from core.maths.posteriors import Beliefs, BetaBeliefs

FEWEST_REWARDS = 30  # With fewer, an arm may not have shown what its rewards can be.
TRIVIAL = 0.02  # A gap under this share of the mean does not matter.
ONE_SIDED_Z = 1.644854  # At 5%.
FEW_DATES = 8
MOST_GROWTH = 1000  # No forecast is made beyond this many times the data so far.


class Outcome(Enum):
    CHOOSE = auto()
    UNDECIDED = auto()
    TOO_ALIKE = auto()
    TOO_FEW_REWARDS = auto()
    TOO_FEW_DATES = auto()  # The lead would do, if the arms were known to be steady.
    NOT_SIDE_BY_SIDE = auto()  # The leader and a rival never shared a day.
    TOTALS_DISAGREE = auto()  # The leader has the better mean for a user, and a rival the total.
    NO_VARIATION = auto()
    NO_RIVAL = auto()


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    leader: int  # The arm to pick if one must.
    rivals: list[int]  # The arms that the outcome is about, the closest first.
    more_trials: float | None = None  # For each arm still in the race, should the gaps hold.
    widest_gap: float | None = None  # Between arms that are too alike.
    more_dates: float | None = None  # Where there are too few, should the gaps hold.


def judge(
    leader: int, rivals: Codes, leads: list[Leads], ranked: Beliefs, whole: Cells, bar: Bar
) -> Verdict:
    """A rival is beaten if it is so in all the `leads`. In `ranked`, higher is better."""
    beaten = np.all([bar.passed_by(each) for each in leads], axis=0)
    unmet = rivals[leads[0].size[rivals] == 0]
    if len(unmet):
        return Verdict(Outcome.NOT_SIDE_BY_SIDE, leader, unmet.tolist())
    unbeaten = rivals[~beaten[rivals]]
    if not len(unbeaten):
        scant = [arm for arm in [leader, *rivals] if whole.arm_trials[arm] < FEWEST_REWARDS]
        if scant and not isinstance(ranked, BetaBeliefs):
            return Verdict(Outcome.TOO_FEW_REWARDS, leader, [int(arm) for arm in scant])
        return Verdict(Outcome.CHOOSE, leader, rivals.tolist())
    hopeful = [_doubting_a_short_scatter(each) for each in leads]
    if all(bar.passed_by(replace(each, wobble=None))[unbeaten].all() for each in hopeful):
        dates = None if bar.final else _dates_needed(unbeaten, hopeful[0], bar)
        return Verdict(Outcome.TOO_FEW_DATES, leader, unbeaten.tolist(), more_dates=dates)
    gaps = ranked.mean[leader] - ranked.mean
    widest_gap = float((gaps + _reach(ranked, leader, leads[0]))[unbeaten].max())
    trivial_gap = TRIVIAL * _scale(ranked, leader, whole)
    if widest_gap < trivial_gap:
        return Verdict(Outcome.TOO_ALIKE, leader, unbeaten.tolist(), widest_gap=widest_gap)
    if bar.final:
        return Verdict(Outcome.UNDECIDED, leader, unbeaten.tolist())
    # A smaller gap need not be proved: by then, the arms would be seen to be too alike.
    more = _trials_needed(leader, unbeaten, leads, np.maximum(gaps, trivial_gap), whole, bar)
    return Verdict(Outcome.UNDECIDED, leader, unbeaten.tolist(), more_trials=more)


def _doubting_a_short_scatter(leads: Leads) -> Leads:
    """A few dates that disagree widen a lead hugely, but more dates will soon undo most of that."""
    if not leads.wobble:
        return leads
    return replace(leads, widening=np.where(leads.wobble.dates < FEW_DATES, 1, leads.widening))


def _reach(ranked: Beliefs, leader: int, leads: Leads) -> Floats:
    """How much wider than it seems each gap may be, with a chance of 5%."""
    of_arms = (ranked.quantile(0.95) - ranked.quantile(0.05)) / 2
    reach = np.hypot(of_arms, of_arms[leader])
    if not leads.wobble:
        return np.asarray(reach)
    with_wobble = ONE_SIDED_Z * np.sqrt(leads.error * leads.wobble.expected_inflation)
    return np.asarray(np.maximum(reach, with_wobble))


def _dates_needed(rivals: Codes, leads: Leads, bar: Bar) -> float | None:
    assert leads.wobble
    so_far = leads.wobble.dates[rivals].min()
    options = range(1, round(MOST_GROWTH * so_far))

    def settles(dates: int) -> bool:
        return bool(bar.passed_by(leads.grown(1 + dates / so_far))[rivals].all())

    first = bisect_left(options, True, key=settles)
    return options[first] if first < len(options) else None


def _scale(ranked: Beliefs, leader: int, whole: Cells) -> float:
    """What a gap is small against: the mean, unless the rewards keep to a narrower range."""
    mean = abs(float(ranked.mean[leader]))
    if isinstance(ranked, BetaBeliefs):
        return min(mean, 1 - mean)
    return min(mean, float(np.sqrt(whole.overall_variance)))


def _trials_needed(
    leader: int, rivals: Codes, leads: list[Leads], gaps: Floats, whole: Cells, bar: Bar
) -> float | None:
    variances = (noise(whole) + noise(whole)[leader]) / 2
    so_far = whole.arm_trials[[leader, *rivals]].mean()
    options = np.geomspace(max(so_far / 20, 1), MOST_GROWTH * so_far, 128)

    def settles(trials: float) -> bool:
        later = (each.extended(trials, gaps, variances) for each in leads)
        return all(bar.passed_by(each)[rivals].all() for each in later)

    first = bisect_left(options, True, key=settles)
    return float(options[first]) if first < len(options) else None
