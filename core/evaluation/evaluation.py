"""Tries each rule on a log, and says which is known to beat what was logged."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from core.basics import limits
from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.data.logged import Logged
from core.data.observations import Codes
from core.data.stretches import find_stretches
from core.evaluation.leaks import refuse_copies_of_the_reward, uneven_features
from core.evaluation.models import CrossFit, design_width
from core.evaluation.sample import FOLDS, Sample, effective_count
from core.evaluation.short_rule import ShortRule, short_rule
from core.evaluation.trial import Estimate, Trial, Weakness
from core.maths.spread import TAIL

LOGGED, EVEN_SPLIT, LEARNT = "logged", "even split", "learnt"
# The learnt rule must beat every arm, so the arms need not share this risk.
BY_VISITOR_RISK = 0.05
# A logger that learns gives a lucky arm most of the later rows, which then do little to undo its
# lead. That is like stopping a test when it looks good, so the risk is cut this many times.
LEARNING_LOGGER = 4
STRAY_USERS = 0.1  # The share of users who may be in two arms, where users keep their arm.
SAME_WEIGHT = 0.1  # A rule whose weights are all this close to 1 is in effect the logged one.
BAD_WEIGHTS = (Weakness.WEIGHTS_FALL_SHORT, Weakness.WEIGHTS_OVERSHOOT)


@dataclass(frozen=True)
class Candidate:
    name: str
    arm: int | None  # If it always shows the same one.
    effective_rows: float
    mean_weight: float
    weakness: Weakness | None
    ips: Estimate
    snips: Estimate
    dr: Estimate
    beats_logged: bool  # Never, if it is shaky.
    worse_by_user: bool = False  # It is ahead by the row, but behind in a user's total.

    @property
    def shaky(self) -> bool:
        return self.weakness is not None


@dataclass(frozen=True)
class Learning:
    """What came of choosing by visitor."""

    rule: Candidate
    features: list[str]
    shares: Floats  # Of the rows, for each arm.
    beats_every_arm: bool
    uneven_features: list[str]
    in_short: ShortRule | None = None


@dataclass(frozen=True)
class Evaluation:
    names: list[str]
    rows: int
    users: int | None  # None unless some user has several rows.
    stretches: int | None  # None unless the arm was chosen for many rows at a time.
    is_rate: bool
    lower_is_better: bool
    rules: list[Candidate]  # The logged one first, and any learnt one last.
    winner: Candidate | None  # The best of those that are known to beat what was logged.
    learning: Learning | None

    @property
    def logged(self) -> Candidate:
        return self.rules[0]

    @property
    def in_order(self) -> list[Candidate]:
        """For showing: the logged rule, the winner, the other firm ones from the best down, and
        then the shaky. Their values are mostly luck, so those arms go by their effective rows."""
        others = self.rules[1:]
        firm = _ranked([rule for rule in others if not rule.shaky], self.lower_is_better)
        firm.sort(key=lambda rule: rule is not self.winner)
        shaky = [rule for rule in others if rule.shaky]
        shaky.sort(key=lambda rule: (rule.arm is not None, -rule.effective_rows))
        return [self.logged, *firm, *shaky]


def evaluate(log: Logged, report: Callable[[float], None] = lambda share: None) -> Evaluation:
    """`report` is often told the share that is done, and may raise to stop the work."""
    _check_limits(log)
    refuse_copies_of_the_reward(log)
    steps, done = 2 * FOLDS + len(log.names) + 4, count(1)

    def step() -> None:
        report(min(next(done) / steps, 1))

    bench = Bench(log, step)
    fixed = [bench.judge(EVEN_SPLIT, bench.even_split())]
    for arm, name in enumerate(log.names):
        fixed.append(bench.judge(f"always {name}", bench.always(arm), arm))
    learning = None
    if log.features:
        fixed, learning = _learn(bench, fixed)
    logged = bench.judge(LOGGED, bench.logged)
    sample = bench.sample
    return Evaluation(
        names=log.names,
        rows=log.rows,
        users=None if sample.users is None else int(np.count_nonzero(np.bincount(sample.users))),
        stretches=None if sample.stretches is None else int(sample.stretches.max()) + 1,
        is_rate=sample.pays_wins,
        lower_is_better=bench.lower_is_better,
        rules=[logged, *fixed, *([learning.rule] if learning else [])],
        winner=_winner(bench, fixed, learning),
        learning=learning,
    )


class Bench:
    """Makes the trial of each rule. A trial is as long as the log, so few are kept."""

    def __init__(self, log: Logged, step: Callable[[], None] = lambda: None) -> None:
        self.log, self.step = log, step
        self.lower_is_better = log.reading.lower_is_better
        self.sample = sample = Sample.of(log, find_stretches(log))
        self.fit = CrossFit(log, sample, step)
        self.surprise = sample.rewards - self.fit.expected_of_arms(sample.arms)
        self.logged = Trial(sample, np.ones(sample.rows), sample.rewards)
        rivals = 1 + sample.arm_count + bool(log.features)
        self.risk = TAIL / rivals / (1 if sample.has_fixed_chances else LEARNING_LOGGER)

    def even_split(self) -> Trial:
        shares = np.full(self.sample.arm_count, 1 / self.sample.arm_count)
        return self._trial(shares[0], self.fit.expected_of_shares(shares))

    def always(self, arm: int) -> Trial:
        shares = (np.arange(self.sample.arm_count) == arm).astype(float)
        return self._trial(self.sample.arms == arm, self.fit.expected_of_shares(shares))

    @cached_property
    def choices(self) -> Codes:
        """The learnt rule's arm for each row of the sample."""
        return self.fit.best_arms(self.lower_is_better)

    @cached_property
    def learnt(self) -> Trial:
        expected = self.fit.expected_of_arms(self.choices)
        return replace(self._trial(self.sample.arms == self.choices, expected), is_learnt=True)

    def _trial(self, chance: Floats | NDArray[np.bool_], expected: Floats) -> Trial:
        """`chance` is the rule's, of each row's logged arm."""
        weight = chance / self.sample.propensities
        return Trial(self.sample, weight, expected + weight * self.surprise)

    def judge(self, name: str, trial: Trial, arm: int | None = None) -> Candidate:
        self.step()
        differs = not self._is_the_logged_rule(trial)
        is_ahead = (
            differs
            and not trial.weakness
            and trial.is_ahead_of(self.logged, self.lower_is_better, self.risk)
        )
        worse_by_user = is_ahead and self._is_worse_by_user(trial)
        return Candidate(
            name=name,
            arm=arm,
            effective_rows=effective_count(trial.weight),
            mean_weight=trial.mean_weight,
            weakness=trial.weakness,
            ips=trial.ips,
            snips=trial.snips,
            dr=trial.dr,
            beats_logged=is_ahead and not worse_by_user,
            worse_by_user=worse_by_user,
        )

    @cached_property
    def _rows_per_user(self) -> Floats | None:
        """For each row, how many rows its arm's users have on average, if they keep one arm."""
        users, arms = self.sample.users, self.sample.arms
        if users is None:
            return None
        pairs = np.unique(users.astype(np.int64) * self.sample.arm_count + arms)
        if len(pairs) > (1 + STRAY_USERS) * len(np.unique(users)):
            return None
        return np.asarray(np.bincount(arms) / np.bincount(pairs % self.sample.arm_count))[arms]

    def _is_the_logged_rule(self, trial: Trial) -> bool:
        """Whether it gives each arm about the same share of the rows, or of the users."""
        weights = [trial.weight]
        if self._rows_per_user is not None:
            weights.append(trial.weight * self._rows_per_user * (1 / self._rows_per_user).mean())
        return any(np.abs(weight - 1).max() <= SAME_WEIGHT for weight in weights)

    def _is_worse_by_user(self, trial: Trial) -> bool:
        """An arm can earn more from each visit and yet less in all, if its users return less."""
        if self._rows_per_user is None:
            return False
        earned = trial.weight @ (self.sample.rewards * self._rows_per_user) / trial.weight.sum()
        logged = self.sample.rewards.sum() / (1 / self._rows_per_user).sum()
        return bool(earned > logged if self.lower_is_better else earned < logged)

    def learnt_beats(self, rule: Candidate) -> bool:
        self.step()
        rival = self.even_split() if rule.arm is None else self.always(rule.arm)
        return self.learnt.is_ahead_of(rival, self.lower_is_better, BY_VISITOR_RISK)


