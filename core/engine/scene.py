"""The world's side of a round: who has come, and what each arm would pay them."""

from math import inf, isnan

import numpy as np

from core.engine.books import CELL_BYTES, Books
from core.engine.records import (
    DrawnFeature,
    DrawnParameter,
    DriftingParameter,
    FormulaParameter,
    Payer,
    WeightedArm,
)
from core.maths.luck import Luck, Purpose, luck_for, normal, shuffled
from core.native.calls import address_of, call, lane, scratch
from core.native.compiled import Array, Records, WholeSetting, inlined
from core.policies.run import Run
from core.world.distributions import Question
from core.world.drift import Motion, line, swing, walk


@inlined
def sample(code: int, numbers: int, arrays: int, round: int, luck: Luck) -> float:
    """A draw from the distribution whose machine code is at that address."""
    return call(code, Question.REWARD.value, numbers, arrays, round, luck, 0, 0, 0)


class Scene(Run, Books):
    """The books lie first in memory, and the rule is given only what follows them."""

    rounds = WholeSetting()
    reveals_truth = WholeSetting()
    varies = WholeSetting()  # Whether the scene must be set afresh in every round.

    payers = Records(Payer)
    draws = Records(DrawnParameter)
    drifts = Records(DriftingParameter)
    formulas = Records(FormulaParameter)
    weighted_arms = Records(WeightedArm)

    # A context is drawn, or comes from a table [row, column], or is a visitor to try out.
    drawn_features = Records(DrawnFeature)
    table_contexts = Array(np.float64)
    shuffled_rows = WholeSetting()  # 0 if the table's rows come in order.
    visitor = Array(np.float64)

    def draw_parameters(self) -> None:
        for row in range(len(self.draws)):
            draw = self.draws[row]
            for index in range(self.lanes):
                run = lane(self, index, False)
                luck = luck_for(run.key, Purpose.PARAMETER, draw.arm, draw.parameter)
                value = sample(draw.code, draw.numbers, 0, self.round, luck)
                run.parameters[draw.arm, draw.parameter] = value

    def set_scene(self) -> bool:
        """Gives False if a formula has made an arm impossible."""
        for row in range(len(self.drifts)):
            self.move(self.drifts[row])
        possible = True
        if self.features or len(self.formulas):
            for index in range(self.lanes):
                run = lane(self, index, False)
                run.observe(self.round)
                run.weigh_features()
                possible &= run.apply_formulas()
        return self.survey(self.round - 1) and possible

    def move(self, drift: DriftingParameter) -> None:
        """In all the lanes."""
        arm, slot, low, high = drift.arm, drift.parameter, drift.low, drift.high
        values = scratch(self)
        if drift.motion == Motion.SINE.value:
            offset = swing(drift.size, drift.period, self.round)
            for index in range(self.lanes):
                values[index] = lane(self, index, False).drift_origin[arm] + offset
        elif drift.motion == Motion.LINEAR.value:
            elapsed, length = self.round - drift.since, self.rounds - drift.since
            for index in range(self.lanes):
                origin = lane(self, index, False).drift_origin[arm]
                values[index] = line(origin, drift.size, elapsed, length)
        elif self.round > drift.since:
            for index in range(self.lanes):
                values[index] = lane(self, index, True).step_of(arm)
            for index in range(self.lanes):
                run = lane(self, index, False)
                step = run.step_of(arm) if isnan(values[index]) else values[index]
                values[index] = walk(run.parameters[arm, slot], drift.size * step, low, high)
        else:
            return
        for index in range(self.lanes):
            lane(self, index, False).parameters[arm, slot] = min(max(values[index], low), high)

    def step_of(self, arm: int) -> float:
        return normal(luck_for(self.key, Purpose.DRIFT, arm, self.round), self.hurried)

    def table_row(self, round: int) -> int:
        """The row, from 0, that a table pays by in that round."""
        row = min(round, self.rounds) - 1
        if self.shuffled_rows:
            return shuffled(luck_for(self.key, Purpose.ORDER, 0, 0), row, self.shuffled_rows)
        return row

    def observe(self, round: int) -> None:
        """Put that round's visitor in `context`. It is luck, so a late reward can ask again."""
        if len(self.visitor):
            for column in range(self.features):
                self.context[column] = self.visitor[column]
        elif len(self.table_contexts):
            start = self.table_row(round) * self.features
            for column in range(self.features):
                self.context[column] = self.table_contexts[start + column]
        else:
            for number in range(len(self.drawn_features)):
                self.draw_feature(number, round)

    def draw_feature(self, number: int, round: int) -> None:
        feature = self.drawn_features[number]
        luck = luck_for(self.key, Purpose.FEATURE, number, round)
        value = sample(feature.code, feature.numbers, feature.arrays, 0, luck)
        if feature.values:
            for index in range(feature.values):
                self.context[feature.column + index] = 1.0 if index == value else 0.0
        else:
            self.context[feature.column] = value

    def weigh_features(self) -> None:
        for row in range(len(self.weighted_arms)):
            weighted, total = self.weighted_arms[row], 0.0
            arm, first = weighted.arm, weighted.first_weight
            for column in range(self.features):
                total += self.parameters[arm, first + column] * self.context[column]
            self.parameters[arm, weighted.parameter] = total

    def apply_formulas(self) -> bool:
        """Gives False if a value is out of its parameter's range."""
        in_range = True
        for row in range(len(self.formulas)):
            formula = self.formulas[row]
            if self.round < formula.until:
                value = self.evaluate(formula)
                self.parameters[formula.arm, formula.parameter] = value
                in_range &= formula.low <= value <= formula.high
                in_range &= not formula.whole or value == np.floor(value)
        return in_range

    def evaluate(self, formula: FormulaParameter) -> float:
        code, numbers, arrays = formula.code, formula.numbers, formula.arrays
        round, rounds, context = float(self.round), float(self.rounds), address_of(self.context, 0)
        pulls, idle = self.pulls[formula.arm], round - self.last_pulled[formula.arm]
        return call(code, numbers, arrays, context, round, rounds, pulls, idle)

    def survey(self, played: int) -> bool:
        """Work out the true means after that many rounds. Gives False if an arm has none."""
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.best_mean, run.worst_mean = -inf, inf
        undefined = 0
        for arm in range(self.arms):
            if self.shuffled_rows:  # Each lane is at a row of its own.
                for index in range(self.lanes):
                    lane(self, index, False).ask_means(arm, played + 1, 1)
            else:
                self.ask_means(arm, played + 1, self.lanes)
            for index in range(self.lanes):
                run = lane(self, index, False)
                mean = run.true_means[arm]
                run.best_mean, run.worst_mean = max(run.best_mean, mean), min(run.worst_mean, mean)
                undefined += isnan(mean)
            if self.reveals_truth:
                for index in range(self.lanes):
                    run = lane(self, index, False)
                    run.truth[arm] = run.true_means[arm]
        for index in range(self.lanes):
            run = lane(self, index, False)
            # The rounds that are left were counted at the old widest gap. Correct that.
            gap = run.best_mean - run.worst_mean
            run.worst_regret += (gap - run.widest_gap) * (self.rounds - played)
            run.widest_gap = gap
        return not undefined

    def ask_means(self, arm: int, round: int, lanes: int) -> None:
        """Set the arm's true mean in that many lanes, from this one on."""
        code, arrays = self.payers[arm].code, self.payers[arm].arrays
        numbers, means = address_of(self.parameters, (arm, 0)), address_of(self.true_means, arm)
        stride, row = CELL_BYTES * self.arms * self.most_parameters, self.table_row(round)
        call(code, Question.MEANS.value, numbers, arrays, row + 1, self.key, means, lanes, stride)

    def reward_of(self, arm: int, row: int, luck: Luck) -> float:
        payer, numbers = self.payers[arm], address_of(self.parameters, (arm, 0))
        return sample(payer.code, numbers, payer.arrays, row + 1, luck)
