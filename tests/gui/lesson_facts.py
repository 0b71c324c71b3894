"""What a lesson's `numbers` and `claims` may name, worked out apart from the window.

The engine gives only each round's arm, reward and reason, for one run at a time. Means, bonuses,
regret, chances of being best and averages over runs are all worked out here from those.
"""

import math
from functools import cached_property

import numpy as np
from scipy import stats

from core.batch.sweep import Sweep
from core.engine.simulation import Simulation
from core.experiment.variations import read_variation
from core.policies.run import Reason


def play(experiment, policy, run):
    simulation = Simulation(experiment.world, experiment.policy(policy), range(run, run + 1))
    return simulation.play_logged(experiment.world.rounds)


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
        self.means = true_means(experiment.world)
        self.gaps = self.means.max(axis=1, keepdims=True) - self.means
        self._totals = {}

    def regret_of(self, log):
        return self.gaps[np.arange(len(log)), log["arm"].astype(int)].sum()

    def totals(self, policy):
        """Each run's reward, and each run's regret."""
        if policy not in self._totals:
            logs = (play(self.experiment, policy, run + 1) for run in range(self.experiment.runs))
            pairs = [(log["reward"].sum(), self.regret_of(log)) for log in logs]
            self._totals[policy] = np.transpose(pairs)
        return self._totals[policy]


class Experiments:
    """Those of one lesson."""

    def __init__(self, lesson):
        self.lesson = lesson
        self._runs, self._sweeps = {}, {}

    def runs(self, source):
        return self._runs.setdefault(id(source), Runs(source.experiment()))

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

    # The set-up

    def setting(self, name, policy=None):
        return self._experiment.policy(policy or self.policy).values[name]

    def p(self, arm):
        return self._runs.means[max(self.now - 1, 0), self.arms.index(arm)]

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
        return self._runs.regret_of(log[: self.now])

    # Many runs

    def regrets(self, policy=None):
        return self._runs.totals(policy or self.policy)[1]

    def mean_regret(self, policy=None):
        return self.regrets(policy).mean()

    def mean_reward(self, policy):
        return self._runs.totals(policy)[0].mean()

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
