"""The world's side of a round: who has come, and what each arm would pay them."""

from math import inf, isnan

import numpy as np

from core.engine.books import Books
from core.engine.records import (
    DrawnFeature,
    DrawnParameter,
    DriftingParameter,
    FormulaParameter,
    Payer,
    WeightedArm,
)
from core.maths.luck import Luck, Purpose, luck_for, shuffled
from core.native.calls import address_of, call, lane
from core.native.compiled import Array, Records, WholeSetting
from core.policies.run import Run
from core.world.distributions import Question
from core.world.drift import Motion, line, sine, walk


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
                value = call(draw.code, Question.REWARD.value, draw.numbers, 0, self.round, luck)
                run.parameters[draw.arm, draw.parameter] = value

    def set_scene(self) -> bool:
        """Gives False if a formula has made an arm impossible."""
        for row in range(len(self.drifts)):
            drift = self.drifts[row]
            for index in range(self.lanes):
                lane(self, index, False).move(drift)
        possible = True
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.observe(self.round)
            run.weigh_features()
            possible &= run.apply_formulas()
        return self.survey(self.round - 1) and possible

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
        value = call(feature.code, Question.REWARD.value, feature.numbers, feature.arrays, 0, luck)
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
        sound = True
        for index in range(self.lanes):
            run = lane(self, index, False)
            row, best, worst = run.table_row(played + 1), -inf, inf
            for arm in range(self.arms):
                run.true_means[arm] = mean = run.ask_arm(arm, Question.MEAN, row, run.key)
                best, worst = max(best, mean), min(worst, mean)
                sound &= not isnan(mean)
                if self.reveals_truth:
                    run.truth[arm] = mean
            # The rounds that are left were counted at the old widest gap. Correct that.
            run.worst_regret += (best - worst - run.widest_gap) * (self.rounds - played)
            run.best_mean, run.widest_gap = best, best - worst
        return sound

    def ask_arm(self, arm: int, question: Question, row: int, luck: Luck) -> float:
        payer, numbers = self.payers[arm], address_of(self.parameters, (arm, 0))
        return call(payer.code, question.value, numbers, payer.arrays, row + 1, luck)
