"""How the user's data was read, or why it was not, in words and as JSON."""

import shlex
from collections.abc import Sequence
from itertools import groupby, islice

from core.basics.formatting import counted, listed, shortened
from core.data.doubt import Doubt
from core.data.looks import Kind, Look
from core.data.observations import Observations
from core.data.options import Options, Role
from core.data.reading import Event, Note, Reading
from core.data.sheet import Sheet
from core.output.records import Record
from core.output.tables import Cell, Grid

ROWS_LISTED, COLUMNS_LISTED = 8, 30
PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60
UNNAMED = "(unnamed)"
EVENTS = {
    Event.TITLE_SKIPPED: "Skipped {rows} of titles or comments",
    Event.HEADER_SKIPPED: "Skipped {rows} repeating the header",
    Event.TOTAL_SKIPPED: "Skipped {rows} of totals",
    Event.BLANK_SKIPPED: "Skipped {rows} with empty cells",
    Event.FILTERED_OUT: 'Left out {rows} with another "{subject}"',
    Event.BLANK_AS_ZERO: 'Took an empty "{subject}" as 0 in {rows}',
    Event.OUTCOMES_COUNTED: 'Took "{subject}" as the outcome of all the trials in its row',
    Event.EXCESS_KEPT: "Kept {rows} with more successes than trials",
    Event.COPY_SKIPPED: "Skipped {rows} repeating earlier figures",
    Event.TOTAL_CORRECTED: 'Took a fall in "{subject}" to correct the earlier totals, in {rows}',
    Event.UNEVEN_PARTS_ADDED: 'Added up "{subject}", whose uneven mix may bias the result',
    Event.NAME_MERGED: 'Matched "{subject}" to another spelling in {rows}',
    Event.SHEET_SKIPPED: 'Skipped the sheet "{subject}", which has no numbers',
    Event.DATES_UNUSED: 'Did not use "{subject}", since it is not a date in every row',
    Event.TAKINGS_UNUSED: 'Did not judge by "{subject}", which may favour another arm',
    Event.DAY_FIRST: 'Took the day to come before the month in "{subject}"',
    Event.MONTH_FIRST: 'Took the month to come before the day in "{subject}"',
    Event.PERCENTAGES: 'Took "{subject}" to be in per cent',
    Event.WITHIN_SEGMENTS: 'Compared the arms within each "{subject}"',
    Event.WITHIN_HOURS: "Compared the arms within hours, since their shares vary through the day",
    Event.WITHIN_STRETCHES: (
        "Compared the arms within stretches of rows, since their shares vary down the file"
    ),
    Event.SHARES_AS_CHANCES: (
        "With no propensities, took each arm's share of the rows as its chance of being shown"
    ),
}
KINDS = {
    Kind.EMPTY: "empty",
    Kind.TEXT: "text",
    Kind.DATES: "dates",
    Kind.BINARY: "yes or no",
    Kind.COUNTS: "whole numbers",
    Kind.PERCENTAGES: "percentages",
    Kind.NUMBERS: "numbers",
}


def reading_lines(reading: Reading) -> list[str]:
    """The lines that begin every answer."""
    used = Options(
        columns=reading.columns,
        table=not reading.columns,
        where=reading.where,
        running_totals=reading.running_totals or None,
    )
    first = f"Read {reading.name} as a {reading.shape} ({shlex.join(option_words(used))})."
    return [first, *reading_details(reading)]


def rows_used(reading: Reading) -> str:
    source = ""
    if sheets := [f'"{origin.sheet}"' for origin in reading.origins if origin.sheet is not None]:
        source += f" of the {'sheets' if sheets[1:] else 'sheet'} {listed(sheets)}"
    if encodings := [origin.encoding for origin in reading.origins if origin.encoding]:
        source += f", in the encoding {listed(list(dict.fromkeys(encodings)))}"
    return f"Used {counted(reading.rows_used, 'row')}{source}."


def reading_details(reading: Reading) -> list[str]:
    better = "Lower" if reading.lower_is_better else "Higher"
    lines = [f"{rows_used(reading)} {better} is better."]
    if reading.running_totals:
        lines.append("Took each row to include the earlier ones.")
    return lines + reading_notes(reading)


def reading_notes(reading: Reading) -> list[str]:
    with_origin = len(reading.origins) > 1
    return [_sentence(note, with_origin) for note in _merged(reading.notes)]


