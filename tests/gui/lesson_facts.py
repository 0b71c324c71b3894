"""What a lesson's `numbers` and `claims` may name, worked out apart from the window.

The engine gives only each round's arm, reward and reason, for one run at a time, and its visitor.
Means, bonuses, regret, chances of being best, models and averages over runs are all worked out here
from those.
"""

import math
from functools import cached_property

import numpy as np
from scipy import stats
from scipy.special import expit

from core.batch.sweep import Sweep
from core.engine.simulation import Simulation
from core.experiment.variations import read_variation
from core.policies.run import Reason
from tests.gui.lesson_visitors import (
    chance_of,
    contexts_of_all_runs,
    fit_line,
    fit_log_odds,
    inputs_for,
    visitors_in,
)


def play(experiment, policy, run):
    simulation = Simulation(experiment.world, experiment.policy(policy), range(run, run + 1))
    return simulation.record(experiment.world.rounds).log


def true_means(world):
    """A row for each round, and a column for each arm."""
    means = np.tile([arm.values["p"] for arm in world.arms], (world.rounds, 1))
    for index, arm in enumerate(world.arms):
        for change in arm.changes:
            means[change.round - 1 :, index] = change.values["p"]
    return means


class Runs:
    """An experiment's runs, each played only once."""

    def __init__(self, experiment):
        self.experiment = experiment
        self._totals = {}

    def means(self, run):
        return true_means(self.experiment.world)

    def regret_of(self, log, run):
        means = self.means(run)
        gaps = means.max(axis=1, keepdims=True) - means
        return gaps[np.arange(len(log)), log["arm"].astype(int)].sum()

    def totals(self, policy):
        """Each run's reward, and each run's regret."""
        if policy not in self._totals:
            pairs = []
            for run in range(1, self.experiment.runs + 1):
                log = play(self.experiment, policy, run)
                pairs.append((log["reward"].sum(), self.regret_of(log, run)))
            self._totals[policy] = np.transpose(pairs)
        return self._totals[policy]


class RunsWithVisitors(Runs):
    """Here each run has true means of its own."""

    def __init__(self, source):
        super().__init__(source.experiment())
        self.chances = [chance_of(arm) for arm in source.document["arms"]]
        self.contexts = contexts_of_all_runs(self.experiment)
        self._means = {}

    def visitors(self, run):
        return visitors_in(self.contexts[run - 1], self.experiment.world.features)

    def means(self, run):
        if run not in self._means:
            visitors = self.visitors(run)
            self._means[run] = np.transpose([chance(**visitors) for chance in self.chances])
        return self._means[run]


class Experiments:
    """Those of one lesson."""

    def __init__(self, lesson):
        self.lesson = lesson
        self._runs, self._sweeps = {}, {}

    def runs(self, source):
        if id(source) not in self._runs:
            experiment = source.experiment()
            has_features = bool(experiment.world.features)
            self._runs[id(source)] = RunsWithVisitors(source) if has_features else Runs(experiment)
        return self._runs[id(source)]

    def sweep(self, source):
        """The runs at each value of the setting that is varied."""
        if id(source) not in self._sweeps:
            [text] = source.experiment().sweep
            variation = read_variation(text, source.document)
            runs = [Runs(point.experiment) for point in Sweep(source, [variation]).points]
            self._sweeps[id(source)] = dict(zip(variation.values, runs, strict=True))
        return self._sweeps[id(source)]


