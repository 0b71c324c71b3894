"""A first proposal for how to read some data, which the user then corrects."""

from dataclasses import dataclass

from core.data.dates import holds_dates
from core.data.doubt import Doubt
from core.data.files import joined
from core.data.options import Options, Role
from core.data.roles import settle, with_extras
from core.data.sheet import Sheet


@dataclass(frozen=True)
class Proposal:
    """`options` are the likeliest, if any are likely. `doubt` says why they need checking."""

    sheet: Sheet
    options: Options
    doubt: Doubt | None


def propose(sheets: list[Sheet]) -> Proposal:
    sheet = joined(sheets)
    try:
        options, doubt = settle(sheet, Options()), None
    except Doubt as raised:
        options, doubt = (raised.answers[0] if raised.answers else Options()), raised
    if not options.table:
        try:
            options = with_extras(sheet, options)
        except Doubt as raised:
            options, doubt = with_extras(sheet, raised.answers[0]), doubt or raised
    dates = options.columns.get(Role.DATE)
    if dates is not None and not holds_dates(sheet.without_footer().column(dates)):
        options = options.without(Role.DATE)
    return Proposal(sheet, options, doubt)
