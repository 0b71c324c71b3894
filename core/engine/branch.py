"""A run that leaves its original at some round."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.policies.contender import Contender
from core.world.values import Values

if TYPE_CHECKING:
    pass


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
