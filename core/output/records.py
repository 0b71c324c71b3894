"""Results as strict JSON."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from core.basics.arrays import Floats
from core.batch.replays import Replays
from core.batch.results import Result, Summary, summarise
from core.batch.stopping import Stops, can_stop, fewest_rounds
from core.batch.verdicts import Difference, compare
from core.engine.failures import RuleError
from core.experiment.model import Experiment
from core.output.verdicts import caveats, comparison_verdict

Record = dict[str, Any]
# Replays of one log share its rows, so their spread alone would make too narrow an interval.
NO_INTERVAL = {"ci95": None}


def to_json(value: object) -> str:
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == float and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def summary_record(values: Floats, summary: Summary | None = None) -> Record:
    record = asdict(summary or summarise(values)) | {"median": np.median(values)}
    if len(values) == 1:
        record["ci95"] = None
    return record


def policy_record(result: Result) -> Record:
    policy = result.job.policy
    record = {
        "name": policy.name,
        "kind": policy.kind.kind,
        "parameters": dict(policy.values),
        "reward": summary_record(result.reward),
        "regret": summary_record(result.regret),
        "pulls": result.pulls,
        "picks_best": result.picks_best,
    }
    if not result.job.world.has_truth:
        replays = Replays.of(result)
        record["reward"] = summary_record(result.reward, replays.reward_summary(result.reward))
        record["regret"] = None
        record["matched"] = summary_record(replays.matched) | NO_INTERVAL
        record["rate"] = summary_record(replays.rates, replays.rate_summary())
    if can_stop(result.job):
        record["stopping"] = stopping_record(result)
    return record


def stopping_record(result: Result) -> Record:
    stops = Stops.of(result)
    rounds = summary_record(stops.times, stops.summary()) if stops.share else None
    if rounds and not result.job.world.has_truth:
        rounds |= NO_INTERVAL
    return {
        "share": stops.share,
        "rounds": rounds,
        "wrong": stops.wrong,
        "lower_bound": fewest_rounds(result.job.world, stops.delta),
    }


def difference_record(difference: Difference) -> Record:
    lead = difference.lead
    return {
        "better": difference.better,
        "worse": difference.worse,
        "mean": lead.mean,
        "low": lead.interval[0],
        "high": lead.interval[1],
        "runs_ahead": lead.runs_ahead,
        "clear": difference.clear,
    }


def run_record(
    experiment: Experiment, results: Sequence[Result], left_out: Sequence[RuleError] = ()
) -> Record:
    world, comparison = experiment.world, compare(results)
    return {
        "seed": world.seed,
        "rounds": world.rounds,
        "runs": experiment.runs,
        "arms": world.names,
        "regret_against": world.benchmark.name if world.has_truth else None,
        "policies": [policy_record(result) for result in results],
        "failures": [{"name": each.policy.name, "cause": each.cause} for each in left_out],
        "differences": [difference_record(each) for each in comparison.differences],
        "judged_by": comparison.judge.value,
        "winner": comparison.winner,
        "runs_needed": comparison.runs_needed,
        "verdict": comparison_verdict(comparison).sentence,
        "notes": caveats(results),
    }