def _learn(bench: Bench, fixed: list[Candidate]) -> tuple[list[Candidate], Learning]:
    """Also the fixed rules, all marked as shaky if the features show that something is amiss."""
    learnt = bench.judge(LEARNT, bench.learnt)
    # Where an arm's weights are off, its visitors are bound to look uneven.
    sound = [r.arm for r in fixed if r.arm is not None and r.weakness not in BAD_WEIGHTS]
    if uneven := uneven_features(bench.log, bench.sample, sound):
        *fixed, learnt = map(_doubted, [*fixed, learnt])
    arms = _ranked([rule for rule in fixed if rule.arm is not None], bench.lower_is_better)
    beats_every_arm = not learnt.shaky and all(map(bench.learnt_beats, arms))
    shares = np.bincount(bench.choices, minlength=len(arms)) / bench.sample.rows
    in_short = short_rule(bench.log, bench.sample.order, bench.choices)
    return fixed, Learning(
        learnt, list(bench.log.features.by_name), shares, beats_every_arm, uneven, in_short
    )


def _doubted(rule: Candidate) -> Candidate:
    weakness = rule.weakness if rule.weakness in BAD_WEIGHTS else Weakness.UNEVEN_FEATURES
    return replace(rule, weakness=weakness, beats_logged=False)


