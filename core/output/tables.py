"""Results as tidy rows, shared by the terminal, the window, CSV files and the report."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.basics.formatting import aligned, aligned_rates, counted, number, percent
from core.basics.storage import atomic_file
from core.batch.cut_off import CutOff
from core.batch.replays import Replays
from core.batch.results import QUANTILES, Result, summarise
from core.batch.stopping import Stops, can_stop, fewest_rounds
from core.batch.verdicts import Comparison, Difference, Judge
from core.engine.failures import RuleError
from core.output.cut_off import difference_form
from core.output.verdicts import METHOD, difference_words

Cell = str | int | float
RUNS_AT_ONCE = 4096
STOPPING_SHARES = ("wrong_answers", "never_stopped")
MINOR_TOTALS = ("reward_sd", "reward_min", "reward_max", "regret_sd", "regret_min", "regret_max")
LEAD_COLUMNS = {
    Judge.REGRET: "regret_saved",
    Judge.REWARD: "reward_gained",
    Judge.RATE: "extra_reward_per_round",
    Judge.STOPPING: "rounds_saved",
}
FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")


class Marked(float):
    """A number that people read in a `form`, such as "{}+". It sorts, and goes to CSV, as it is."""

    form = "{}"


def marked(value: float, form: str) -> Marked:
    cell = Marked(value)
    cell.form = form
    return cell


def in_form(cell: Cell, text: str) -> str:
    """`text` is the cell's number, written out."""
    return cell.form.format(text) if isinstance(cell, Marked) else text


