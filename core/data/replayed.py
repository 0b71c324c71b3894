"""Reads the log that an experiment replays, and refuses one that replay would misjudge."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.basics.formatting import counted, number
from core.basics.problems import InputError
from core.basics.storage import portable_encoding, stamp
from core.data.logged import Logged, read_logged
from core.data.options import OFF, Blank, Options, Role, read_filter
from core.data.stretches import find_stretches
from core.data.times import time_order
from core.world.log import Log
from core.world.propensities import check_propensities

FEWEST_ROWS_TO_JUDGE = 40


@dataclass(frozen=True)
class LogChoice:
    """How to read the file: the keys of a `[log]`."""

    arm: str
    reward: str
    propensity: str = ""
    user: str = ""
    date: str = ""
    segment: str = ""
    features: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    blank: str = "refuse"
    lower_is_better: bool | None = None
    encoding: str = ""

    @classmethod
    def of(cls, logged: Logged, options: Options) -> "LogChoice":
        """What reads the same rows again, with no doubts left. `options` gave `logged`."""
        reading = logged.reading
        if reading.running_totals or len({origin.file for origin in reading.origins}) > 1:
            raise InputError(
                "An experiment replays a log from one file, with a row for each choice. Save the "
                "rows so, and import that"
            )
        turned_off = dict.fromkeys(options.columns.keys() - options.named.keys(), OFF)
        columns = turned_off | reading.columns
        encoding = reading.origins[0].encoding or ""
        return cls(
            columns[Role.ARM],
            columns[Role.REWARD],
            columns.get(Role.PROPENSITY, ""),
            columns.get(Role.USER, ""),
            columns.get(Role.DATE, ""),
            columns.get(Role.SEGMENT, ""),
            tuple(logged.features.by_name),
            tuple(f"{column}={value}" for column, value in reading.where),
            options.sheets,
            str(options.blank or cls.blank),
            reading.lower_is_better or options.lower_is_better,
            portable_encoding(encoding),
        )

    @property
    def options(self) -> Options:
        columns = {Role.ARM: self.arm, Role.REWARD: self.reward}
        extras = {
            Role.PROPENSITY: self.propensity,
            Role.USER: self.user,
            Role.DATE: self.date,
            Role.SEGMENT: self.segment,
        }
        return Options(
            columns | {role: name for role, name in extras.items() if name},
            sheets=self.sheets,
            where=tuple(map(read_filter, self.where)),
            encoding=self.encoding or None,
            running_totals=False,
            blank=None if self.blank == "refuse" else Blank(self.blank),
            lower_is_better=self.lower_is_better,
        )


def read_log(path: Path, choice: LogChoice) -> Log:
    """An unchanged file gives the same object, so edits to its experiment do not reread it."""
    return _read_log(path.absolute(), choice, stamp(path))


@lru_cache(maxsize=2)
def _read_log(path: Path, choice: LogChoice, version: object) -> Log:
    return replayable(read_logged([path], choice.options, choice.features))


def replayable(logged: Logged) -> Log:
    """The rows in the order of time, with rewards of which more is better."""
    moments = logged.times.moments()
    order = slice(None) if moments is None else time_order(moments)
    rewards = _higher_is_better(logged) if logged.reading.lower_is_better else logged.rewards
    # Arms are numbered as they first came, so that the file's order changes no tie and no luck.
    arms = logged.arms[order]
    by_arrival = np.argsort(np.unique(arms, return_index=True)[1])
    stretches = find_stretches(logged)
    log = Log(
        [logged.names[arm] for arm in by_arrival],
        np.argsort(by_arrival)[arms],
        rewards[order],
        logged.propensities[order],
        logged.file_rows[order],
        logged.propensities_given,
        None if logged.users is None else logged.users[order],
        logged.features,
        logged.contexts[order] if logged.features else None,
        rewards_reversed=logged.reading.lower_is_better,
        stretches=None if stretches is None else stretches[order],
    )
    name = logged.reading.name
    if log.expected_matches < len(log.names):
        raise InputError(
            f"Replay would keep about {log.expected_matches:,.0f} of the "
            f"{counted(log.rows, 'row')} of {name}, too few to try each arm once: the least "
            f"propensity is {number(log.propensities.min(), 3)}. `banditscope evaluate`, or "
            "Evaluate in the import dialog, uses every row"
        )
    # Rows that share a time stay as they were sorted, so then the file's order matters too.
    mostly_tied = moments is not None and 2 * len(np.unique(moments)) < log.rows
    judged = logged if mostly_tied else log
    for role, values in ((Role.ARM, judged.arms), (Role.REWARD, judged.rewards)):
        if _is_sorted_into_groups(values):
            raise InputError(
                f'{name} seems to be sorted by "{logged.reading.columns[role]}". Replay needs the '
                "rows in the order of time. `banditscope evaluate` takes them in any order"
            )
    if log.propensities_given and not logged.arms_filtered:
        check_propensities(log.weights, None)
    return log


def _higher_is_better(log: Log) -> Floats:
    """Policies always seek high rewards, so 0 and 1 are swapped, and others are negated."""
    top = 1 if log.pays_wins else 0
    return top - log.rewards


def _is_sorted_into_groups(values: NDArray[Any]) -> bool:
    """Whether equal values all lie together, though enough are repeated for that to be no luck."""
    _, counts = np.unique(values, return_counts=True)
    changes = np.count_nonzero(np.diff(values))
    repeats_of_the_rest = len(values) - counts.max() - (len(counts) - 1)
    enough = len(values) >= FEWEST_ROWS_TO_JUDGE and repeats_of_the_rest >= 5
    return bool(enough and changes == len(counts) - 1)