def _merged(notes: Sequence[Note]) -> list[Note]:
    """Each file has its own notes, and those that say the same of their rows become one."""
    merged: dict[tuple[Event, str], Note] = {}
    for note in notes:
        key = note.event, note.subject
        so_far = merged.get(key, Note(*key))
        merged[key] = Note(*key, so_far.count + note.count, so_far.places + note.places)
    return list(merged.values())


def _sentence(note: Note, with_origin: bool) -> str:
    what = EVENTS[note.event].format(rows=counted(note.count, "row"), subject=note.subject)
    if not note.places or note.event is Event.FILTERED_OUT:
        return f"{what}."
    groups = []
    for origin, places in groupby(note.places[:ROWS_LISTED], lambda place: place.origin):
        rows = [str(place.row) for place in places]
        words = f"{'rows' if rows[1:] else 'row'} {', '.join(rows)}"
        groups.append(f"{origin}, {words}" if with_origin else words)
    rest = f" and {note.count - ROWS_LISTED:,} more" if note.count > ROWS_LISTED else ""
    return f"{what}: {'; '.join(groups)}{rest}."


def reading_record(reading: Reading) -> Record:
    return {
        "sources": [vars(origin) for origin in reading.origins],
        "shape": reading.shape,
        "columns": reading.columns,
        "where": [{"column": column, "value": value} for column, value in reading.where],
        "running_totals": reading.running_totals,
        "lower_is_better": reading.lower_is_better,
        "rows_used": reading.rows_used,
        "events": [_note_record(note) for note in reading.notes],
    }


def _note_record(note: Note) -> Record:
    rows = [
        {"file": place.origin.file, "sheet": place.origin.sheet, "row": place.row}
        for place in note.places
    ]
    return {"kind": note.event, "subject": note.subject or None, "count": note.count, "rows": rows}


def option_words(options: Options) -> list[str]:
    """As they are typed."""
    words = ["--table"] if options.table else []
    for role in Role:
        if role in options.columns:
            words += [f"--{role}", options.columns[role]]
    for sheet in options.sheets:
        words += ["--sheet", sheet]
    for column, value in options.where:
        words += ["--where", f"{column}={value}"]
    if options.encoding:
        words += ["--encoding", options.encoding]
    if options.running_totals is not None:
        words.append("--running-totals" if options.running_totals else "--no-running-totals")
    if options.blank:
        words += ["--blank", options.blank]
    if options.lower_is_better is not None:
        words.append("--lower-is-better" if options.lower_is_better else "--higher-is-better")
    return words


def doubt_text(doubt: Doubt, command: Sequence[str]) -> str:
    """The cause, the columns, and the `command` with the options that would settle it."""
    paragraphs = [str(doubt)]
    if doubt.looks:
        paragraphs.append("\n".join(_column_lines(doubt.looks)))
    commands = [f"  {shlex.join([*command, *option_words(answer)])}" for answer in doubt.answers]
    if commands:
        heading = "Choose one:" if commands[1:] else "The likeliest command is:"
        paragraphs.append("\n".join([heading, *commands]))
    return "\n\n".join(paragraphs)


def _column_lines(looks: list[Look]) -> list[str]:
    rows = [("column", "looks like", "could be")]
    for look in looks[:COLUMNS_LISTED]:
        examples = ", ".join(shortened(cell, 12) for cell in look.examples)
        appearance = f"{KINDS[look.kind]}: {examples}" if examples else KINDS[look.kind]
        rows.append((look.name or UNNAMED, appearance, " ".join(f"--{r}" for r in look.roles)))
    first, second = (max(len(row[index]) for row in rows) for index in (0, 1))
    lines = [f"  {name:{first}}  {kind:{second}}  {roles}".rstrip() for name, kind, roles in rows]
    if len(looks) > COLUMNS_LISTED:
        lines.append(f"  and {len(looks) - COLUMNS_LISTED:,} more")
    return lines


def preview_grid(sheet: Sheet) -> Grid:
    columns = sheet.columns[:PREVIEW_COLUMNS]
    cells = ([shortened(cell, 30) for cell in islice(each, PREVIEW_ROWS)] for each in columns)
    header = [each.name or UNNAMED for each in columns]
    return Grid(header, list(zip(*cells, strict=True)), verbatim=header)


def totals_grid(data: Observations) -> Grid:
    sums = zip(
        data.names, data.by_arm(data.trials).tolist(), data.by_arm(data.total).tolist(), strict=True
    )
    rows: list[list[Cell]] = [
        [name, trials, total, total / trials if trials else float("nan")]
        for name, trials, total in sums
    ]
    return Grid(["arm", "trials", "successes" if data.is_rate else "total", "mean"], rows)
