"""Unused columns that split an arm's rows in a summary, and whether the parts may be added up."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import ratio
from core.basics.formatting import listed
from core.data.doubt import Doubt
from core.data.groups import count, days_of, group_sums, groups
from core.data.looks import look_at
from core.data.observations import Codes, Observations
from core.data.options import OFF, Options, Role
from core.data.questions import all_of, each_of, is_chosen
from core.data.reading import Event, Note
from core.data.sheet import Sheet
from core.data.words import METRICS, Hint, hint_of, name_key, says
from core.maths.chance import is_beyond_chance


@dataclass(frozen=True)
class Split:
    column: str
    labels: list[str]
    part: Codes  # For each row, an index into `labels`.


def find_splits(sheet: Sheet, options: Options, data: Observations) -> list[Split]:
    """Each gives an arm several parts on one day, and has parts that several arms share."""
    if data.has_values:
        return []
    arm_day = groups(data.arm, days_of(data))
    if count(arm_day) == len(sheet):
        return []
    splits = []
    for column in sheet.free_columns(options):
        look = look_at(column)
        if options.dates_are_off and (look.could_be_dates or look.hint is Hint.TIME):
            continue
        keys = column.mapped(name_key, object)
        _, first_rows, part = np.unique(keys, return_index=True, return_inverse=True)
        pieces = count(groups(arm_day, part))
        if look.is_numeric and not (look.groups_rows and pieces == len(sheet)):
            continue  # Numbers are figures, unless they are just what tells the rows apart.
        if pieces > count(arm_day) and count(groups(data.arm, part)) > len(first_rows):
            cells = list(column)
            splits.append(Split(column.name, [cells[row].strip() for row in first_rows], part))
    return splits


def check_split(sheet: Sheet, options: Options, data: Observations, split: Split) -> Sheet:
    """Asks for one part where their sum would mislead, unless the user has named the parts."""
    name, labels = split.column, split.labels
    is_uneven = _mix_differs(data, split.part)
    if is_chosen(sheet, options, name):
        return sheet.with_note(Note(Event.UNEVEN_PARTS_ADDED, name)) if is_uneven else sheet
    answers = each_of(sheet, options, name, labels)
    if says(name, METRICS) or all(hint_of(label) is Hint.SUCCESSES for label in labels):
        cause = "seems to name different measures, which cannot be added up"
    elif is_uneven:
        cause = "is mixed differently in each arm, so its sum could favour an arm that is worse"
    elif name != sheet.origin_column and _counts_trials_again(data, split.part):
        cause = "has the same trials in each part, so they may be different measures"
        answers.append(all_of(sheet, options, name, labels))
    else:
        return sheet
    if data.day is None and look_at(sheet.column(name)).could_be_dates:
        answers = [options.with_columns({Role.DATE: column}) for column in (name, OFF)]
        raise Doubt(f'{sheet.name}: is "{name}" when the arms were shown?', answers)
    raise Doubt(f'{sheet.name}: "{name}" ({listed(labels)}) {cause}. Which do you want?', answers)


def _mix_differs(data: Observations, part: Codes) -> bool:
    """Within days, since that is how arms are compared."""
    day = days_of(data)
    arm_day, part_day = groups(day, data.arm), groups(day, part)
    in_cell, of_arm, of_part, of_day = (
        group_sums(group, data.trials) for group in (groups(arm_day, part), arm_day, part_day, day)
    )
    expected = ratio(of_arm * of_part, of_day)
    misfit = data.trials @ ratio(in_cell, expected) - data.trials.sum()
    freedom = (_count_by_day(day, arm_day) - 1) @ (_count_by_day(day, part_day) - 1)
    return is_beyond_chance(float(misfit), int(freedom))


def _count_by_day(day: Codes, group: Codes) -> Codes:
    return np.bincount(day[np.unique(group, return_index=True)[1]])


def _counts_trials_again(data: Observations, part: Codes) -> bool:
    """Whether each arm has the same number of trials in all its parts."""
    arm_part = groups(data.arm, part)
    trials = np.unique(group_sums(arm_part, data.trials), return_inverse=True)[1]
    return count(groups(data.arm, trials)) == len(data.names)
