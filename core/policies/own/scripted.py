"""What a user's class is grafted onto: its random draws, and the guards that `guards` calls."""

from enum import IntEnum
from typing import Any

from core.engine.rule import Failure
from core.engine.run import Reason
from core.experiment.model import Values, World
from core.luck import Luck, normal, split, uniform
from core.native.calls import lane
from core.native.compiled import Field, WholeSetting
from core.policies.base import Policy
from core.policies.own.formula import Formula, checked_beta

# Loop steps in one round. Either amount takes a few hundredths of a second.
COMPILED_FUEL, PYTHON_FUEL = 10_000_000, 20_000


class Fault(IntEnum):
    NONE = 0
    ENDLESS = 1
    INDEX = 2
    ARM = 3


def stop_uncompiled(self: Policy) -> None:
    raise RuntimeError("a guard fired")


class Scripted(Policy):
    family = Formula.family
    assumes = ""

    fuel = WholeSetting()
    spent = Field(int)
    spent_in = Field(int)
    fault = Field(int)
    fault_line = Field(int)
    fault_round = Field(int)
    fault_value = Field(float)

    def own_pick(self) -> None:
        pass

    def own_learn(self, arm: int, reward: float) -> None:
        pass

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

    def own_luck(self, number: int) -> Luck:
        luck: Luck = split(split(self.luck(0), int(self.t)), abs(int(number)))
        return luck

    def uniform(self, number: int) -> float:
        return uniform(self.own_luck(number))

    def normal(self, number: int) -> float:
        return normal(self.own_luck(number), False)

    def beta(self, number: int, a: float, b: float) -> float:
        return checked_beta(self.own_luck(number), float(a), float(b), False)

    def guard_index(self, index: int, line: int) -> int:
        if 0 <= index < self.arms and index == int(index):
            return int(index)
        self.fail(Fault.INDEX, line, index)
        return 0

    def guard_loop(self, line: int) -> bool:
        """Whether the loop must end."""
        self.spent = self.spent + 1 if self.spent_in == self.round + int(self.t) else 0
        self.spent_in = self.round + int(self.t)
        if self.spent > self.fuel:
            self.fail(Fault.ENDLESS, line, self.fuel)
        return self.fault != 0

    def fail(self, fault: Fault, line: int, value: float) -> None:
        if not self.fault:
            self.fault, self.fault_line, self.fault_value = fault, line, value
            self.fault_round = self.round
        self.stop()

    def stop(self) -> None:
        """Compiled code cannot raise, so it runs on harmlessly to the end of the round."""

    def is_broken(self) -> bool:
        faults = 0
        for index in range(self.lanes):
            faults += lane(self, index, False).fault
        return faults > 0

    def failure(self) -> Failure | None:
        for index in self.cells("fault").nonzero()[0][:1]:
            run = lane(self, index, False)
            causes = {
                Fault.ENDLESS: f"a loop may never end: it ran {run.fault_value:,.0f} times",
                Fault.INDEX: f"index {run.fault_value:g} is outside 0 to {run.arms - 1}",
                Fault.ARM: f"pick chose arm {run.fault_value:g}, but they are 0 to {run.arms - 1}",
            }
            return Failure(run.fault_round, run.fault_line, causes[Fault(run.fault)])
        return None

    @classmethod
    def derived(cls, world: World, values: Values) -> dict[str, Any]:
        return {"fuel": COMPILED_FUEL if cls.compiled else PYTHON_FUEL + 10 * len(world.arms)}
