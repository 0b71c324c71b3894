"""Whether to choose the leading arm, and if not, what would settle it."""

from bisect import bisect_left
from dataclasses import dataclass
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
MOST_GROWTH = 1000  # No forecast is made beyond this many times the data so far.


class Outcome(Enum):
    CHOOSE = auto()
    UNDECIDED = auto()
    TOO_ALIKE = auto()
    TOO_FEW_REWARDS = auto()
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
    gaps = ranked.mean[leader] - ranked.mean
    reach = (ranked.quantile(0.95) - ranked.quantile(0.05)) / 2
    widest_gap = float((gaps + np.hypot(reach, reach[leader]))[unbeaten].max())
    trivial_gap = TRIVIAL * _scale(ranked, leader, whole)
    if widest_gap < trivial_gap:
        return Verdict(Outcome.TOO_ALIKE, leader, unbeaten.tolist(), widest_gap=widest_gap)
    # A smaller gap need not be proved: by then, the arms would be seen to be too alike.
    more = _trials_needed(leader, unbeaten, leads, np.maximum(gaps, trivial_gap), whole, bar)
    return Verdict(Outcome.UNDECIDED, leader, unbeaten.tolist(), more_trials=more)


def _scale(ranked: Beliefs, leader: int, whole: Cells) -> float:
    """What a gap is small against: the mean, unless the rewards keep to a narrower range."""
    mean = abs(float(ranked.mean[leader]))
    if isinstance(ranked, BetaBeliefs):
        return min(mean, 1 - mean)
    return min(mean, float(np.sqrt(whole.overall_variance)))


def _trials_needed(
    leader: int, rivals: Codes, leads: list[Leads], gaps: Floats, whole: Cells, bar: Bar
) -> float | None:
    """Testing on means looking again, so the bar is never that of a final look."""
    bar = Bar(bar.arms, final=False)
    variances = (noise(whole) + noise(whole)[leader]) / 2
    so_far = whole.arm_trials[[leader, *rivals]].mean()
    options = np.geomspace(max(so_far / 20, 1), MOST_GROWTH * so_far, 128)

    def settles(trials: float) -> bool:
        later = (each.extended(trials, gaps, variances) for each in leads)
        return all(bar.passed_by(each)[rivals].all() for each in later)

    first = bisect_left(options, True, key=settles)
    return float(options[first]) if first < len(options) else None
