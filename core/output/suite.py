"""A suite's ranking and verdict, in words, as a table and as JSON."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from core.basics.formatting import counted, listed
from core.batch.cut_off import CutOff
from core.batch.ranking import Rank, Ranking
from core.batch.results import summarise
from core.batch.stopping import Stops
from core.batch.suite import ProblemResults
from core.batch.verdicts import Judge
from core.output.cut_off import CUT_MEANS, mean_form
from core.output.records import Record, policy_record
from core.output.tables import Cell, Grid, marked
from core.output.verdicts import Verdict, caveats

METHOD = (
    "Two policies are compared only on the problems that both ran, so a skipped problem is neither "
    "won nor lost. A policy that fails on a problem comes last there. "
    "The range is where the mean rank could lie with endless runs. All the ranges, "
    "marks and the verdict hold together 95% of the time. They speak of these problems only."
)
RANKING_KEY = (
    "Rank 1 is the best. The range is where the mean rank could lie with endless runs, and all "
    "the ranges hold together 95% of the time. A clear win is a problem won beyond the noise."
)


def _rank(value: float) -> str:
    return f"{value:.2f}"


def suite_verdict(rows: Sequence[ProblemResults], ranking: Ranking) -> Verdict:
    if waiting := sum(not row.started for row in rows):
        return Verdict(f"No verdict yet: {waiting} of {len(rows)} problems have no results.")
    if not ranking.ranked:
        return Verdict("No verdict: no policy finished any problem.")
    return Verdict(" ".join([_first_place(rows, ranking), *failure_sentences(rows)]))


def failure_sentences(rows: Sequence[ProblemResults]) -> list[str]:
    failures = Counter(name for row in rows for name in row.failures)
    return [
        f"{name} failed on {count} of {counted(len(rows), 'problem')}, and comes last there."
        for name, count in failures.items()
    ]


def _first_place(rows: Sequence[ProblemResults], ranking: Ranking) -> str:
    leader, *rivals = ranking.ranked
    if not rivals:
        return f"There is nothing to compare {leader.name} with."
    ranks = f"{_rank(leader.mean_rank)} against {_rank(rivals[0].mean_rank)} for {rivals[0].name}"
    if ranking.winner:
        return (
            f"{leader.name} ranks first over {counted(len(rows), 'problem')}, with a mean rank of "
            f"{ranks}. It is clearly the best on {leader.wins or 'none'} of them."
        )
    if len(ranking.could_be_first) > 1:
        names = listed([each.name for each in ranking.could_be_first])
        return (
            f"Too close to call: first place could go to any of {names}. "
            "More runs would settle it, unless they are truly level."
        )
    return (
        f"No overall winner: {leader.name} leads where it ran, with a mean rank of {ranks}. But it "
        f"ran on {leader.problems} of {len(rows)} problems, and the rest could change the order."
    )


def main_notes(rows: Sequence[ProblemResults], ranking: Ranking) -> list[str]:
    """Those that the matrix does not make plain."""
    notes = _absences("failed on", {row.problem.name: row.failures for row in rows})
    for name in rows[0].problem.misfits:
        if all(name in row.problem.misfits for row in rows):
            notes.append(
                f"{name} fits none of these problems, so choose others for it. If it reads "
                "features, they must have some, as the examples news and segments do."
            )
    if unfinished := [row.problem.name for row in rows if has_runs_that_never_stopped(row)]:
        notes.append(f"Some runs never stopped on {listed(unfinished, 4)}. {CUT_MEANS}")
    if ranking.common_order != [each.name for each in ranking.ranked] and ranking.common_problems:
        notes.append(
            f"On just the {counted(ranking.common_problems, 'problem')} that all of them ran, "
            f"the mean ranks come in another order: {', '.join(ranking.common_order)}."
        )
    return notes


def has_runs_that_never_stopped(row: ProblemResults) -> bool:
    comparison = row.comparison
    if not (comparison and comparison.judge is Judge.STOPPING):
        return False
    return any(comparison.stops(name).share < 1 for name in row.results)


def suite_notes(rows: Sequence[ProblemResults], ranking: Ranking) -> list[str]:
    notes = main_notes(rows, ranking)
    notes += _absences("does not fit", {row.problem.name: row.problem.misfits for row in rows})
    for row in rows:
        notes += [f"{row.problem.name}: {each}" for each in caveats(list(row.results.values()))]
    return notes


def _absences(verb: str, causes: Mapping[str, Mapping[str, str]]) -> list[str]:
    """`causes` go by problem and then by policy. Only each policy's first is given."""
    notes = []
    for policy in dict.fromkeys(name for each in causes.values() for name in each):
        problems = [name for name, each in causes.items() if policy in each]
        cause = causes[problems[0]][policy].rstrip(".")
        notes.append(f"{policy} {verb} {listed(problems, 4)}: {cause}.")
    return notes


