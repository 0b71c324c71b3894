"""Small inputs, and short ways to read them."""

import pytest

from core.basics.problems import InputError
from core.data.delimited import parse_sheet
from core.data.options import Options, Role
from core.data.reader import read_sheet


def options(**given):
    """Roles are given by name, beside the other options."""
    columns = {role: given.pop(role) for role in Role if role in given}
    return Options(columns, **given)


def read(text, **given):
    return read_sheet(parse_sheet(text, "data.csv"), options(**given))


def totals(data):
    return list(zip(data.names, data.by_arm(data.trials), data.by_arm(data.total), strict=True))


def counts(text, **given):
    return totals(read(text, **given)[0])


def events(text, **given):
    """The rows that each thing happened to."""
    notes = read(text, **given)[1].notes
    return {note.event: [place.row for place in note.places] for note in notes}


def refusal(text, **given):
    with pytest.raises(InputError) as caught:
        read(text, **given)
    return caught.value
