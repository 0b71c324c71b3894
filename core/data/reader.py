"""Turns the user's files into observations, and a record of how they were read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.data import totals
from core.data.codes import read_arms, read_users
from core.data.column import Column
from core.data.dates import Days, holds_dates, read_days
from core.data.files import joined, open_sheets
from core.data.groups import groups
from core.data.measures import Measures, read_measures
from core.data.numbers import numbers
from core.data.observations import Codes, Observations, from_counts, from_rewards
from core.data.options import Options, Role
from core.data.overlaps import copied_rows
from core.data.questions import check_direction, check_one_test, check_rewards_are_alike
from core.data.reading import Event, Note, Reading, Shape
from core.data.roles import settle, with_extras
from core.data.segments import with_segments
from core.data.sheet import Sheet
from core.data.splits import check_split, find_splits
from core.data.table import table_from
from core.data.words import EARLIER, TAKINGS, says


def read_data(paths: Sequence[Path], options: Options) -> tuple[Observations, Reading]:
    sheet = joined(open_sheets(paths, options.encoding, options.sheets))
    return read_sheet(sheet, options, paths)


def read_sheet(
    sheet: Sheet, options: Options, paths: Sequence[Path] = ()
) -> tuple[Observations, Reading]:
    """Raises a `Doubt` where the user must say more. `paths` are the files behind the sheet."""
    _, data, reading = read_with_rows(sheet, options, paths)
    return data, reading


def read_with_rows(
    sheet: Sheet, options: Options, paths: Sequence[Path] = (), features: Sequence[Column] = ()
) -> tuple[Sheet, Observations, Reading]:
    """As `read_sheet`, but first comes the sheet of just the rows that were used.

    The `features` are columns that were taken out of the sheet. One may still be the segment.
    """
    sheet = sheet.filtered(options.where)
    filtered = {sheet.column(name).name for name, _ in options.where}
    settled = settle(sheet, options)
    table_file = None
    if settled.table:
        shape = Shape.TABLE
        sheet, data = _table(sheet, options)
        table_file = sheet.whole_file(paths, options)
    else:
        shape = Shape.LOG if Role.REWARD in settled.columns else Shape.SUMMARY
        sheet = totals.without_labelled_totals(sheet, settled)
        check_one_test(sheet, settled)
        check_direction(sheet, settled)
        sheet, settled, data = _rows(sheet, settled)
        check_rewards_are_alike(sheet, settled, data)
        sheet, settled, data = with_segments(sheet, settled, data, features)
        if shape is Shape.SUMMARY and data.is_rate:
            sheet = _noting_takings(sheet, settled)

    reading = Reading(
        name=sheet.name,
        origins=[part.origin for part in sheet.parts],
        shape=shape,
        columns={role: settled.named[role] for role in Role if role in settled.named},
        where=options.where,
        running_totals=bool(settled.running_totals),
        lower_is_better=bool(options.lower_is_better),
        rows_used=len(sheet),
        notes=list(sheet.notes),
        table_file=table_file,
    )
    arms_filtered = reading.columns.get(Role.ARM) in filtered
    data = replace(data, lower_is_better=reading.lower_is_better, arms_filtered=arms_filtered)
    return sheet, data, reading


def _noting_takings(sheet: Sheet, options: Options) -> Sheet:
    """The arm with the most orders can still earn the least."""
    for column in sheet.free_columns(options):
        if says(column.name, TAKINGS) and not says(column.name, EARLIER):
            return sheet.with_note(Note(Event.TAKINGS_UNUSED, column.name))
    return sheet


def _table(sheet: Sheet, options: Options) -> tuple[Sheet, Observations]:
    not_arms = {sheet.origin_column, *(sheet.column(name).name for name, _ in options.where)}
    if not (columns := [column for column in sheet.columns if column.name not in not_arms]):
        raise InputError(f"{sheet.name} has no column of rewards")
    sheet, table = table_from(replace(sheet, columns=columns))
    arms = np.repeat(np.arange(len(table.names), dtype=np.int32), len(sheet))
    return sheet, replace(from_rewards(table.names, arms, table.columns.ravel()), is_table=True)


def _rows(sheet: Sheet, given: Options) -> tuple[Sheet, Options, Observations]:
    """A log or a summary. Also the sheet and the options, as they were finally used."""
    options = with_extras(sheet, given)
    # Numbering the users takes the most memory, so it is done before anything else is held.
    users = (
        read_users(sheet.column(options.named[Role.USER])) if Role.USER in options.named else None
    )
    unread, all_rows = sheet, sheet.positions
    sheet, data = _without_sums(sheet, given)
    if users is not None:
        if len(sheet) < len(users):
            users = users[np.searchsorted(all_rows, sheet.positions)]
        data = replace(data, user=users)
    if Role.PROPENSITY in options.named:
        data = replace(data, propensity=_propensities(sheet, options))
    if Role.DATE in options.named:
        sheet, days = _days(sheet, options.named[Role.DATE], asked_for=Role.DATE in given.named)
        if days:
            data = replace(data, day=days.day, dates=days.dates)
        else:
            options = options.without(Role.DATE)
    if (copied := copied_rows(sheet, given, data)) is not None:
        copies = np.isin(all_rows, sheet.positions[copied])
        return _rows(unread.skipping(copies, Event.COPY_SKIPPED), given)
    splits = find_splits(sheet, options, data)
    # Each part of an arm has running totals of its own. Without dates, the parts may be times.
    series = data.arm if data.day is None else groups(data.arm, *(each.part for each in splits))
    if totals.are_running_totals(sheet, given, data, series):
        options = replace(options, running_totals=True)
        sheet, trials, total = totals.increments(sheet, options, data, series)
        if data.has_values:
            added = from_rewards(data.names, data.arm, total)
        else:
            added = from_counts(data.names, data.arm, trials, total)
        data = replace(
            added, day=data.day, dates=data.dates, user=data.user, propensity=data.propensity
        )
    if data.day is not None or not options.running_totals:
        for split in splits:
            sheet = check_split(sheet, given, data, split)
    if data.is_rate and not data.has_values:
        sheet = _check_successes(sheet, options, data)
    return sheet, options, data


def _without_sums(sheet: Sheet, options: Options) -> tuple[Sheet, Observations]:
    """Some sums show only in their numbers, so on finding one the rest are read again."""
    read, measures = read_measures(sheet, options)
    column = read.column(options.columns[Role.ARM])
    sums = None
    if Role.REWARD not in measures:
        row = totals.unlabelled_total(read, column, *_trials_and_totals(measures))
        sums = None if row is None else np.arange(len(read)) == row
    if sums is None:
        names, arms, respelt = read_arms(read, column)
        data = _observations(names, arms, measures)
        sums = totals.summing_arms(read, data)
        if sums is None:
            return read.noting(respelt, Event.NAME_MERGED, column.name), data
    rows = np.isin(sheet.positions, read.positions[sums])
    return _without_sums(sheet.skipping(rows, Event.TOTAL_SKIPPED), options)


def _trials_and_totals(measures: Measures) -> tuple[Floats, Floats]:
    if Role.FAILURES in measures:
        return measures[Role.SUCCESSES] + measures[Role.FAILURES], measures[Role.SUCCESSES]
    trials = measures[Role.TRIALS]
    if Role.RATE in measures:  # Rounded, so that 3.6% of 10,000 is exactly 360.
        return trials, np.round(trials * measures[Role.RATE], 6)
    if Role.MEAN in measures:
        return trials, trials * measures[Role.MEAN]
    return trials, measures[Role.SUCCESSES]


def _observations(names: list[str], arms: Codes, measures: Measures) -> Observations:
    if Role.REWARD in measures:
        return from_rewards(names, arms, measures[Role.REWARD])
    trials, total = _trials_and_totals(measures)
    if Role.MEAN not in measures:
        return from_counts(names, arms, trials, total)
    squares = np.maximum(trials - 1, 0) * measures[Role.SD] ** 2
    return Observations(names, arms, trials, total, squares, is_rate=False, has_values=False)


def _propensities(sheet: Sheet, options: Options) -> Floats:
    column = sheet.column(options.named[Role.PROPENSITY])
    if Role.REWARD not in options.columns:
        raise InputError("A propensity belongs to one pull, so it needs a log, not a summary")
    values = numbers(sheet, column)
    for row in np.flatnonzero((values <= 0) | (values > 1))[:1]:
        cause = f'"{column[row]}" is not a propensity, which is above 0 and at most 1'
        raise sheet.refusal(row, column.name, cause)
    return values


def _days(sheet: Sheet, name: str, asked_for: bool) -> tuple[Sheet, Days | None]:
    """A column that was only found by its name may hold weekdays, say, and is then left out."""
    column = sheet.column(name)
    if not asked_for and not holds_dates(column):
        return sheet.with_note(Note(Event.DATES_UNUSED, name)), None
    days = read_days(sheet, column)
    return (sheet.with_note(Note(days.assumed, name)) if days.assumed else sheet), days


def _check_successes(sheet: Sheet, options: Options, data: Observations) -> Sheet:
    """A click can come a day after its view, so a row may have more successes than trials."""
    excess = data.total > data.trials
    trials, successes = data.by_arm(data.trials), data.by_arm(data.total)
    name = options.columns.get(Role.SUCCESSES) or options.columns.get(Role.RATE, "")
    for row in np.flatnonzero(excess & (successes > trials)[data.arm])[:1]:
        cause = (
            f"{data.total[row]:,.10g} successes are more than the {data.trials[row]:,.0f} trials"
        )
        raise sheet.refusal(row, name, cause)
    return sheet.noting(excess, Event.EXCESS_KEPT, name)