def totals_grid(rows: Sequence[ProblemResults]) -> Grid:
    """A line for each problem and each policy that fits it, in the problem's own measure."""
    lines: list[list[Cell]] = []
    for row in rows:
        for name, result in row.results.items():
            if result.runs:
                summary = summarise(row.judge.measure(result))
                mean, never = summary.mean, math.nan
                if row.judge is Judge.STOPPING:
                    stopped = Stops.of(result).share
                    mean, never = marked(mean, mean_form(CutOff(stopped))), 1 - stopped
                numbers = mean, summary.sd, result.runs
                lines.append([row.problem.name, name, row.judge.value, *numbers, never, ""])
        for name, cause in row.failures.items():
            nothing = math.nan, math.nan, 0, math.nan
            lines.append([row.problem.name, name, row.judge.value, *nothing, f"failed: {cause}"])
    header = ["problem", "policy", "measure", "mean", "sd", "runs", "never_stopped", "note"]
    key = CUT_MEANS if any(map(has_runs_that_never_stopped, rows)) else ""
    grid = Grid(header, lines, shares=["never_stopped"], key=key)
    if not any(row.failures for row in rows):
        grid = grid.without(["note"])
    if any(row.judge is Judge.STOPPING for row in rows):
        return grid
    return grid.without(["never_stopped"])


def ranking_grid(ranking: Ranking) -> Grid:
    def line(standing: Rank) -> list[Cell]:
        if not standing.problems:
            return [standing.name, standing.mean_rank, "", 0, 0, ""]
        span = f"{_rank(standing.best_rank)} to {_rank(standing.worst_rank)}"
        close = _could_swap_with(ranking, standing)
        mean = round(standing.mean_rank, 2)
        return [standing.name, mean, span, standing.problems, standing.wins, close]

    header = ["policy", "mean_rank", "range", "problems", "clear_wins", "could_swap_with"]
    lines = [line(standing) for standing in ranking.standings]
    for_csv = _unrounded_ranking(ranking)
    return Grid(header, lines, minor=["could_swap_with"], key=RANKING_KEY, for_csv=for_csv)


def _unrounded_ranking(ranking: Ranking) -> Grid:
    lines: list[list[Cell]] = []
    for each in ranking.standings:
        ranks = each.mean_rank, each.best_rank, each.worst_rank
        lines.append([each.name, *ranks, each.problems, each.wins, _could_swap_with(ranking, each)])
    header = ["policy", "mean_rank", "best_rank", "worst_rank", "problems", "clear_wins"]
    return Grid([*header, "could_swap_with"], lines)


def _could_swap_with(ranking: Ranking, standing: Rank) -> str:
    close = ranking.close_to(standing) if standing.problems else []
    return ", ".join(each.name for each in close)


def suite_record(names: Sequence[str], rows: Sequence[ProblemResults], ranking: Ranking) -> Record:
    return {
        "problems": [_problem_record(names, row) for row in rows],
        "ranking": [
            {
                "name": standing.name,
                "mean_rank": standing.mean_rank,
                "problems": standing.problems,
                "rank_range": [standing.best_rank, standing.worst_rank],
                "wins": standing.wins,
            }
            for standing in ranking.standings
        ],
        "winner": ranking.winner,
        "verdict": suite_verdict(rows, ranking).sentence,
        "notes": suite_notes(rows, ranking),
    }


def _problem_record(names: Sequence[str], row: ProblemResults) -> Record:
    def policy(name: str) -> Record:
        if name in row.results:
            return policy_record(row.results[name])
        return {"name": name, "misfit": row.absence(name), "failed": name in row.failures}

    experiment = row.problem.experiment
    return {
        "name": row.problem.name,
        "seed": experiment.world.seed,
        "rounds": experiment.world.rounds,
        "runs": experiment.runs,
        "judged_by": row.judge.value,
        "policies": [policy(name) for name in names],
        "winner": row.winner,
    }
