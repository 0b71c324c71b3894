"""A sweep as a table, as JSON and in a few words."""

from dataclasses import asdict, replace

from core.basics.formatting import listed, number
from core.batch.cut_off import CutOff
from core.batch.results import Result, Summary
from core.batch.stopping import Stops
from core.batch.sweep import Sweep
from core.batch.sweep_scores import Scores
from core.batch.verdicts import Judge
from core.output.cut_off import CUT_DIFFERENCES, CUT_MEANS, difference_form, mean_form
from core.output.records import Record, policy_record
from core.output.tables import STOPPING_SHARES, Cell, Grid, marked
from core.output.verdicts import Words, span_of_runs, sweep_notes, sweep_verdict

SHARES = (*STOPPING_SHARES, "picks_best")
EACH_INTERVAL = (
    "Each interval holds 95% of the time by itself. Those of verdicts are wider, since they hold "
    "together and allow for rare bad runs."
)


def grid_places(scores: Scores) -> list[tuple[int, int]]:
    """The point and the policy's column, for each row of `sweep_grid`."""
    return [
        (point, column)
        for point, outcomes in enumerate(scores.sweep.table(scores.results))
        for column, result in enumerate(outcomes)
        if result.runs
    ]


def sweep_grid(scores: Scores) -> Grid:
    """Like the chart, it is per round where the rounds vary."""
    with_picks = any(job.world.has_best_arm for job in scores.sweep.jobs)
    rows = [_row(scores, point, column, with_picks) for point, column in grid_places(scores)]
    targets = [target.name for target in scores.sweep.targets]
    cells = [list(row.values()) for row in rows]
    header, minor = list(rows[0]) if rows else [], _minor_columns(scores.sweep.judge)
    grid = Grid(header, cells, SHARES, exact=targets, verbatim=targets, minor=minor)
    return replace(grid, key=" ".join([*_key(scores), *cut_off_notes(scores)]))


def _key(scores: Scores) -> list[str]:
    runs = [result.runs for result in scores.results if result.runs]
    if not runs:
        return []
    sentences = [f"Means are over {span_of_runs(runs)}."]
    if scores.baseline is not None:
        baseline = scores.sweep.policies[scores.baseline].name
        sentences.append(
            f"Difference is the policy's {scores.sweep.judge.noun} minus that of {baseline}, "
            "paired run by run."
        )
    return [*sentences, EACH_INTERVAL]


def cut_off_notes(scores: Scores) -> list[str]:
    if not scores.without_baseline.is_cut_off.any():
        return []
    return [CUT_MEANS if scores.baseline is None else f"{CUT_MEANS} {CUT_DIFFERENCES}"]


def _minor_columns(judge: Judge) -> list[str]:
    """A page has room for only the measure that judges."""
    judging = Judge.REWARD if judge is Judge.RATE else judge
    others = [each.value for each in (Judge.REWARD, Judge.REGRET) if each is not judging]
    means = [f"{other}_{mean}" for other in others for mean in ("mean", "per_round")]
    return ["case", "picks_best", *means]


def _row(scores: Scores, index: int, column: int, with_picks: bool) -> dict[str, Cell]:
    sweep = scores.sweep
    point = sweep.points[index]
    row: dict[str, Cell] = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in point.settings.items()
    }
    row["policy"] = sweep.policies[column].name
    result, cut = scores.results[point.jobs[column]], scores.cut_offs[index][column]
    row |= _measures(sweep, result, scores.without_baseline.summaries[index][column])
    if scores.baseline is not None:
        row |= _with_interval("difference", "difference", scores.summaries[index][column])
        row["difference"] = marked(scores.means[index, column], difference_form(cut))
    if with_picks:
        row["picks_best"] = result.picks_best
    if cut.applies or scores.without_baseline.is_cut_off[index, column]:
        row["case"] = "cut off"
    else:
        row["case"] = "worst" if scores.worst_points.get(column) == index else ""
    return row


