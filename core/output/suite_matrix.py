"""A suite's matrix of problems by policies, ready for the terminal, the window or a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.basics.formatting import counted, number, percent
from core.batch.cut_off import CutOff
from core.batch.replays import Replays
from core.batch.results import summarise
from core.batch.stopping import within_rounds
from core.batch.suite import ProblemResults
from core.batch.verdicts import Comparison, Judge
from core.charts.palette import Palette, blend
from core.output.cut_off import CUT_MEANS, mean_form
from core.output.suite import has_runs_that_never_stopped
from core.output.tables import Cell, Grid
from core.output.verdicts import setting, span_of_runs

MARKS_MEAN = "★ is clearly the best on its problem, and ☆ could be."
LEGEND = (
    f"Cells are mean regret, unless the row names another measure. {MARKS_MEAN} "
    "× is the multiple of the best."
)
SHADING = "The deeper the orange, the further behind."
DEEPEST_AT = 8  # The multiple of the best regret that gets the deepest shade.


class Outcome(Enum):
    WINNER = auto()
    CONTENDER = auto()  # No rival is clearly better, but it is not clearly the best.
    BEHIND = auto()
    ALONE = auto()
    MISFIT = auto()
    FAILED = auto()
    WAITING = auto()


MARKS = {Outcome.WINNER: "★ ", Outcome.CONTENDER: "☆ "}


@dataclass(frozen=True)
class Tile:
    """`behind` goes from 0, level with the best, to 1. `detail` is the whole story."""

    outcome: Outcome
    text: str
    detail: str
    multiple: str = ""
    behind: float = 0.0
    mean: float | None = None  # Unrounded, if the text gives one.

    @property
    def words(self) -> str:
        return f"{self.text} {self.multiple}".strip()

    @property
    def ink(self) -> str:
        if self.outcome is Outcome.FAILED:
            return "danger"
        return "muted" if self.outcome in (Outcome.MISFIT, Outcome.WAITING) else "text"

    def fill(self, palette: Palette) -> str:
        """Blue against orange, which colour-blind readers tell apart. Marks repeat it."""
        if self.outcome is Outcome.WINNER:
            return blend(palette.card, palette.accent, 0.36)
        if self.outcome is Outcome.CONTENDER:
            return blend(palette.card, palette.accent, 0.18)
        if self.outcome is Outcome.BEHIND:
            return blend(palette.card, palette.greedy[0], 0.05 + 0.42 * self.behind)
        return palette.card


@dataclass(frozen=True)
class Matrix:
    problems: list[str]
    about: list[str]  # Each problem's size and notes.
    policies: list[str]
    tiles: list[list[Tile]]  # [problem][policy]
    key: str = ""  # How to read it on a page.

    def grid(self, *, with_multiples: bool = True) -> Grid:
        """A page has no room for the multiples."""
        lines = [
            [name, *(tile.words if with_multiples else tile.text for tile in tiles)]
            for name, tiles in zip(self.problems, self.tiles, strict=True)
        ]
        header = ["problem", *self.policies]
        means: list[list[Cell]] = [
            [name, *(tile.text if tile.mean is None else tile.mean for tile in tiles)]
            for name, tiles in zip(self.problems, self.tiles, strict=True)
        ]
        for_csv = Grid(header, means)
        return Grid(header, lines, verbatim=self.policies, key=self.key, for_csv=for_csv)


def matrix(
    rows: Sequence[ProblemResults], policies: Sequence[str], *, marked: bool = True
) -> Matrix:
    """Marks are verdicts, so they are left off while the runs come in."""
    return Matrix(
        [_heading(row) for row in rows],
        [_about(row) for row in rows],
        list(policies),
        [[_tile(row, policy, marked) for policy in policies] for row in rows],
        _key(rows),
    )


def _key(rows: Sequence[ProblemResults]) -> str:
    runs = [row.comparison.runs for row in rows if row.comparison]
    if not runs:
        return ""
    count = span_of_runs(runs)
    key = f"Cells are mean regret over {count}, unless the row names another measure. {MARKS_MEAN}"
    if any(row.problem.misfits for row in rows):
        key += " No fit means that the policy cannot play that problem."
    return f"{key} {CUT_MEANS}" if any(map(has_runs_that_never_stopped, rows)) else key


def _heading(row: ProblemResults) -> str:
    if row.judge is Judge.REGRET:
        return row.problem.name
    return f"{row.problem.name} ({row.judge.noun})"


def _about(row: ProblemResults) -> str:
    experiment = row.problem.experiment
    return f"{setting(experiment.world, experiment.runs)}. {experiment.notes}".strip()


def _tile(row: ProblemResults, policy: str, marked: bool) -> Tile:
    if policy in row.failures:
        return Tile(Outcome.FAILED, "failed", f"{policy} failed: {row.failures[policy]}")
    if policy in row.problem.misfits:
        return Tile(Outcome.MISFIT, "no fit", row.problem.misfits[policy])
    comparison = row.comparison
    if not comparison:
        return Tile(Outcome.WAITING, "…", "This problem has no results yet.")

    sign = comparison.judge.sign
    scores = {each.name: sign * each.losses[: comparison.runs] for each in comparison.ranking}
    own, best = summarise(scores[policy]), float(scores[comparison.ranking[0].name].mean())
    if comparison.judge is Judge.RATE:
        own = Replays.of(row.results[policy]).rate_summary()
    elif comparison.judge is Judge.STOPPING:
        own = within_rounds(own, row.problem.experiment.world.rounds)
    outcome = _outcome(comparison, policy) if marked else Outcome.BEHIND
    low, high = (number(end, 3) for end in own.ci95)
    detail = (
        f"{policy} on {row.problem.name}: mean {comparison.judge.noun} "
        f"{number(own.mean)} (95% interval {low} to {high}, {counted(comparison.runs, 'run')})."
    )
    text = MARKS.get(outcome, "") + number(own.mean, 3)
    if comparison.judge is Judge.STOPPING and (stopped := comparison.stops(policy).share) < 1:
        detail += f" {percent(stopped)} of its runs stopped. The rest count as using every round."
        cut = CutOff(stopped)
        text = mean_form(cut).format(text)
        if cut.hides_mean:
            return Tile(Outcome.BEHIND, text, detail, behind=1.0)
    if outcome is not Outcome.BEHIND or own.mean == best:
        return Tile(outcome, text, detail, mean=own.mean)
    if min(own.mean, best) <= 0:  # A multiple would mean nothing.
        return Tile(outcome, text, detail, behind=0.5, mean=own.mean)
    multiple = own.mean / best
    behind = min(1.0, abs(math.log(multiple, DEEPEST_AT)))
    return Tile(outcome, text, detail, f"×{number(multiple, 2)}", behind, own.mean)


def _outcome(comparison: Comparison, policy: str) -> Outcome:
    if not comparison.leads:
        return Outcome.ALONE
    if comparison.winner == policy:
        return Outcome.WINNER
    beaten = any(each.clear and each.worse == policy for each in comparison.differences)
    return Outcome.BEHIND if beaten else Outcome.CONTENDER
