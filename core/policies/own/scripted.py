"""What a user's class is grafted onto: its random draws, and the guards that its code calls."""

import ast
from collections.abc import Callable
from enum import IntEnum
from math import isfinite, prod
from typing import Any, ClassVar

import numpy as np

from core.basics import limits
from core.basics.problems import suggestion
from core.maths.luck import Luck, normal, split, uniform
from core.native.calls import lane
from core.native.compiled import ARMS, OWN, Array, Field
from core.policies.base import Policy
from core.policies.own.declarations import FEATURES, Declarations
from core.policies.own.formula import Formula, checked_beta
from core.policies.own.math_functions import power
from core.policies.rule import Failure
from core.policies.run import Reason
from core.world.values import Values
from core.world.world import World

FUEL = 10_000_000  # Loop steps in one round. They take a few hundredths of a second.
LARGEST_WHOLE = 2.0**63


class Fault(IntEnum):
    NONE = 0
    ENDLESS = 1
    INDEX = 2
    ARM = 3
    UNSET = 4
    ZERO_DIVISOR = 5
    ROUNDING = 6
    POWER = 7
    POSITION = 8
    CELL = 9
    RECOMMENDATION = 10


CAUSES = {
    Fault.ENDLESS: "a loop or a recursion may never end: it took {value:,.0f} steps",
    Fault.INDEX: "index {value:g} is outside 0 to {last_arm}",
    Fault.ARM: "pick chose arm {value:g}, but an arm is a whole number from 0 to {last_arm}",
    Fault.RECOMMENDATION: "recommend gave {value:g}, but an arm is a whole number from 0 to "
    "{last_arm}",
    Fault.UNSET: "UnboundLocalError: the variable '{variable}' is read before it is set",
    Fault.ZERO_DIVISOR: "ZeroDivisionError: division, modulo or a step by zero",
    Fault.ROUNDING: "OverflowError: cannot convert {value:g} to a whole number",
    Fault.POSITION: "IndexError: tuple index {value:g} is out of range",
    Fault.CELL: "IndexError: index {value:g} is outside the array",
    Fault.POWER: "this power of whole numbers is {value:g}, which is not a 64-bit whole number. "
    "Make the base a float, as in 2.0 ** k",
}