def _measures(sweep: Sweep, result: Result, judged: Summary) -> dict[str, Cell]:
    """Whichever measure judges has its interval, since that is the band of the plot."""
    mean, scale = "per_round" if sweep.per_round else "mean", sweep.scale(result)
    if sweep.judge is Judge.RATE:
        return _with_interval("reward_per_round", "reward", judged)
    cells: dict[str, Cell] = {f"reward_{mean}": float(result.reward.mean()) * scale}
    if sweep.judge is Judge.REWARD:
        cells |= _with_interval(f"reward_{mean}", "reward", judged)
    cells |= _with_interval(f"regret_{mean}", "regret", Judge.REGRET.summary(result, scale))
    if sweep.judge is Judge.STOPPING:
        stops = Stops.of(result)
        cells |= _with_interval("rounds_used", "rounds", judged)
        cells["rounds_used"] = marked(judged.mean, mean_form(CutOff(stops.share)))
        cells |= dict(zip(STOPPING_SHARES, (stops.wrong, 1 - stops.share), strict=True))
    return cells


def _with_interval(title: str, measure: str, summary: Summary) -> dict[str, Cell]:
    low, high = summary.ci95
    return {title: summary.mean, f"{measure}_ci95_low": low, f"{measure}_ci95_high": high}


def worst_case_sentences(scores: Scores) -> list[str]:
    sweep, sentences = scores.sweep, []
    words = Words.of(sweep.judge, sweep.per_round)
    measure = words.measure
    for column, point in scores.worst_points.items():
        mean = scores.means[point, column]
        amount = f"{measure} {number(mean, 3)}"
        if scores.baseline is not None:
            side = words.less if mean < 0 else "more"
            baseline = sweep.policies[scores.baseline].name
            amount = f"{number(abs(mean), 3)} {side} {measure} than {baseline}"
        place = sweep.spelled(sweep.points[point])
        sentences.append(f"Worst case of {sweep.policies[column].name}: {amount}, at {place}.")
    for column in sweep.varied_policies(scores.baseline):
        points = zip(sweep.points, scores.is_cut_off[:, column], strict=True)
        if places := [sweep.spelled(point) for point, is_cut in points if is_cut]:
            sentences.append(
                f"The worst case of {sweep.policies[column].name} is not known: runs ended before "
                f"they stopped at {listed(places, 4)}. Give the experiment more rounds."
            )
    return sentences


def sweep_record(scores: Scores) -> Record:
    sweep, results = scores.sweep, scores.results
    comparisons = sweep.compare_policies(results)
    return {
        "points": [
            {
                "values": sweep.values_as_given(point),
                "policies": _policy_records(scores, index),
                "winner": comparisons[index].winner,
            }
            for index, point in enumerate(sweep.points)
        ],
        "judged_by": sweep.judge.value,
        "per_round": sweep.per_round,
        "baseline": None if scores.baseline is None else sweep.policies[scores.baseline].name,
        "worst_cases": [
            {
                "policy": sweep.policies[column].name,
                "values": sweep.values_as_given(sweep.points[point]),
                **_score_record(scores, point, column),
            }
            for column, point in scores.worst_points.items()
        ],
        "verdict": sweep_verdict(sweep, results).sentence,
        "notes": cut_off_notes(scores) + sweep_notes(sweep, results),
    }


def _policy_records(scores: Scores, point: int) -> list[Record]:
    records = [policy_record(scores.results[job]) for job in scores.sweep.points[point].jobs]
    if scores.baseline is not None:
        for column, record in enumerate(records):
            record["difference"] = _score_record(scores, point, column)
    return records


def _score_record(scores: Scores, point: int, column: int) -> Record:
    record = asdict(scores.summaries[point][column])
    if scores.sweep.points[point].experiment.runs == 1 or scores.is_cut_off[point, column]:
        record["ci95"] = None
    return record
