"""The parts of a log within which its arms must be compared, since their shares differ.

If B mostly went to desktops, or to the evenings, its mean over all rows says little about B.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.basics import limits
from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.data.cells import is_number
from core.data.column import Column
from core.data.dates import holds_dates, read_days
from core.data.doubt import Doubt
from core.data.groups import count, days_of, group_sums, groups
from core.data.looks import look_at, rough_value
from core.data.observations import Codes, Observations
from core.data.options import OFF, Options, Role
from core.data.reading import Event, Note
from core.data.shares import BANDS, ShareTest, rows_to_judge
from core.data.sheet import Sheet
from core.data.times import HOUR, Times, second_of_day
from core.data.words import SEGMENTS, Hint, hint_of, name_key, plain, says, sounds_like_an_outcome

FEW_VALUES = 60
GOES_WITH_REWARD = (
    0.01  # The p-value. The shares' own test has already ruled out most false alarms.
)
SIDE_BY_SIDE = (
    0.1  # Parts must keep this much of the arms' mixing, or they are the arms themselves.
)
ROWS_FOR_MIXING = 20_000
MOST_STRETCHES, ROWS_AN_ARM = 200, 25
FEWEST_TURNS = 10  # Values that rise, or fall, less often than this were sorted.
SURELY_PAID = 10  # A part that had none of so many rewards that were its due can have none.


def with_segments(
    sheet: Sheet, options: Options, data: Observations, features: Sequence[Column] = ()
) -> tuple[Sheet, Options, Observations]:
    """Raises a `Doubt` about a column that may have been recorded either side of the choice."""
    name = options.named.get(Role.SEGMENT)
    if name is not None and not data.has_values:
        raise InputError("A segment needs a log, not a summary. Choose a part with --where")
    is_off = name is None and Role.SEGMENT in options.columns
    if is_off or not data.has_values:
        return sheet, options, data
    segment = None if name is None else _read_segment(sheet, sheet.column(name), data)
    if data.propensity is None:
        test = ShareTest(data)
        if name is None and (column := _find_segment(sheet, options, data, test, features)):
            name, segment = column.name, _read_segment(sheet, column, data)
            options = options.with_columns({Role.SEGMENT: name})
        within = days_of(data) if segment is None else groups(days_of(data), segment)
        event, period = _find_period(sheet, options, data, test, within)
        if event and period is not None:
            sheet = sheet.with_note(Note(event))
            segment = period if segment is None else groups(segment, period)
    if name is not None:
        sheet = sheet.with_note(Note(Event.WITHIN_SEGMENTS, name))
    return sheet, options, replace(data, segment=segment)


def _parts(column: Column) -> Codes:
    places: dict[str, int] = {}
    return column.mapped(lambda cell: places.setdefault(name_key(cell), len(places)), np.int32)


def _read_segment(sheet: Sheet, column: Column, data: Observations) -> Codes:
    part = _parts(column)
    too_fine = part.max() >= min(limits.SEGMENTS, len(part) / ROWS_AN_ARM)
    if too_fine and holds_dates(column) and any(map(second_of_day, column.sample(1))):
        part = read_days(sheet, column).day  # Timestamps stand for their days.
    if part.max() >= limits.SEGMENTS:
        cause = f"has over {limits.SEGMENTS:,} values, the limit for a segment"
        raise InputError(f'{sheet.name}: "{column.name}" {cause}')
    if len(data.names) > 1 and count(groups(part, data.arm)) == count(part):
        raise InputError(
            f'{sheet.name}: each "{column.name}" had only one arm, so the arms cannot be compared '
            "within it, and it may explain any gap. To compare them anyway, set the segment to none"
        )
    return part


def _find_segment(
    sheet: Sheet, options: Options, data: Observations, test: ShareTest, features: Sequence[Column]
) -> Column | None:
    """The column that is clearly a segment, if it leaves the shares varying with no other."""
    columns = [each for each in sheet.columns if _could_be_segment(each, options)]
    columns += [replace(each, positions=sheet.positions) for each in features if _is_named(each)]
    day = days_of(data)
    parts = {column: _parts(column) for column in columns}
    parts = {column: part for column, part in parts.items() if part.max() < limits.SEGMENTS}
    suspects = [
        column
        for column, part in parts.items()
        if test.varies(part, day, len(parts)) and (_is_named(column) or _moves_reward(data, part))
    ]
    if not suspects:
        return None
    for column in suspects:
        if not _is_named(column) or _bars_rewards(data, parts[column]):
            continue
        within = groups(day, parts[column])
        others = [parts[each] for each in suspects if each is not column]
        if not any(test.varies(other, within, len(parts)) for other in others):
            return column
    raise _doubt(sheet, options, [column.name for column in suspects])


def _doubt(sheet: Sheet, options: Options, names: list[str]) -> Doubt:
    answers = [options.with_columns({Role.SEGMENT: name}) for name in [*names, OFF]]
    quoted = " and ".join(f'"{name}"' for name in names)
    several = " If several were, join them in one column." if names[1:] else ""
    return Doubt(
        f"{sheet.name}: the arms' shares vary with {quoted}, which could favour an arm that is "
        "worse. If such a column was known before the arm was chosen, make it the segment, to "
        f"compare the arms within it.{several} If it was recorded after, set the segment to none",
        answers,
    )


def _is_named(column: Column) -> bool:
    """Whether its name says that it was known before the choice."""
    return says(column.name, SEGMENTS)


def _could_be_segment(column: Column, options: Options) -> bool:
    if column.name in options.named.values() or _is_unwanted_date(column, options):
        return False
    if sounds_like_an_outcome(column.name) and not _is_named(column):
        return False
    look = look_at(column)
    return look.cells > 0 and look.distinct <= FEW_VALUES


def _is_unwanted_date(column: Column, options: Options) -> bool:
    """The user who turns the dates off wants the arms compared whenever they ran."""
    if not options.dates_are_off or plain(column.name) == "hour":
        return False
    return hint_of(column.name) is Hint.TIME or look_at(column).could_be_dates


def _moves_reward(data: Observations, part: Codes) -> bool:
    """Within each arm, by analysis of variance. A column that only divides up the arms does not."""
    from scipy.special import chdtrc

    surprise = data.total - _group_means(data.arm, data.total)
    cell = groups(data.arm, part)
    freedom = int(cell.max()) + 1 - len(data.names)
    if count(cell) == count(part) or freedom < 1 or not surprise.any():
        return False
    explained = _group_means(cell, surprise)
    return bool(chdtrc(freedom, explained @ explained / surprise.var()) < GOES_WITH_REWARD)


def _group_means(group: Codes, values: Floats) -> Floats:
    return group_sums(group, values) / np.bincount(group)[group]


def _bars_rewards(data: Observations, part: Codes) -> bool:
    """Such as a device that is recorded only for those who opened an email."""
    paid = data.total != 0
    due = np.bincount(part) * paid.mean()
    return bool(((np.bincount(part, paid) == 0) & (due >= SURELY_PAID)).any())


def _find_period(
    sheet: Sheet, options: Options, data: Observations, test: ShareTest, within: Codes
) -> tuple[Event | None, Codes | None]:
    """Hours of the day, or without any times stretches of rows, if the shares vary with them."""
    if any(_is_unwanted_date(column, options) for column in sheet.columns):
        return None, None
    clock = Times.of(sheet, options.named.get(Role.DATE), data.day).clock
    if clock is not None:
        # Reading every time is slow, so some rows are tried first.
        few = test.samples[0][rows_to_judge(len(test.samples[0]), ROWS_FOR_MIXING)]
        is_mixed = _are_side_by_side(data.arm[few], _hours(clock.only(few)))
        if is_mixed and test.varies_with(lambda rows: _hours(clock.only(rows)), within):
            return Event.WITHIN_HOURS, _hours(clock)
    elif len(data.dates) < 2:
        length = len(sheet)
        if test.varies_with(lambda rows: rows.astype(np.int64) * BANDS // length, within):
            stretch = np.arange(length) // max(
                length // MOST_STRETCHES, ROWS_AN_ARM * len(data.names)
            )
            if _could_be_time(sheet, data, stretch):
                return Event.WITHIN_STRETCHES, stretch
    return None, None


def _hours(clock: Column) -> Codes:
    return np.asarray(clock.mapped(second_of_day, float) // HOUR, np.int32)


def _mixing(arm: Codes, part: Codes) -> float:
    """The chance that two rows from one part have different arms."""
    cell = groups(part, arm)
    return float(1 - (np.bincount(cell)[cell] / np.bincount(part)[part]).mean())


def _are_side_by_side(arm: Codes, part: Codes) -> bool:
    """They are not if the hour of sending is what was tested, say."""
    return _mixing(arm, part) > SIDE_BY_SIDE * _mixing(arm, np.zeros_like(arm))


def _could_be_time(sheet: Sheet, data: Observations, stretch: Codes) -> bool:
    """Whether the rows' order could be that of time: not if they were sorted by arm or outcome."""
    rows = np.arange(len(sheet))
    if data.user is not None:  # A user's rows may lie together.
        rows = np.unique(data.user, return_index=True)[1]
    arm, stretch = data.arm[rows], stretch[rows]
    arms_alternate = np.mean(np.diff(arm) != 0) > _mixing(arm, stretch) / 2
    if not (arms_alternate and _are_side_by_side(arm, stretch)) or _is_sorted(data.total):
        return False
    looks = [look_at(each) for each in sheet.columns if sounds_like_an_outcome(each.name)]
    outcomes = [look for look in looks if look.is_numeric and look.repeats and look.distinct > 1]
    return not any(_is_sorted(sheet.column(look.name).mapped(_size, float)) for look in outcomes)


def _size(cell: str) -> float:
    return rough_value(cell) if is_number(cell) else 0


def _is_sorted(values: Floats | Codes) -> bool:
    steps = np.diff(values)
    return min(int((steps > 0).sum()), int((steps < 0).sum())) < FEWEST_TURNS
