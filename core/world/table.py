"""A reward table: row t holds what each column's arm pays in round t."""

from dataclasses import dataclass

from core.basics.arrays import Floats


@dataclass(frozen=True, eq=False)
class Table:
    names: list[str]
    columns: Floats

    @property
    def rows(self) -> int:
        return int(self.columns.shape[1])
