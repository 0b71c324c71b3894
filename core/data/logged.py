"""A log of past choices, with the chance that each had: what replay and `evaluate` work from."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.basics.problems import InputError, OptionError
from core.data.column import Column
from core.data.features import features_from, holds_numbers
from core.data.files import joined, open_sheets
from core.data.measures import MARKS_FOR_BLANK
from core.data.observations import Observations
from core.data.options import Blank, Options, Role
from core.data.reader import read_with_rows
from core.data.reading import Event, Note, Reading, Shape
from core.data.shares import Unevenness, VariesWith, find_unevenness, logged_shares
from core.data.sheet import Sheet
from core.data.times import Times
from core.world.log import Log

NOT_A_LOG = "A log has a row for each choice, with its arm and its reward (--arm, --reward)"


@dataclass(frozen=True, eq=False, kw_only=True)
class Logged(Log):
    """A log as its file has it, even if lower is better, and how the file was read."""

    contexts: Floats  # Without features it has no columns.
    reading: Reading  # Its `table_file` is set if the log is all of one file.
    arms_filtered: bool = False
    times: Times = field(default_factory=Times)


def read_logged(paths: Sequence[Path], options: Options, features: Sequence[str] = ()) -> Logged:
    """Raises a `Doubt` where the user must say more."""
    sheet = joined(open_sheets(paths, options.encoding, options.sheets))
    return logged_from(sheet, paths, options, features)


def logged_from(
    sheet: Sheet, paths: Sequence[Path], options: Options, features: Sequence[str] = ()
) -> Logged:
    """`paths` are the files behind the sheet."""
    columns = list(dict.fromkeys(sheet.column(name) for name in features))
    rest = _less_features(sheet, options, columns)
    hidden = [column for column in columns if column not in rest.columns]
    if options.blank is Blank.SKIP:
        rest = rest.filtered(options.where)  # So that only wanted rows count as skipped.
        for column in columns:
            rest = rest.skipping(_blank_numbers(rest, column), Event.BLANK_SKIPPED)
    used, data, reading = read_with_rows(rest, options, features=hidden)
    if reading.shape is not Shape.LOG:
        raise InputError(f"{sheet.name} is a {reading.shape}, not a log. {NOT_A_LOG}")
    _check_features(reading, columns)
    try:
        known, contexts = features_from(
            used, [replace(column, positions=used.positions) for column in columns]
        )
    except InputError:  # Looking for blanks is slow, so it waits until something is wrong.
        _refuse_blank_numbers(used, columns)
        raise

    propensity = data.propensity
    if propensity is None:
        if any(note.event is Event.WITHIN_STRETCHES for note in reading.notes):
            # A stretch has too few rows for its shares to stand for chances.
            unevenness: Unevenness | None = Unevenness(VariesWith.ROW_ORDER)
        else:
            unevenness = find_unevenness(data, known, contexts)
        if unevenness:
            raise InputError(_why_shares_will_not_do(reading, data, unevenness))
        propensity = logged_shares(data.arm, data.segment)
        reading = replace(reading, notes=[*reading.notes, Note(Event.SHARES_AS_CHANCES)])
    if file := sheet.whole_file(paths, options):
        reading = replace(reading, table_file=file)
    return Logged(
        names=data.names,
        arms=data.arm.astype(np.int64),
        rewards=data.total,
        propensities=propensity,
        propensities_given=data.propensity is not None,
        features=known,
        contexts=contexts,
        file_rows=used.row_numbers(),
        users=data.user,
        reading=reading,
        arms_filtered=data.arms_filtered,
        times=Times.of(used, reading.columns.get(Role.DATE), data.day),
    )


def _less_features(sheet: Sheet, options: Options, features: list[Column]) -> Sheet:
    """Hides the features, so that none is guessed to be the reward, say, or the user."""
    mentioned = [*options.named.values(), *(name for name, _ in options.where)]
    hidden = set(features) - {sheet.column(name) for name in mentioned}
    rest = [column for column in sheet.columns if column not in hidden]
    if len(rest) < 2:
        raise InputError(f"{sheet.name} has no columns left for the arm and the reward")
    if sheet.origin_column in [column.name for column in hidden]:
        return replace(sheet, columns=rest, origin_column=None)
    return replace(sheet, columns=rest)


def _blank_numbers(sheet: Sheet, feature: Column) -> NDArray[np.bool_]:
    """The sheet's rows that lack a number. In a category, a blank is a value like any other."""
    feature = replace(feature, positions=sheet.positions)
    if not holds_numbers(feature):
        return np.zeros(len(sheet), bool)
    return feature.mapped(lambda cell: cell.strip().casefold() in MARKS_FOR_BLANK, bool)


def _refuse_blank_numbers(sheet: Sheet, features: list[Column]) -> None:
    for feature in features:
        if (blank := _blank_numbers(sheet, feature)).any():
            cause = "is empty, and a feature needs its number. Fill it in, or skip such rows"
            raise sheet.refusal(int(blank.argmax()), feature.name, f"{cause} (--blank skip)")


def _check_features(reading: Reading, features: list[Column]) -> None:
    names = [column.name for column in features]
    for role in (Role.ARM, Role.REWARD, Role.PROPENSITY):
        if (name := reading.columns.get(role)) in names:
            raise OptionError(
                "features",
                f'"{name}" is the {role}, so it cannot also be a feature. A feature is what was '
                "known before the choice",
            )


def _why_shares_will_not_do(reading: Reading, data: Observations, unevenness: Unevenness) -> str:
    remedy = "Name a column that holds the chance that each row's arm had of being shown"
    if unevenness.cause is VariesWith.FEATURE:
        how = f'with "{unevenness.feature}"'
        remedy += ", or leave that feature out if it was recorded after the choice"
    elif unevenness.cause is VariesWith.DATE:
        dates = reading.columns[Role.DATE]
        how = f'with time ("{dates}")'
        if reading.columns.get(Role.SEGMENT) != dates:
            remedy += (
                ", or, if the chances changed only from day to day, make the date the segment too "
                f"(--date {shlex.quote(dates)} --segment {shlex.quote(dates)})"
            )
    else:
        how = "with time (the order of the rows)"
        if np.count_nonzero(np.diff(data.arm)) < len(data.names):
            remedy += ", or, if the rows were sorted by arm, put them back in the order of time"
    return (
        f"{reading.name} is read without propensities, and the arms' shares vary {how}, so they "
        f"cannot stand for the chances. {remedy}"
    )
