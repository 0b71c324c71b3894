"""Works out what the columns of a sheet could mean."""

import re
import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from core.basics.problems import InputError
from core.data.cells import TRUTHS, is_number, parse
from core.data.sheet import Sheet
from core.data.table import ROW_LABELS

SAMPLE = 2000
MOST_CODES = 100
MOST_COUNTS = 6
MOST_LISTED = 8
SHAPES = {
    ("arm", "reward"): "A log: a row for each pull",
    ("arm", "trials", "successes"): "A summary: trials and successes",
    ("arm", "successes", "failures"): "A summary: successes and failures",
    (): "A reward table: a column for each arm",
}
KNOWN_SHAPES = (
    "A log has a row for each pull. A summary has a row for each arm (or arm and day), with counts "
    "of successes and of trials or failures: rates and sums of money will not do."
)


def _words(*lines: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({'|'.join(' '.join(lines).split())})s?(?![a-z])")


ARM = _words(
    "arm variant variation group version treatment action item bucket creative",
    "バリアント パターン グループ",
)
TRIALS = _words(
    "trial visitor visit impression view session user pull send sent n",
    "besucher visiteur visitante 表示 訪問",
)
SUCCESSES = _words(
    "success successes conversion converted click clicked signup purchase order win yes",
    "reward sale クリック コンバージョン",
)
# A lone "no" is an answer, but in "no. of visitors" it is a number.
FAILURES = _words("fail failed failure miss misses loss losses lost ^no$ non not unconverted 失敗")
AMOUNTS = _words("revenue amount value spend cost price profit rate ratio percent % umsatz 売上 率")
WHOLES = _words("total all count size sample")
# The first that fits decides: "not converted" counts failures, and "converted users" successes.
COUNTS = {"amounts": AMOUNTS, "failures": FAILURES, "successes": SUCCESSES, "trials": TRIALS}
TIME = _words("day date time timestamp week month hour round period datum", "日付")
IDENTIFIER = re.compile(r"^(#|index|row|unnamed.*|(.*[ _-]|user|visitor|session|customer)?id)?$")
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")


@dataclass(frozen=True)
class Reading:
    """Indices of columns: `arm` and `reward` for a log; `arm`, `successes` and either `trials` or
    `failures` for a summary; and none for a reward table."""

    arm: int | None = None
    reward: int | None = None
    trials: int | None = None
    successes: int | None = None
    failures: int | None = None

    @property
    def roles(self) -> dict[str, int]:
        return {role: index for role, index in vars(self).items() if index is not None}

    @property
    def shape(self) -> str:
        return "table" if self.arm is None else "summary" if self.reward is None else "log"

    def options(self, sheet: Sheet) -> str:
        options = (f"--{role} {shlex.quote(sheet.header[i])}" for role, i in self.roles.items())
        return " ".join(options) or "--table"


class Column:
    """What a sample of a column looks like. A few bad cells do not disqualify it: they must be
    reported, not worked around."""

    def __init__(self, sheet: Sheet, index: int) -> None:
        self.index, self.name = index, sheet.header[index].casefold()
        self._first_cells = sheet.columns[index][:SAMPLE]
        step = len(sheet.lines) // SAMPLE | 1
        cells = [cell.strip().casefold() for cell in sheet.columns[index][::step] if cell.strip()]
        distinct = {cell: is_number(cell) for cell in set(cells)}
        numbers = [cell for cell, numeric in distinct.items() if numeric]
        self.numeric = bool(cells) and 2 * sum(distinct[cell] for cell in cells) >= len(cells)
        self.whole = all(_is_count(cell) for cell in numbers)
        self.repeats = len(distinct) < len(cells) - 1 or len(distinct) < len(cells) <= 4
        self.few = len(distinct) <= len(cells) / 2
        self.code = self.numeric and self.whole and self.few and 2 < len(numbers) <= MOST_CODES
        self.time = self.says(TIME) or any(DATE.match(cell) for cell in cells[:1])
        self.measure = self.numeric and not (
            IDENTIFIER.match(self.name) or self.name in ROW_LABELS or self.says(ARM)
        )
        self.label = bool(cells) and (self.says(ARM) or not (self.numeric or self.time))
        self.unnamed = self.name in distinct or (is_number(self.name) and self.name not in TRUTHS)
        self.counts = next((role for role, words in COUNTS.items() if self.says(words)), None)

    @cached_property
    def first_numbers(self) -> list[float]:
        return [max(parse(cell, False) or 0, parse(cell, True) or 0) for cell in self._first_cells]

    def says(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(self.name))


def _is_count(cell: str) -> bool:
    values = (parse(cell, comma) for comma in (False, True))
    return "%" not in cell and any(value is not None and value % 1 == 0 for value in values)


def readings(sheet: Sheet) -> list[Reading]:
    """Every sensible way to read the sheet, the likeliest first."""
    sheet = sheet.without_footer()
    columns = [Column(sheet, index) for index in range(len(sheet.header))]
    rewards = ("successes", "amounts")
    measures = sorted((c for c in columns if c.measure), key=lambda c: c.counts not in rewards)
    arms = _arm_columns(columns, measures)
    if measures and all(m.unnamed for m in measures) and any(arm.label for arm in arms):
        raise InputError(f"{sheet.name}: the first row holds data. Add a header above it")

    logs = [Reading(a.index, m.index) for a in arms if a.repeats for m in measures if m is not a]
    counts = [c for c in measures if c.whole and c.counts != "amounts"][:MOST_CODES]
    named = _named_pairs(counts)
    pairs = named or (_fitting_pairs(counts) if arms else [])
    summaries = [
        replace(p, arm=a.index) for a in arms for p in pairs if a.index not in p.roles.values()
    ]
    # Beside a log's other columns, successes that are all 0 or 1 may really be its rewards.
    sure = [r for r in summaries if not logs or max(columns[r.successes or 0].first_numbers) > 1]
    if named and summaries:
        return sure or [*(r for r in logs if columns[r.reward or 0].counts in rewards), *summaries]
    found = logs + sure

    data = columns[1:] if columns[0].name in ROW_LABELS else columns
    if named or len(data) < 2 or not all(c.numeric and not IDENTIFIER.match(c.name) for c in data):
        return found
    if all(column.says(ARM) for column in data):  # Such as "Variant A", "Variant B".
        return [Reading()]
    return found if found and any(column.says(ARM) for column in data) else [Reading(), *found]


def _named_pairs(counts: list[Column]) -> list[Reading]:
    """Successes with their trials or else their failures, going by the columns' names."""
    trials, successes, failures = (
        [column.index for column in counts if column.counts == role]
        for role in ("trials", "successes", "failures")
    )
    return [Reading(trials=t, successes=s) for t in trials for s in successes] or [
        Reading(successes=s, failures=f) for f in failures for s in successes
    ]


def _fitting_pairs(counts: list[Column]) -> list[Reading]:
    """Where no name says so, the larger of two counts could as well be failures as trials."""
    pairs = []
    for other, won in permutations(counts if len(counts) <= MOST_COUNTS else [], 2):
        if won.counts in ("trials", "failures") or other.counts == "successes":
            continue
        covers = other.counts is None and _covers(other, won)
        if other.counts == "trials" or covers:
            pairs.append(Reading(trials=other.index, successes=won.index))
        if other.counts == "failures" or (covers and not other.says(WHOLES)):
            pairs.append(Reading(successes=won.index, failures=other.index))
    return pairs


def _arm_columns(columns: list[Column], measures: list[Column]) -> list[Column]:
    labels = sorted((c for c in columns if c.label), key=lambda c: not c.says(ARM))
    if any(label.few for label in labels):  # Beside one that groups the rows, the rest are notes.
        return [label for label in labels if label.few or label.says(ARM)]
    codes = [column for column in measures if column.code]
    return labels or (codes if len(codes) < len(measures) else [])


def _covers(trials: Column, successes: Column) -> bool:
    pairs = list(zip(trials.first_numbers, successes.first_numbers, strict=True))
    return all(n >= s for n, s in pairs) and any(n > s for n, s in pairs)


def choose(sheet: Sheet, named: dict[str, str | None], table: bool = False) -> Reading:
    """The reading that the user named, with anything left out filled in if it is certain."""
    given = {role: sheet.column(name) for role, name in named.items() if name is not None}
    if (table and given) or ("reward" in given and given.keys() & COUNTS):
        raise InputError("Give --reward for a log, --successes for a summary, or --table")
    if given.keys() >= {"trials", "failures"}:
        raise InputError("Give --trials or --failures, not both")
    if len(set(given.values())) < len(given):
        raise InputError("Each option must name a different column")
    if table or (given and tuple(Reading(**given).roles) in SHAPES):
        return Reading(**given)
    fitting = [r for r in readings(sheet) if given.items() <= vars(r).items()]
    if len(fitting) == 1:
        return fitting[0]
    if not fitting:
        raise InputError(
            f"{sheet.name}: its columns ({', '.join(sheet.header[:20])}) fit no known shape. "
            f"{KNOWN_SHAPES}\nTo name the columns, give --arm and --reward, or --arm, --trials and "
            "--successes. If each column is an arm, give --table"
        )
    lines = [f"  {reading.options(sheet)}" for reading in fitting[:MOST_LISTED]]
    more = [f"  ... and {len(fitting) - MOST_LISTED:,} more"] if fitting[MOST_LISTED:] else []
    raise InputError(
        "\n".join([f"{sheet.name} can be read in several ways. Choose one:", *lines, *more])
    )