@dataclass(frozen=True)
class Grid:
    """A small table. Headers are CSV column names.

    The columns in `shares` are shown in per cent, as are the `rates`, with more digits. Those in
    `exact` are not rounded, and those in `verbatim` are headed by the user's own names. The
    `minor` ones are left off a page. The `key` goes under the table there, to say how to read it.
    A table whose cells hold numbers as words has another, `for_csv`, with the numbers themselves.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    shares: Sequence[str] = ()
    exact: Sequence[str] = ()
    verbatim: Sequence[str] = ()
    minor: Sequence[str] = ()
    key: str = ""
    rates: Sequence[str] = ()
    for_csv: "Grid | None" = None

    @property
    def titles(self) -> list[str]:
        return [name if name in self.verbatim else _title(name) for name in self.header]

    @property
    def stacked_titles(self) -> list[str]:
        """On two lines, for narrow columns."""
        return ["\n".join(title.split(" ", 1)) for title in self.titles]

    def numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) for row in self.rows)

    def texts(self) -> list[tuple[str, ...]]:
        """The rows as a person would want to read them."""
        columns = []
        for index, cells in enumerate(zip(*self.rows, strict=True)):
            if not self.numeric(index):
                columns.append([str(cell) for cell in cells])
            elif self.header[index] in self.shares:
                columns.append([percent(cell) for cell in cells])
            elif self.header[index] in self.rates:
                columns.append(aligned_rates(list(cells)))
            elif self.header[index] in self.exact:
                columns.append([number(cell, 15) for cell in cells])
            else:
                columns.append(list(map(in_form, cells, aligned(list(cells)))))
        return list(zip(*columns, strict=True))

    def only(self, names: Sequence[str]) -> "Grid":
        columns = [self.header.index(name) for name in names]
        return replace(self, header=names, rows=[[row[c] for c in columns] for row in self.rows])

    def without(self, names: Sequence[str]) -> "Grid":
        return self.only([name for name in self.header if name not in names])

    def lines(self) -> Iterable[Sequence[Cell]]:
        return [self.header, *self.rows]


def _title(name: str) -> str:
    return name.replace("_", " ").replace("ci95", "95%")


def side_by_side(left: Grid, right: Grid) -> Grid:
    """Rows are matched by their first cell. One that `right` lacks is left empty there."""
    more = {row[0]: row[1:] for row in right.rows}
    empty = [""] * len(right.header[1:])
    rows = [[*row, *more.get(row[0], empty)] for row in left.rows]
    return Grid([*left.header, *right.header[1:]], rows)


def summary_grid(results: Sequence[Result]) -> Grid:
    if not all(result.job.world.has_truth for result in results):
        return _replay_grid(results)
    fields = ("mean", "sd", "min", "max", "ci95_low", "ci95_high")
    header = ["policy", *(f"{measure}_{f}" for measure in ("reward", "regret") for f in fields)]
    rows: list[list[Cell]] = []
    for result in results:
        row: list[Cell] = [result.job.policy.name]
        for summary in (summarise(result.reward), summarise(result.regret)):
            row += [summary.mean, summary.sd, summary.min, summary.max, *summary.ci95]
        rows.append([*row, result.picks_best, result.runs])
    grid = Grid([*header, "picks_best", "runs"], rows, ["picks_best"], minor=MINOR_TOTALS)
    if all(result.job.world.has_best_arm for result in results):
        return grid
    return grid.without(["picks_best"])


def with_failures(summary: Grid, failures: Sequence[RuleError]) -> Grid:
    """A page tells of them under the table. CSV has a row for each, with a note and no numbers."""
    if not failures:
        return summary
    key = " ".join(f"{each.policy.name} failed, and is left out." for each in failures)
    rows = [[*row, ""] for row in summary.rows]
    empty = [""] * len(summary.header[1:])
    rows += [[each.policy.name, *empty, f"failed: {each.cause}"] for each in failures]
    return replace(summary, key=key, for_csv=Grid([*summary.header, "note"], rows))


def _replay_grid(results: Sequence[Result]) -> Grid:
    rows: list[list[Cell]] = []
    for result in results:
        replays = Replays.of(result)
        rate = replays.rate_summary()
        totals = [float(replays.matched.mean()), float(result.reward.mean()), result.runs]
        rows.append([result.job.policy.name, rate.mean, *rate.ci95, *totals])
    header = ["policy", "reward_per_round", "ci95_low", "ci95_high", "rows_matched", "total_reward"]
    return Grid([*header, "runs"], rows)


def stopping_grid(results: Sequence[Result]) -> Grid:
    """A row for each policy that can stop. The mean is of the runs that did."""
    rows: list[list[Cell]] = []
    for result in results:
        if can_stop(result.job):
            stops = Stops.of(result)
            times = stops.summary()
            bound = fewest_rounds(result.job.world, stops.delta)
            numbers = [stops.median, times.mean, *times.ci95, bound, stops.wrong, 1 - stops.share]
            rows.append([result.job.policy.name, stops.delta, *numbers])
    rounds = ["median_stop", "mean_stop", "ci95_low", "ci95_high", "lower_bound"]
    header = ["policy", "delta", *rounds, *STOPPING_SHARES]
    grid = Grid(header, rows, STOPPING_SHARES, exact=["delta"], minor=["lower_bound"])
    if all(result.job.world.has_truth for result in results):
        return grid
    # Replays of one log share its rows, so their spread alone would make too narrow an interval.
    return grid.without(["ci95_low", "ci95_high"])


def differences_grid(comparison: Comparison) -> Grid:
    rows: list[list[Cell]] = [
        [d.better, d.worse, *_lead_cells(comparison, d), difference_words(d)]
        for d in comparison.differences
    ]
    lead = LEAD_COLUMNS[comparison.judge]
    header = ["policy", "against", lead, "ci95_low", "ci95_high", "verdict"]
    return Grid(header, rows, key=f"Means are over {counted(comparison.runs, 'run')}. {METHOD}")


def _lead_cells(comparison: Comparison, difference: Difference) -> list[Cell]:
    lead = difference.lead
    if comparison.judge is Judge.STOPPING:
        shares = (comparison.stops(name).share for name in (difference.worse, difference.better))
        if (cut := CutOff(*shares)).applies:
            return [marked(lead.mean, difference_form(cut)), math.nan, math.nan]
    return [lead.mean, *lead.interval]


def run_lines(results: Sequence[Result]) -> Iterator[Sequence[Cell]]:
    """Two more columns come only where some policy can stop, and one only on a log."""
    with_stops = any(can_stop(result.job) for result in results)
    header = ["run", "policy", "reward", "regret"]
    if not results[0].job.world.has_truth:
        header.append("matched")
    yield [*header, "stop_round", "wrong"] if with_stops else header
    for start in range(0, max(result.runs for result in results), RUNS_AT_ONCE):
        # Python's own floats are quicker to write, but too large to make all at once.
        part = slice(start, start + RUNS_AT_ONCE)
        policies = [(each.job.policy.name, _run_cells(each, part, with_stops)) for each in results]
        for offset in range(max(len(rows) for _, rows in policies)):
            for name, rows in policies:
                if offset < len(rows):
                    yield [start + offset + 1, name, *rows[offset]]


def _run_cells(result: Result, part: slice, with_stops: bool) -> list[tuple[Cell, ...]]:
    columns = [result.reward[part].tolist(), result.regret[part].tolist()]
    if not result.job.world.has_truth:
        columns.append(Replays.of(result).matched[part].astype(int).tolist())
    if with_stops and can_stop(result.job):
        stops = Stops.of(result, part)
        for counts in (stops.rounds, stops.errors):
            columns.append(["" if math.isnan(count) else int(count) for count in counts.tolist()])
    elif with_stops:
        columns += [[""] * len(columns[0])] * 2
    return list(zip(*columns, strict=True))


def curve_lines(results: Sequence[Result]) -> Iterator[Sequence[Cell]]:
    moments = ["reward", "regret", "best_share", "reward_sd", "regret_sd"]
    quantiles = [f"regret_q{100 * quantile:02.0f}" for quantile in QUANTILES]
    yield ["round", "policy", *moments, "runs", *quantiles]
    for result in results:
        marks = result.marks
        (reward, reward_sd), (regret, regret_sd) = result.curve("reward"), result.curve("regret")
        best_pulls = result.curve("best")[0] if result.job.world.has_truth else np.nan
        columns = (reward, regret, best_pulls / marks, reward_sd, regret_sd)
        at_marks = (
            np.column_stack(columns).tolist(),
            result.regret_quantiles(slice(len(marks))).T.tolist(),
        )
        for round, numbers, spread in zip(marks.tolist(), *at_marks, strict=True):
            yield [round, result.job.policy.name, *numbers, result.runs, *spread]


def inert(cell: Cell) -> Cell:
    """A cell that no spreadsheet takes for a formula. An undefined number is left empty."""
    if isinstance(cell, str):
        return f"'{cell}" if FORMULA_START.match(cell) else cell
    return "" if math.isnan(cell) else cell


def write_csv(path: Path, lines: Iterable[Sequence[Cell]]) -> None:
    with atomic_file(path) as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        csv.writer(text, lineterminator="\n").writerows(map(inert, line) for line in lines)


def tab_separated(lines: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(map(inert, line) for line in lines)
    return text.getvalue()