class Facts:
    """As things stand at the end of a step. `at` asks for another round."""

    WIN, LOSS = 1, 0
    log = staticmethod(math.log)

    def __init__(self, experiments, index):
        self._experiments, self._index = experiments, index
        step = experiments.lesson.steps[index]
        setting, task = step.setting, step.task
        self._source, self._run = setting.source, setting.run
        self._runs = experiments.runs(setting.source)
        self._experiment = experiment = self._runs.experiment
        self.arms = experiment.world.names
        self.policies = [policy.name for policy in experiment.policies]
        self.rounds, self.runs = experiment.world.rounds, experiment.runs
        self.awaited = task.count if task else None
        self.now = task.count if task and task.goal == "round" else setting.round
        self.policy = (task and task.policy) or setting.policy or self.policies[0]

    def work_out(self, expression):
        names = {name: getattr(self, name) for name in dir(self) if not name.startswith("_")}
        return eval(expression, names)

    def step(self, number):
        """The facts of another step, counting from 1."""
        return Facts(self._experiments, number - 1)

    # The set-up

    def setting(self, name, policy=None):
        return self._experiment.policy(policy or self.policy).values[name]

    def p(self, arm):
        return self._runs.means(self._run)[max(self.now - 1, 0), self.arms.index(arm)]

    def gap(self, arm):
        return max(map(self.p, self.arms)) - self.p(arm)

    # One run

    @cached_property
    def _log(self):
        return play(self._experiment, self.policy, self._run)

    def _pulls_of(self, arm, at):
        log = self._log[: self.now if at is None else at]
        return log[log["arm"] == self.arms.index(arm)]

    def _history(self, arm):
        return self._experiment.world.arms[self.arms.index(arm)].history

    def pulled(self, round):
        return self.arms[int(self._log["arm"][round - 1])]

    def paid(self, round):
        return self._log["reward"][round - 1]

    def explorations(self):
        return (self._log["reason"][: self.now] == Reason.EXPLORE).sum()

    def pulls(self, arm, at=None):
        return len(self._pulls_of(arm, at))

    def n(self, arm, at=None):
        return self._history(arm).pulls + self.pulls(arm, at)

    def wins(self, arm, at=None):
        return self._history(arm).reward + self._pulls_of(arm, at)["reward"].sum()

    def mean(self, arm, at=None):
        return self.wins(arm, at) / max(self.n(arm, at), 1)

    def bonus(self, arm, at=None):
        t = sum(self.n(each, at) for each in self.arms)
        return math.sqrt(2 * math.log(t) / self.n(arm, at))

    def score(self, arm):
        return self.mean(arm) + self.bonus(arm)

    def p_best(self, arm):
        def posterior(each):
            return stats.beta(1 + self.wins(each), 1 + self.n(each) - self.wins(each))

        rates = (np.arange(4000) + 0.5) / 4000
        below = [posterior(other).cdf(rates) for other in self.arms if other != arm]
        return np.mean(posterior(arm).pdf(rates) * np.prod(below, axis=0))

    def earned(self, policy=None, run=None):
        log = play(self._experiment, policy or self.policy, run or self._run)
        return log["reward"][: self.now].sum()

    def regret(self, policy=None):
        log = play(self._experiment, policy or self.policy, self._run)
        return self._runs.regret_of(log[: self.now], self._run)

    # Visitors. Keywords such as `hour=12` describe another visitor than this round's.

    @property
    def _features(self):
        return self._experiment.world.features

    def values(self, feature):
        return self._features.by_name[feature].values

    def visitor(self, feature, at=None):
        return self._runs.visitors(self._run)[feature][(at or self.now) - 1]

    def p_for(self, arm, **visitor):
        return float(self._runs.chances[self.arms.index(arm)](**visitor))

    def p_overall(self, arm, category):
        feature = self._features.by_name[category]
        chances = [self.p_for(arm, **{category: value}) for value in feature.values]
        return np.average(chances, weights=feature.shares)

    def p_over_hours(self, arm, start, end):
        hours = start + (end - start) * (np.arange(1000) + 0.5) / 1000
        return self._runs.chances[self.arms.index(arm)](hour=hours).mean()

    def served(self, arm, **segment):
        """The share of such visitors so far who were given that arm."""
        [(feature, value)] = segment.items()
        theirs = self._runs.visitors(self._run)[feature][: self.now] == value
        return np.mean(self._log["arm"][: self.now][theirs] == self.arms.index(arm))

    def served_best(self, since):
        """The share of the visitors after that round who were given the best arm for them."""
        best = self._runs.means(self._run).argmax(axis=1)
        return np.mean(self._log["arm"][since : self.now] == best[since : self.now])

    # An arm's model, as it stood when this round's choice was made

    @property
    def _is_logistic(self):
        return self._experiment.policy(self.policy).kind.models_log_odds

    def _model(self, arm):
        log = self._log[: self.now - 1]
        own = log["arm"] == self.arms.index(arm)
        contexts = self._runs.contexts[self._run - 1, : len(log)]
        fit = fit_log_odds if self._is_logistic else fit_line
        return fit(inputs_for(contexts[own], self._features), log["reward"][own])

    def _inputs(self, **visitor):
        context = self._runs.contexts[self._run - 1, self.now - 1]
        return inputs_for(self._features.with_values(context, visitor), self._features)[0]

    def _sum(self, arm, **visitor):
        return self._model(arm)[0] @ self._inputs(**visitor)

    def prediction(self, arm, **visitor):
        total = self._sum(arm, **visitor)
        return expit(total) if self._is_logistic else total

    def doubt(self, arm):
        x = self._inputs()
        return math.sqrt(x @ self._model(arm)[1] @ x)

    def part(self, arm, feature):
        """What this visitor's feature adds, against the average visitor's."""
        declared = self._features.by_name[feature]
        usual = [self._sum(arm, **{feature: each}) for each in declared.values or [declared.mean]]
        return self._sum(arm) - np.average(usual, weights=declared.shares or None)

    def effect(self, arm, feature, rise):
        """What the model adds when a number rises by that much."""
        return self._sum(arm, **{feature: rise}) - self._sum(arm, **{feature: 0})

    def margin(self, arm, feature, rise):
        """How far that effect's 95% interval reaches to either side."""
        x = self._inputs(**{feature: rise}) - self._inputs(**{feature: 0})
        rate = self.mean(arm)
        noise = 1 if self._is_logistic else math.sqrt(rate * (1 - rate))
        return 1.96 * noise * math.sqrt(x @ self._model(arm)[1] @ x)

    def true_effect(self, arm, feature, rise):
        return self._source.document["arms"][self.arms.index(arm)]["weights"].get(feature, 0) * rise

    # Many runs

    def regrets(self, policy=None):
        return self._runs.totals(policy or self.policy)[1]

    def mean_regret(self, policy=None):
        return self.regrets(policy).mean()

    def mean_reward(self, policy):
        return self._runs.totals(policy)[0].mean()

    def ideal_reward(self):
        """What the best arm of every round would earn in an average run."""
        means = [self._runs.means(run) for run in range(1, self.runs + 1)]
        return np.max(means, axis=2).sum(axis=1).mean()

    def sd_reward(self, policy):
        return self._runs.totals(policy)[0].std(ddof=1)

    # The sweep of this step, or else of the next step that has one

    @property
    def _sweep(self):
        later = [step.setting for step in self._experiments.lesson.steps[self._index :]]
        return self._experiments.sweep(next(each.source for each in later if each.view == "sweep"))

    def points(self):
        return list(self._sweep)

    def swept(self, point, policy=None):
        """The mean regret there."""
        return self._sweep[point].totals(policy or self.policy)[1].mean()

    def best_point(self):
        return min(self.points(), key=self.swept)

    def leads(self, one, other):
        """The points at which one policy has less regret than the other."""
        return [at for at in self.points() if self.swept(at, one) < self.swept(at, other)]
