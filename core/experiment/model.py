"""A checked experiment, with every default filled in."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from core.basics.problems import InputError, suggestion
from core.world.arm import Values
from core.world.world import World

if TYPE_CHECKING:
    from core.policies import Policy

Document = dict[str, Any]


@dataclass(frozen=True)
class Contender:
    """A policy with its parameters. Its name and its place in the file do not affect its runs."""

    kind: type[Policy]
    values: Values
    name: str = field(default="", compare=False)
    entry: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Branch:
    """One policy's run, with something different from one round on."""

    run: int
    round: int
    policy: Contender
    arm: int | None = None
    reward: float | None = None
    parameters: Values = field(default_factory=dict)
    changed_arm: int | None = None
    arm_parameters: Values = field(default_factory=dict)
    name: str = field(default="", compare=False)
    entry: int = field(default=0, compare=False)
    same_streams: bool = field(default=True, compare=False)


@dataclass(frozen=True)
class Experiment:
    world: World
    policies: tuple[Contender, ...]
    runs: int = 100
    title: str = ""
    notes: str = ""
    branches: tuple[Branch, ...] = ()
    sweep: tuple[str, ...] = ()

    def policy(self, name: str) -> Contender:
        """The policy of that name or, failing that, the only one of that kind."""
        names = [policy.name for policy in self.policies]
        if name in names:
            return self.policies[names.index(name)]
        alike = [policy for policy in self.policies if policy.kind.kind == name]
        if len(alike) == 1:
            return alike[0]
        hint = suggestion("" if alike else name, [policy.name for policy in alike] or names)
        raise InputError(f'There is no policy named "{name}". {hint}')
