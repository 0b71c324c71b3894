"""The round loop. It is compiled once, and reaches rules and arms through their addresses."""

from collections.abc import Callable
from enum import IntEnum
from math import inf, isnan

import numpy as np

from core.engine.records import (
    LatePull,
    Pull,
    RoundRow,
    RuleAddresses,
    RunTotals,
)
from core.engine.scene import Scene
from core.maths.luck import Purpose, below, luck_for
from core.native.calls import at_round, attach, call, lane
from core.native.compiled import Array, Records, Setting, WholeSetting
from core.policies.run import NO_ARM, Phase, Reason, Scored
from core.world.feedback import known_after


class Task(IntEnum):
    DRAW = 0
    SURVEY = 1
    BEGIN = 2
    PLAY = 3
    PEEK = 4
    RECOMMEND = 5
    OBSERVE = 6


class Loop(Scene):
    rule = Records(RuleAddresses)
    first_ties = WholeSetting()
    history_pulls = Setting[float]()
    benchmark_arm = WholeSetting()  # Regret is against what it pays, or else the best true mean.

    batch = WholeSetting()
    delay = WholeSetting()
    queue = Records(LatePull)  # A ring of rounds, each with a pull for every lane.

    forced_arm = WholeSetting()
    forced_reward = Setting[float]()  # NaN for none.
    cancelled = Array(np.int64)

    log = Records(RoundRow)
    marks = Array(np.int64)  # The rounds at which to take `totals`.
    totals = Records(RunTotals)
    marked_regrets = Array()  # [mark, lane], or empty if they are not wanted.
    kept_pulls = Records(Pull)  # [round, lane], or empty likewise.
    snapshots = Array()  # [round, cell] of a single run as it chose, or empty likewise.
    rule_cells = Array()  # A snapshot holds these, and then the terms.
    terms = Array()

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
            """Gives the rounds played in the end: fewer if cancelled, or if something failed."""
            loop = attach(cls, numbers, arrays, memory, lanes, arms)
            if task == Task.PLAY or task == Task.PEEK:
                return loop.play(played, until, task == Task.PEEK)
            loop = at_round(loop, played, loop.history_pulls + loop.known_after(played))
            if task == Task.SURVEY:
                loop.survey(played)
            elif task == Task.DRAW:
                loop.draw_parameters()
            elif task == Task.OBSERVE:
                loop.observe(until)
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
            if not now.begin_round(peek or len(self.snapshots) > 0):
                return round - 1
            if peek:
                break
            if len(self.snapshots):
                now.take_snapshot(round - played - 1)
            now.pull()
            if len(self.kept_pulls):
                now.keep_pulls(round - played - 1)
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
                if len(self.marked_regrets):
                    now.keep_regrets(mark)
                mark += 1
        return until

    def begin_round(self, explain: bool) -> bool:
        """All that comes before the pull. Gives False if the round cannot be played."""
        if self.varies and not self.set_scene():
            return False
        return self.choose(explain)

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
        scored = self.ask(Phase.EXPLAIN if explain else Phase.SCORE)
        if scored == Scored.FAILED.value:
            return False
        if scored == Scored.ALL.value:
            self.find_winners()
        undecided = 0
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.reason = Reason.TOP_SCORE
            undecided += run.is_undecided()
        if undecided:
            for index in range(self.lanes):
                run = lane(self, index, False)
                if run.is_undecided():
                    run.break_tie()
        self.ask(Phase.PICK)
        return True

    def find_winners(self) -> None:
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.top_score, run.tied, run.arm = run.scores[0], 1, 0
        for arm in range(1, self.arms):
            for index in range(self.lanes):
                lane(self, index, False).contest(arm)

    def contest(self, arm: int) -> None:
        """Every field is written whatever the score, so that the loop over lanes vectorises."""
        score, top, tied, winner = self.scores[arm], self.top_score, self.tied, self.arm
        self.tied = 1 if score > top else tied + (score == top)
        self.arm = arm if score > top else winner
        self.top_score = score if score > top else top

    def is_undecided(self) -> bool:
        return (self.tied > 1) | (self.top_score == inf)

    def break_tie(self) -> None:
        """Among arms with no rewards yet, those with the fewest on the way come first."""
        untried = self.top_score == inf
        self.reason = Reason.FIRST_PULL if untried else Reason.TIE
        fewest, candidates = 0.0, self.tied
        goes_by_waiting = untried and len(self.queue) > 0
        if goes_by_waiting:
            fewest, candidates = self.least_awaited()
        luck = luck_for(self.key, Purpose.TIE, 0, self.round)
        skip = 0 if self.first_ties else below(luck, candidates)
        for arm in range(self.arms):
            if self.scores[arm] != self.top_score:
                continue
            if not goes_by_waiting or self.pending[arm] == fewest:
                if skip == 0:
                    self.arm = arm
                    return
                skip -= 1

    def least_awaited(self) -> tuple[float, int]:
        """Of the top scorers: the fewest rewards that one has on the way, and how many have so."""
        fewest, count = inf, 0
        for arm in range(self.arms):
            if self.scores[arm] == self.top_score:
                waiting = self.pending[arm]
                count = 1 if waiting < fewest else count + (waiting == fewest)
                fewest = min(fewest, waiting)
        return fewest, count

    def pull(self) -> None:
        """In several short passes, since a call among them would keep the rest from vectorising."""
        if self.forced_arm != NO_ARM and self.forced_arm != self.arm:
            self.arm, self.reason = self.forced_arm, Reason.FORCED
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.reward_luck = luck_for(run.key, Purpose.REWARD, run.arm, int(run.pulls[run.arm]))
        if self.shuffled_rows:
            for index in range(self.lanes):
                run = lane(self, index, False)
                run.reward = run.reward_of(run.arm, run.table_row(self.round), run.reward_luck)
        else:
            for index in range(self.lanes):
                run = lane(self, index, False)
                run.reward = run.reward_of(run.arm, self.round - 1, run.reward_luck)
        if not isnan(self.forced_reward):
            self.reward = self.forced_reward
        for index in range(self.lanes):
            run = lane(self, index, False)
            arm, reward = run.arm, run.reward
            gap = run.best_mean - run.true_means[arm]
            run.pulls[arm] += 1
            run.earned += reward
            run.best_pulls += gap == 0
            run.regret += gap if self.benchmark_arm == NO_ARM else 0.0
            run.arrived_arm, run.arrived_reward, run.arrived_score = arm, reward, run.scores[arm]
        if self.benchmark_arm != NO_ARM:
            for index in range(self.lanes):
                run = lane(self, index, False)
                row = run.table_row(self.round)
                run.regret += run.reward_of(self.benchmark_arm, row, run.reward_luck) - run.reward
        if len(self.formulas):
            for index in range(self.lanes):
                run = lane(self, index, False)
                run.last_pulled[run.arm] = self.round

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
                if self.features:
                    run.observe(round)
        self.ask(Phase.LEARN)

    def log_pull(self, row: RoundRow) -> None:
        arm = self.arm
        self.ideal += self.best_mean
        row.arm, row.reason, row.reward = arm, self.reason, self.reward
        row.gap = self.best_mean - self.true_means[arm]
        row.greedy = self.n[arm] > 0 and self.mean[arm] >= self.mean[max(0, self.leader)]
        row.earned, row.regret = self.earned, self.regret
        row.ideal = self.ideal if self.benchmark_arm == NO_ARM else self.earned + self.regret

    def log_outcome(self, row: RoundRow) -> None:
        """The leader has the best estimate among the arms tried, and stays until it is beaten."""
        leader = self.leader
        for arm in range(self.arms):
            if self.n[arm] > 0 and (leader == NO_ARM or self.mean[arm] > self.mean[leader]):
                leader = arm
        row.leader = self.leader = leader
        row.event, row.event_arm, row.events = self.event, self.event_arm, self.events
        self.event = self.event_arm = self.events = 0

    def take_snapshot(self, index: int) -> None:
        cells = len(self.rule_cells)
        start = index * (cells + len(self.terms))
        for cell in range(cells):
            self.snapshots[start + cell] = self.rule_cells[cell]
        for cell in range(len(self.terms)):
            self.snapshots[start + cells + cell] = self.terms[cell]

    def keep_pulls(self, row: int) -> None:
        start = row * self.lanes
        for index in range(self.lanes):
            run, pull = lane(self, index, False), self.kept_pulls[start + index]
            pull.arm, pull.reward, pull.regret = run.arm, run.reward, run.regret

    def keep_regrets(self, mark: int) -> None:
        for index in range(self.lanes):
            self.marked_regrets[mark * self.lanes + index] = lane(self, index, False).regret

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
