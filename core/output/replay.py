"""How much of a log a replay can keep, in words."""

from core.basics.formatting import aligned_rates, counted, in_full, listed
from core.batch.replays import Replays
from core.batch.results import Result
from core.world.log import Log

FEW_ROUNDS_AN_ARM = 20
SHARES_AS_CHANCES = "With no propensities, each arm's share of the rows is taken as its chance."


def log_summary(log: Log) -> str:
    kept = f"A policy can expect to keep {log.expected_matches:,.0f}."
    return f"{counted(log.rows, 'row')} of {counted(len(log.names), 'arm')}. {kept}"


def earned_sentence(log: Log) -> str:
    # Evaluate and the advice give a success rate in per cent.
    as_a_rate = f" ({aligned_rates([log.mean_reward])[0]})" if log.pays_wins else ""
    earned = f"The log itself earned {in_full(log.mean_reward)} a row{as_a_rate}."
    return f"{earned} {direction_sentence(log)}" if log.rewards_reversed else earned


def direction_sentence(log: Log) -> str:
    """For a log in which lower is better."""
    change = "0 and 1 are swapped" if log.pays_wins else "the rewards are negated"
    return f"Policies seek high rewards, so {change}."


def log_notes(log: Log) -> list[str]:
    """What the user should know before any run."""
    notes = _partly_offered_notes(log) + _stretch_notes(log) + few_rounds_notes(log)
    return notes if log.propensities_given else [SHARES_AS_CHANCES, *notes]


def _partly_offered_notes(log: Log) -> list[str]:
    if not log.partly_offered:
        return []
    arms = [f"{name} in about {share:.0%}" for name, share in log.partly_offered.items()]
    return [
        f"Not every arm was on offer in all the rows: {listed(arms, 4)} of them. A policy that "
        "picks such an arm passes over the rows without it, so it gets fewer rounds and this "
        "replay may mislead. Keep only the rows in which every arm was on offer."
    ]


def _stretch_notes(log: Log) -> list[str]:
    if log.stretches is None:
        return []
    return [
        f"The arm stays the same for many rows at a time, in {log.stretches.max() + 1:,} "
        "stretches, so each counts as one piece of evidence. A policy that changes arm passes "
        "over the rest of a stretch. `banditscope evaluate` uses every row."
    ]


def few_rounds_notes(log: Log) -> list[str]:
    if log.expected_matches >= FEW_ROUNDS_AN_ARM * len(log.names):
        return []
    return [
        f"Replay keeps only about {log.expected_matches:,.0f} of these {log.rows:,} rows, so a "
        f"policy has little time to learn about {counted(len(log.names), 'arm')}. "
        "`banditscope evaluate` uses every row."
    ]


def shortfall_notes(result: Result) -> list[str]:
    if result.job.world.has_truth or not result.runs:
        return []
    replays = Replays.of(result)
    has_its_own_note = replays.log.partly_offered or replays.log.stretches is not None
    if not replays.falls_short or has_its_own_note:
        return []
    return [
        f"{result.job.policy.name} matched {replays.matched.mean():,.0f} rows, where the "
        f"propensities promise about {replays.promised:,.0f}. Either they are wrong, or the rows "
        "are not in the order of time, so this replay may mislead."
    ]
