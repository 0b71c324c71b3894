"""Parameters of an arm that are not plain numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from core.world.distributions import Distribution

if TYPE_CHECKING:
    pass

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Draw:
    """A parameter drawn afresh for each run and arm."""

    kind: type[Distribution]
    values: Values

    @property
    def distribution(self) -> Distribution:
        return self.kind(self.values)