class Scripted(Policy):
    """The user's hooks replace the `own_` methods."""

    family = Formula.family
    assumes = ""
    declared: ClassVar[Declarations]
    source_text: ClassVar[str]  # What its file held when it was loaded.
    variables: ClassVar[tuple[str, ...]] = ()  # The names that `guard_variable` knows by number.
    own_recommend: Callable[..., float]  # Only where the class has that hook.

    named_columns: ClassVar[tuple[str, ...]] = ()  # Of the context. `columns` says where they are.
    columns = Array(np.int64)

    spent = Field(int)
    spent_in = Field(int)
    fault = Field(int)
    fault_line = Field(int)
    fault_round = Field(int)
    fault_value = Field(float)

    @classmethod
    def derived(cls, world: World, values: Values) -> dict[str, Any]:
        return {"columns": [world.features.column_names.index(each) for each in cls.named_columns]}

    @classmethod
    def lengths(cls, world: World, values: Values) -> dict[str, int]:
        return {OWN + name: values[name.lower()] for name in cls.declared.size_parameters}

    @classmethod
    def array_cells(cls, world: World, values: Values) -> int:
        """How many numbers its `arrays` hold in one run."""
        lengths = {ARMS: len(world.arms), FEATURES: world.features.width}
        lengths |= {name: values[name.lower()] for name in cls.declared.size_parameters}
        return sum(
            prod(size if isinstance(size, int) else lengths[size] for size in sizes)
            for sizes in cls.declared.arrays.values()
        )

    @classmethod
    def misfit(cls, world: World, values: Values) -> str | None:
        known = world.features.column_names
        if cls.reads_context and not known:
            return f"{cls.kind} reads the context, and this experiment has no features"
        for name in cls.named_columns:
            if name not in known:
                return f'{cls.kind} reads "{name}", which is no feature. {suggestion(name, known)}'
        if (cells := cls.array_cells(world, values)) > limits.ARRAY_CELLS:
            return (
                f"the arrays of {cls.kind} would hold {cells:,} numbers, "
                f"and the limit is {limits.ARRAY_CELLS:,}"
            )
        return super().misfit(world, values)

    def own_begin(self) -> None:
        pass

    def own_prepare(self) -> None:
        pass

    def own_score(self, arm: int) -> tuple[float, ...]:
        raise NotImplementedError

    def own_pick(self) -> None:
        pass

    def own_learn(self, arm: int, reward: float) -> None:
        pass

    def begin(self) -> None:
        self.own_begin()

    def prepare(self) -> None:
        self.own_prepare()

    def score(self, arm: int) -> tuple[float, ...]:
        return self.own_score(arm)

    def pick(self) -> None:
        top = self.arm
        self.own_pick()
        if not 0 <= self.arm < self.arms:
            wanted, self.arm = self.arm, top
            self.fail(Fault.ARM, 0, wanted)
        if self.arm != top:
            self.reason = Reason.OVERRULED

    def learn(self, arm: int, reward: float) -> None:
        self.count(arm, reward)
        self.own_learn(arm, reward)

    def checked_recommendation(self) -> int:
        """It stands in for `recommend` where the user's class has that hook."""
        arm = self.own_recommend()
        if 0 <= arm < self.arms and arm == int(arm):
            return int(arm)
        self.fail(Fault.RECOMMENDATION, 0, arm)
        return 0

    def numbered_luck(self, number: int) -> Luck:
        luck: Luck = split(split(self.luck(0), int(self.t)), abs(int(number)))
        return luck

    def uniform(self, number: int) -> float:
        return uniform(self.numbered_luck(number))

    def normal(self, number: int) -> float:
        return normal(self.numbered_luck(number), False)

    def beta(self, number: int, a: float, b: float) -> float:
        return checked_beta(self.numbered_luck(number), float(a), float(b), False)

    def guard_loop(self, line: int) -> bool:
        """Whether the loop must end."""
        moment = self.round + int(self.t)
        self.spent = self.spent + 1 if self.spent_in == moment else 0
        self.spent_in = moment
        if self.spent > FUEL:
            self.fail(Fault.ENDLESS, line, FUEL)
        return self.fault != 0

    def guard_index(self, index: float, line: int) -> int:
        if 0 <= index < self.arms and index == int(index):
            return int(index)
        self.fail(Fault.INDEX, line, index)
        return 0

    def guard_cell(self, index: float, length: int, line: int) -> int:
        if 0 <= index < length and index == int(index):
            return int(index)
        self.fail(Fault.CELL, line, index)
        return 0

    def guard_position(self, index: int, length: int, line: int) -> int:
        if -length <= index < length:
            return index
        self.fail(Fault.POSITION, line, index)
        return 0

    def guard_arm(self, arm: float, line: int) -> int:
        """`pick` checks the range in the end, so that `self.arm += 1` can go before a modulo."""
        if abs(arm) < LARGEST_WHOLE and arm == int(arm):
            return int(arm)
        self.fail(Fault.ARM, line, arm)
        return 0

    def guard_variable(self, value: Any, is_set: bool, variable: int, line: int) -> Any:
        if not is_set:
            self.fail(Fault.UNSET, line, variable)
        return value

    def guard_divisor(self, divisor: Any, line: int) -> Any:
        if divisor == 0:
            self.fail(Fault.ZERO_DIVISOR, line, 0)
        return divisor + (divisor == 0)

    def guard_quotient(self, top: Any, bottom: Any, line: int) -> Any:
        """A float divided by zero is infinite, which is how a rule asks for a first pull."""
        if isinstance(top, int) and isinstance(bottom, int) and bottom == 0:
            self.fail(Fault.ZERO_DIVISOR, line, 0)
        return top / bottom

    def guard_rounding(self, value: Any, line: int) -> Any:
        if not (isfinite(float(value)) and abs(float(value)) < LARGEST_WHOLE):
            self.fail(Fault.ROUNDING, line, value)
        return value

    def guard_power(self, base: Any, exponent: Any, line: int) -> Any:
        if isinstance(base, int) and isinstance(exponent, int):
            return self.whole_power(base, exponent, line)
        return power(base, exponent)

    def whole_power(self, base: int, exponent: int, line: int) -> int:
        value = power(base, exponent)
        if abs(value) >= LARGEST_WHOLE or value % 1:
            self.fail(Fault.POWER, line, value)
            return 0
        if abs(base) <= 1:
            return int(value)
        exact = 1
        for _ in range(exponent):
            exact *= base
        return exact

    def fail(self, fault: Fault, line: int, value: float) -> None:
        """Compiled code cannot raise, so it runs on harmlessly to the end of the round."""
        if not self.fault:
            self.fault, self.fault_line, self.fault_value = fault, line, value
            self.fault_round = self.round

    def is_broken(self) -> bool:
        faults = 0
        for index in range(self.lanes):
            faults += lane(self, index, False).fault
        return faults > 0

    @classmethod
    def advice_on_types(cls) -> str:
        """`^` is sound between whole numbers, so it cannot be refused beforehand."""
        for node in ast.walk(ast.parse(cls.source_text)):
            if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.BitXor):
                return f". If the ^ in line {node.lineno} is meant as a power, write ** instead"
        return ""

    def failure(self) -> Failure | None:
        failed = self.cells("fault").nonzero()[0]
        if not len(failed):
            return None
        run = lane(self, failed[0], False)
        fault = Fault(run.fault)
        variable = self.variables[int(run.fault_value)] if fault is Fault.UNSET else ""
        cause = CAUSES[fault].format(
            value=run.fault_value, last_arm=run.arms - 1, variable=variable
        )
        return Failure(int(run.fault_round), int(run.fault_line), cause)
