"""Comparisons and sweeps, in a sentence or two."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from core.basics.formatting import counted, in_full, listed, spelled
from core.batch.results import Result
from core.batch.sweep import Sweep
from core.batch.verdicts import Comparison, Difference, Judge, Objection
from core.maths.evidence import FEWEST_RUNS, Strength
from core.output import stopping
from core.output.replay import earned_sentence, log_notes, shortfall_notes
from core.policies.contender import Contender
from core.world.log import LogWorld
from core.world.world import World

METHOD = (
    "Runs are paired on the same luck. All the intervals hold together 95% of the time, and leave "
    "room for a rare, very bad run that has not come up yet."
)
TOO_FEW = "but that is too few runs to rule out a rare, very bad one"
WIDER_INTERVAL = (
    "This is a cautious interval, wider than the totals suggest: it allows for rare bad runs, and "
    "for all the pairs being compared."
)
BY_REWARD = (
    "These arms depend on their own pulls, so a policy could lower its regret by spoiling them "
    "all. The verdict therefore goes by reward."
)
SKIPPED_ROWS = (
    "No verdict: a policy can pass over whole stretches of this log, so they are not judged on "
    "the same visitors."
)
MOST_STRETCHES = 6
MOST_CAVEATS = 3


@dataclass(frozen=True)
class Verdict:
    """`runs_needed` would settle what is still open. A `remark` helps to read the sentence.

    One that is `awaited` only holds the place while the runs come in.
    """

    sentence: str
    runs_needed: int | None = None
    remark: str = ""
    awaited: bool = False


@dataclass(frozen=True)
class Words:
    """How to speak of the measure that judges: "the `best` `measure`", and so on."""

    measure: str
    better: str
    best: str
    best_mean: str
    less: str = "less"

    @classmethod
    def of(cls, judge: Judge, per_round: bool = False) -> "Words":
        measure = f"{judge.noun} per round" if per_round else judge.noun
        if judge.more_is_better:
            return cls(measure, "more", "most", "highest")
        if judge is Judge.STOPPING:
            return cls(measure, "fewer", "fewest", "lowest", less="fewer")
        return cls(measure, "less", "least", "lowest")


def setting(world: World, runs: int) -> str:
    sizes = counted(len(world.arms), "arm"), counted(world.rounds, "round"), counted(runs, "run")
    return f"{', '.join(sizes)}, seed {world.seed}"


def span_of_runs(runs: Sequence[int]) -> str:
    """Such as "5 runs", or "3 to 5 runs"."""
    most = counted(max(runs), "run")
    return f"{min(runs):,} to {most}" if min(runs) < max(runs) else most


def difference_words(difference: Difference) -> str:
    lead = difference.lead
    if difference.objection is Objection.SKIPPED_ROWS:
        return "not on the same rows"
    if difference.objection:
        return stopping.OBJECTION_WORDS[difference.objection]
    ahead = "ahead in" if _is_usually_ahead(difference) else "ahead on average, but in only"
    return {
        Strength.CLEAR: f"{difference.better} is better",
        Strength.UNLESS_A_RARE_FAILURE: f"{ahead} {lead.runs_ahead:,} of {lead.runs:,} runs",
        Strength.IDENTICAL: "the same in every run",
    }.get(lead.strength, "too close to call")


def comparison_verdict(comparison: Comparison, per_round: bool = False) -> Verdict:
    words = Words.of(comparison.judge, per_round)
    if comparison.absent:
        return Verdict(f"No verdict yet: no run of {listed(comparison.absent)} has finished.")
    leader, runs = comparison.ranking[0].name, comparison.runs
    if not comparison.leads:
        return Verdict(f"There is nothing to compare {leader} with.")
    if runs < FEWEST_RUNS:
        return Verdict(
            f"Too close to call on {counted(runs, 'run')}: a verdict needs {FEWEST_RUNS}.",
            FEWEST_RUNS,
        )
    if barred := [each for each in comparison.leads if each.objection]:
        if barred[0].objection is Objection.SKIPPED_ROWS:
            return Verdict(SKIPPED_ROWS)
        return Verdict(stopping.objection_sentence(comparison, barred[0]))
    if comparison.winner and comparison.judge is Judge.STOPPING:
        return Verdict(stopping.soonest_sentence(comparison))
    if comparison.winner:
        nearest = comparison.leads[0]
        low, high = (in_full(end) for end in nearest.lead.interval)
        return Verdict(
            f"{leader} has the {words.best} {words.measure}: {in_full(nearest.lead.mean)} "
            f"{words.better} than the next, {nearest.worse} "
            f"(95% interval {low} to {high}, {runs:,} runs).{_on_the_data(comparison)}",
            remark="" if comparison.judge is Judge.RATE else WIDER_INTERVAL,
        )
    needed = comparison.runs_needed
    known = _what_is_known(comparison, words) + _what_would_settle_it(needed)
    known += _clearly_beaten(comparison)
    if comparison.judge is Judge.RATE and not needed:
        return _with_what_runs_would_show(comparison, known)
    return Verdict(known + _on_the_log(comparison), needed)


def _with_what_runs_would_show(comparison: Comparison, known: str) -> Verdict:
    """More runs cannot name a winner on this log, but may still leave some rivals behind."""
    needs = {each.worse: runs for each in comparison.unsettled if (runs := each.lead.runs_needed)}
    needed = max(needs.values(), default=None)
    if needed:
        known += (
            f" If the leads hold, {needed:,} runs would show that {comparison.ranking[0].name} "
            f"beats {listed(list(needs), 4)}."
        )
    return Verdict(known + _on_the_log(comparison), needed)


def _clearly_beaten(comparison: Comparison) -> str:
    beaten = [each.worse for each in comparison.leads if each.clear]
    return f" {comparison.ranking[0].name} clearly beats {listed(beaten, 4)}." if beaten else ""


def _on_the_data(comparison: Comparison) -> str:
    if any(each.on_a_table for each in comparison.contestants):
        return " That holds for this table's rows, and may not for others."
    return _on_the_log(comparison)


def _on_the_log(comparison: Comparison) -> str:
    """A sweep may compare several logs, and then none of them is the log."""
    logs = {each.replays.log for each in comparison.contestants if each.replays}
    return f" {earned_sentence(logs.pop())}" if len(logs) == 1 else ""


def _what_is_known(comparison: Comparison, words: Words) -> str:
    leader, runs, measure = comparison.ranking[0].name, comparison.runs, words.measure
    rivals = {
        strength: [each for each in comparison.unsettled if each.lead.strength is strength]
        for strength in Strength
    }
    if twins := rivals[Strength.IDENTICAL]:
        names = listed([leader, *(each.worse for each in twins)])
        return f"Too close to call: {names} had the same {measure} in all {runs:,} runs."
    if comparison.judge is Judge.RATE:
        # Name a rival that only more rows could tell apart, if there is one.
        beyond_runs = [each for each in comparison.unsettled if not each.lead.runs_needed]
        nearest = (beyond_runs or comparison.unsettled)[0]
        low, high = (in_full(end) for end in nearest.lead.interval)
        return (
            f"Too close to call on this log: {leader} earned {in_full(nearest.lead.mean)} more a "
            f"round than {nearest.worse}, but the 95% interval runs from {low} to {high}."
            + ("" if comparison.runs_needed else " It would take more rows, not more runs.")
        )
    if close := rivals[Strength.CLOSE]:
        return (
            f"Too close to call: {leader} has the {words.best_mean} mean {measure}, but cannot be "
            f"told apart from {listed([each.worse for each in close], 4)}. "
            f"It had {words.better} {_record(close[0])}."
        )
    nearest = comparison.unsettled[0]
    if _is_usually_ahead(nearest):
        return f"{leader} had {words.better} {measure} {_record(nearest)}, {TOO_FEW}."
    return (
        f"{leader} has the {words.best_mean} mean {measure}, by {in_full(nearest.lead.mean)}, "
        f"though it had {words.better} only {_record(nearest)}. "
        f"{runs:,} runs are too few to rule out a rare, very bad one."
    )


def _is_usually_ahead(difference: Difference) -> bool:
    """A few large gains can give the better mean to a policy that is behind in most runs."""
    lead = difference.lead
    runs_behind = lead.runs - lead.runs_ahead - lead.runs_level
    return lead.runs_ahead > runs_behind


def _record(difference: Difference) -> str:
    lead = difference.lead
    level = f" (and the same in {lead.runs_level:,})" if lead.runs_level else ""
    return f"in {lead.runs_ahead:,} of {lead.runs:,} runs against {difference.worse}{level}"


def _what_would_settle_it(runs: int | None) -> str:
    return f" If the lead holds, {runs:,} runs would settle it." if runs else ""


def sweep_verdict(sweep: Sweep, results: Sequence[Result]) -> Verdict:
    if unfinished := sum(not result.runs for result in results):
        return Verdict(f"No verdict yet: {unfinished:,} of {len(results):,} results have no runs.")
    if sweep.asks_which_policy:
        return _winners_along(sweep, sweep.compare_in_each_world(results))
    verdict = comparison_verdict(sweep.compare_settings(results), sweep.per_round)
    varied = [sweep.policies[column].name for column in sweep.varied_policies()]
    if len(varied) == len(sweep.policies):
        return verdict
    scope = f"This compares the settings of {listed(varied)} only."
    return Verdict(f"{verdict.sentence} {scope}", verdict.runs_needed, verdict.remark)


def _winners_along(sweep: Sweep, comparisons: dict[tuple[Any, ...], Comparison]) -> Verdict:
    """Neighbouring values of the last target that have the same winner make one stretch."""
    *outer_targets, target = (target.name for target in sweep.world_targets)
    won, undecided = [], []
    stretches = groupby(sorted(comparisons), lambda at: (at[:-1], comparisons[at].winner))
    for (outer_values, winner), points in stretches:
        first, *rest = (spelled(values[-1]) for values in points)
        stretch = f"{first} to {rest[-1]}" if rest else first
        for name, value in zip(outer_targets, outer_values, strict=True):
            stretch += f" (with {name} = {spelled(value)})"
        if winner:
            won.append(f"{winner} at {target} = {stretch}")
        else:
            undecided.append(stretch)
    sentences = []
    if won:
        if len(won) > MOST_STRETCHES:
            won = [*won[:MOST_STRETCHES], "and more in the table"]
        words = Words.of(sweep.judge)
        sentences.append(f"{words.best.capitalize()} {words.measure}: {'; '.join(won)}.")
    if undecided:
        sentences.append(f"No policy is shown to be best at {target} = {listed(undecided)}.")
    needs = (each.runs_needed for each in comparisons.values() if each.runs_needed)
    needed = min(needs, default=None)
    if needed:
        sentences.append(f"If the leads hold, {needed:,} runs would settle more.")
    return Verdict(" ".join(sentences), needed)


def caveats(results: Sequence[Result]) -> list[str]:
    """What would keep each policy from doing its job in this world."""
    notes = []
    for result in results:
        notes += world_notes(result.job.world)
        notes += policy_caveats(result.job.world, [result.job.policy])
        notes += shortfall_notes(result)
        notes += stopping.stopping_notes(result)
    return list(dict.fromkeys(notes))


def world_notes(world: World) -> list[str]:
    if isinstance(world, LogWorld):
        return log_notes(world.log)
    return [BY_REWARD] if world.judged_by_reward else []


def policy_caveats(world: World, policies: Sequence[Contender]) -> list[str]:
    found = ((policy.name, policy.kind.caveat(world, policy.values)) for policy in policies)
    return [f"{name}: {caveat}" for name, caveat in found if caveat]


def sweep_notes(sweep: Sweep, results: Sequence[Result]) -> list[str]:
    lone_members = [
        f"{target.name} moves only {target.member}, which is one of a group. "
        f"{target.group} moves them all."
        for target in sweep.targets
        if target.member
    ]
    return lone_members + caveats(results)[:MOST_CAVEATS]
