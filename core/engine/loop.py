"""The round loop. It is compiled once, and reaches rules and arms through their addresses."""

from collections.abc import Callable
from enum import IntEnum
from math import inf, isnan

import numpy as np

from core.engine.books import Books
from core.engine.records import (
    DrawnParameter,
    DriftingParameter,
    LatePull,
    LogRow,
    Payer,
    RuleAddresses,
    RunTotals,
)
from core.maths.luck import Luck, Purpose, below, luck_for
from core.native.calls import address_of, at_round, attach, call, lane
from core.native.compiled import Array, Records, Setting, WholeSetting
from core.policies.run import Phase, Reason, Run
from core.world.distributions import Question
from core.world.drift import Motion, line, sine, walk
from core.world.feedback import known_after

NO_ARM = -1


class Task(IntEnum):
    DRAW = 0
    SURVEY = 1
    BEGIN = 2
    PLAY = 3
    PEEK = 4
    RECOMMEND = 5


class Loop(Run, Books):
    """The books lie first in memory, and the rule is given only what follows them."""

    rule = Records(RuleAddresses)
    first_ties = WholeSetting()
    reveals_truth = WholeSetting()

    rounds = WholeSetting()
    history_pulls = Setting[float]()
    payers = Records(Payer)
    draws = Records(DrawnParameter)
    drifts = Records(DriftingParameter)
    benchmark_arm = WholeSetting()  # Regret is against what it pays, or else the best true mean.

    batch = WholeSetting()
    delay = WholeSetting()
    queue = Records(LatePull)  # A ring of rounds, each with a pull for every lane.

    forced_arm = WholeSetting()
    forced_reward = Setting[float]()  # NaN for none.
    cancelled = Array(np.int64)

    log = Records(LogRow)
    marks = Array(np.int64)  # The rounds at which to take `totals`.
    totals = Records(RunTotals)

    @classmethod
    def entry(cls) -> Callable[..., float]:
        def perform(
            task: int,
            numbers: int,
            arrays: int,
            memory: int,
            lanes: int,
            arms: int,
            played: int,
            until: int,
        ) -> float:
            """Gives the rounds played in the end: fewer if cancelled, or if the rule failed."""
            loop = attach(cls, numbers, arrays, memory, lanes, arms)
            if task == Task.PLAY or task == Task.PEEK:
                return loop.play(played, until, task == Task.PEEK)
            loop = at_round(loop, played, loop.history_pulls + loop.known_after(played))
            if task == Task.SURVEY:
                loop.survey(played)
            elif task == Task.DRAW:
                loop.draw_parameters()
            else:
                loop.ask(Phase.BEGIN if task == Task.BEGIN else Phase.RECOMMEND)
            return played

        return perform

    def play(self, played: int, until: int, peek: bool) -> int:
        mark = 0
        known = self.known_after(played)
        for round in range(played + 1, until + 1):
            if self.cancelled[0]:
                return round - 1
            now = at_round(self, round, self.history_pulls + known)
            if len(self.drifts):
                now.drift()
            if not now.choose(peek):
                return round - 1
            if peek:
                break
            now.pull()
            if len(self.log):
                now.log_pull(self.log[round - played - 1])
            if len(self.queue):
                now.enqueue()
            for _ in range(self.known_after(round) - known):
                known += 1
                at_round(self, round, self.history_pulls + known).deliver(known)
            if len(self.log):
                now.log_outcome(self.log[round - played - 1])
            if mark < len(self.marks) and self.marks[mark] == round:
                now.take_totals(self.totals[mark])
                mark += 1
        return until

    def ask(self, phase: Phase) -> float:
        rule = self.rule[0]
        numbers, arrays, memory = rule.numbers, rule.arrays, rule.memory
        return call(
            rule.code,
            phase.value,
            numbers,
            arrays,
            memory,
            self.lanes,
            self.arms,
            self.round,
            self.t,
        )

    def choose(self, explain: bool) -> bool:
        """Gives False if the rule could not score the arms."""
        failed = self.ask(Phase.EXPLAIN if explain else Phase.SCORE)
        if failed:
            return False
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.top_score, run.tied, run.arm = run.scores[0], 1, 0
            run.reason = Reason.TOP_SCORE
        for arm in range(1, self.arms):
            for index in range(self.lanes):
                lane(self, index, False).contest(arm)
        for index in range(self.lanes):
            run = lane(self, index, False)
            if run.tied > 1 or run.top_score == inf:
                run.break_tie()
        self.ask(Phase.PICK)
        return True

    def contest(self, arm: int) -> None:
        """Every field is written whatever the score, so that the loop over lanes vectorises."""
        score, top, tied, winner = self.scores[arm], self.top_score, self.tied, self.arm
        self.tied = 1 if score > top else tied + (score == top)
        self.arm = arm if score > top else winner
        self.top_score = score if score > top else top

    def break_tie(self) -> None:
        """Among arms with no rewards yet, those with the fewest on the way come first."""
        untried = self.top_score == inf
        self.reason = Reason.FIRST_PULL if untried else Reason.TIE
        fewest, candidates = inf, 0
        for arm in range(self.arms):
            if self.scores[arm] == self.top_score:
                waiting = self.pending[arm] if untried else 0.0
                candidates = 1 if waiting < fewest else candidates + (waiting == fewest)
                fewest = min(fewest, waiting)
        luck = luck_for(self.key, Purpose.TIE, 0, self.round)
        skip = 0 if self.first_ties else below(luck, candidates)
        for arm in range(self.arms):
            if self.scores[arm] == self.top_score and (not untried or self.pending[arm] == fewest):
                if skip == 0:
                    self.arm = arm
                    return
                skip -= 1

    def pull(self) -> None:
        if self.forced_arm != NO_ARM and self.forced_arm != self.arm:
            self.arm, self.reason = self.forced_arm, Reason.FORCED
        for index in range(self.lanes):
            run = lane(self, index, False)
            arm = run.arm
            luck = luck_for(run.key, Purpose.REWARD, arm, int(run.pulls[arm]))
            reward = run.ask_arm(arm, Question.REWARD, luck)
            if not isnan(self.forced_reward):
                reward = self.forced_reward
            gap = run.best_mean - run.true_means[arm]
            run.pulls[arm] += 1
            run.reward = reward
            run.earned += reward
            run.best_pulls += gap == 0
            if self.benchmark_arm != NO_ARM:
                gap = run.ask_arm(self.benchmark_arm, Question.REWARD, luck) - reward
            run.regret += gap
            run.arrived_arm, run.arrived_reward, run.arrived_score = arm, reward, run.scores[arm]

    def ask_arm(self, arm: int, question: Question, luck: Luck) -> float:
        payer, numbers = self.payers[arm], address_of(self.parameters, (arm, 0))
        return call(payer.code, question.value, numbers, payer.arrays, self.round, luck)

    def survey(self, played: int) -> None:
        """Work out the true means from the arms' parameters, after that many rounds."""
        for index in range(self.lanes):
            run = lane(self, index, False)
            best, worst = -inf, inf
            for arm in range(self.arms):
                run.true_means[arm] = mean = run.ask_arm(arm, Question.MEAN, run.key)
                best, worst = max(best, mean), min(worst, mean)
                if self.reveals_truth:
                    run.truth[arm] = mean
            run.worst_regret += (best - worst - run.widest_gap) * (self.rounds - played)
            run.best_mean, run.widest_gap = best, best - worst

    def draw_parameters(self) -> None:
        for row in range(len(self.draws)):
            draw = self.draws[row]
            for index in range(self.lanes):
                run = lane(self, index, False)
                luck = luck_for(run.key, Purpose.PARAMETER, draw.arm, draw.parameter)
                value = call(draw.code, Question.REWARD.value, draw.numbers, 0, self.round, luck)
                run.parameters[draw.arm, draw.parameter] = value

    def drift(self) -> None:
        for row in range(len(self.drifts)):
            drift = self.drifts[row]
            for index in range(self.lanes):
                lane(self, index, False).move(drift)
        self.survey(self.round - 1)

    def move(self, drift: DriftingParameter) -> None:
        value, origin = self.parameters[drift.arm, drift.parameter], self.drift_origin[drift.arm]
        if drift.motion == Motion.SINE.value:
            value = sine(origin, drift.size, drift.period, self.round)
        elif drift.motion == Motion.LINEAR.value:
            value = line(origin, drift.size, self.round - drift.since, self.rounds - drift.since)
        elif self.round > drift.since:
            luck = luck_for(self.key, Purpose.DRIFT, drift.arm, self.round)
            value = walk(value, drift.size, drift.low, drift.high, luck)
        self.parameters[drift.arm, drift.parameter] = min(max(value, drift.low), drift.high)

    def known_after(self, round: int) -> int:
        return known_after(round, self.batch, self.delay)

    def queue_start(self, round: int) -> int:
        """Where the first lane's pull of that round waits."""
        return self.lanes * round % len(self.queue)

    def enqueue(self) -> None:
        start = self.queue_start(self.round)
        for index in range(self.lanes):
            run, pull = lane(self, index, False), self.queue[start + index]
            run.pending[run.arm] += 1
            pull.arm, pull.reward, pull.score = run.arm, run.reward, run.arrived_score

    def deliver(self, round: int) -> None:
        """Let the rule learn the reward of that round."""
        if len(self.queue):
            start = self.queue_start(round)
            for index in range(self.lanes):
                run, pull = lane(self, index, False), self.queue[start + index]
                run.arrived_arm, run.arrived_reward = pull.arm, pull.reward
                run.arrived_score = pull.score
                run.pending[pull.arm] -= 1
        self.ask(Phase.LEARN)

    def log_pull(self, row: LogRow) -> None:
        arm = self.arm
        self.ideal += self.best_mean
        row.arm, row.reason, row.reward = arm, self.reason, self.reward
        row.gap = self.best_mean - self.true_means[arm]
        row.greedy = self.n[arm] > 0 and self.mean[arm] >= self.mean[max(0, self.leader)]
        row.earned, row.regret = self.earned, self.regret
        row.ideal = self.ideal if self.benchmark_arm == NO_ARM else self.earned + self.regret

    def log_outcome(self, row: LogRow) -> None:
        """The leader has the best estimate among the arms tried, and stays until it is beaten."""
        leader = self.leader
        for arm in range(self.arms):
            if self.n[arm] > 0 and (leader == NO_ARM or self.mean[arm] > self.mean[leader]):
                leader = arm
        row.leader = self.leader = leader
        row.event, row.event_arm, row.events = self.event, self.event_arm, self.events
        self.event = self.event_arm = self.events = 0

    def take_totals(self, totals: RunTotals) -> None:
        earned = regret = best_pulls = 0.0
        for index in range(self.lanes):
            run = lane(self, index, False)
            earned += run.earned
            regret += run.regret
            best_pulls += run.best_pulls
        earned /= self.lanes
        regret /= self.lanes
        best_pulls /= self.lanes
        earned_squares = regret_squares = best_pulls_squares = 0.0
        for index in range(self.lanes):
            run = lane(self, index, False)
            earned_squares += (run.earned - earned) ** 2
            regret_squares += (run.regret - regret) ** 2
            best_pulls_squares += (run.best_pulls - best_pulls) ** 2
        totals.earned, totals.earned_squares = earned, earned_squares
        totals.regret, totals.regret_squares = regret, regret_squares
        totals.best_pulls, totals.best_pulls_squares = best_pulls, best_pulls_squares