def _winner(bench: Bench, fixed: list[Candidate], learning: Learning | None) -> Candidate | None:
    """A fixed rule is simpler, so the learnt one must be known to beat it too."""
    better = _ranked([rule for rule in fixed if rule.beats_logged], bench.lower_is_better)
    best = better[0] if better else None
    if learning and learning.rule.beats_logged and (best is None or bench.learnt_beats(best)):
        return learning.rule
    return best


def _ranked(rules: list[Candidate], lower_is_better: bool) -> list[Candidate]:
    """The best first, by the doubly robust estimate."""
    return sorted(rules, key=lambda rule: rule.dr.value, reverse=not lower_is_better)


def _check_limits(log: Logged) -> None:
    name, arms = log.reading.name, len(log.names)
    if arms == 1:
        raise InputError(f'{name} shows only "{log.names[0]}", so it says nothing of other choices')
    if arms > limits.EVALUATED_ARMS:
        raise InputError(
            f"{name} has {arms:,} arms, and the limit for evaluating is {limits.EVALUATED_ARMS:,}"
        )
    if arms * design_width(log.features) ** 2 > limits.EVALUATED_MODEL_SIZE:
        raise InputError(
            f"{name} is past the limit of {limits.EVALUATED_MODEL_SIZE:,} for arms × columns², "
            "where a number makes two columns and a text column one for each value. "
            "Name fewer features"
        )
    rarest = int(log.propensities.argmin())
    if log.propensities[rarest] < limits.LEAST_PROPENSITY:
        raise InputError(
            f"{name}, row {log.file_rows[rarest]:,}: a propensity of "
            f"{log.propensities[rarest]:g} is under the limit of {limits.LEAST_PROPENSITY:g}"
        )
    if 0 < np.abs(log.rewards).max() < limits.LEAST_REWARD_SCALE:
        raise InputError(
            f"{name}: all the rewards are under the limit of {limits.LEAST_REWARD_SCALE:g}. "
            "Give them in smaller units"
        )
