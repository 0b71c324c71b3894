"""Advice in words: the verdict, and notes on what is amiss."""

from math import ceil

from core.advice.advice import Advice
from core.advice.leads import RISK
from core.advice.verdict import FEWEST_REWARDS, MOST_GROWTH, Outcome
from core.basics.formatting import counted, in_full, listed, number, percent

NEARLY_EVEN = 0.8  # An arm with this much of an even share hardly delays a forecast.
NO_JACKPOT = "This assumes no amount far larger than those seen."
IF_STEADY = "That is if no arm has good and bad days of its own, which only dates can show."


def advice_sentence(advice: Advice) -> str:
    is_settled = advice.verdict.outcome in (Outcome.CHOOSE, Outcome.TOO_ALIKE)
    if is_settled and not advice.is_rate:
        return f"{_outcome(advice)} {NO_JACKPOT}"
    return _outcome(advice)


def _outcome(advice: Advice) -> str:
    verdict = advice.verdict
    leader = advice.names[verdict.leader]
    match verdict.outcome:
        case Outcome.CHOOSE:
            return _choice(advice)
        case Outcome.UNDECIDED:
            return _undecided(advice)
        case Outcome.TOO_ALIKE:
            assert verdict.widest_gap is not None
            return (
                f"{_names(advice, [verdict.leader, *verdict.rivals])} are too alike for it to "
                f"matter: the gap is likely under {_amount(advice, verdict.widest_gap)}. "
                f"{_if_you_must(advice)}"
            )
        case Outcome.TOO_FEW_REWARDS:
            rivals = _names(advice, verdict.rivals)
            return (
                f"Keep testing: {leader} leads, but with under {FEWEST_REWARDS} {_unit(advice)}s, "
                f"{rivals} may not yet have shown a rare, large reward. {_if_you_must(advice)}"
            )
        case Outcome.TOO_FEW_DATES:
            return _too_few_dates(advice)
        case Outcome.NOT_SIDE_BY_SIDE:
            pair = f"{leader} and {advice.names[verdict.rivals[0]]}"
            event = "took in new users" if advice.by_user else "ran"
            apart = (
                f"No choice: {pair} never {event} on the same day, so time may explain any gap. "
                "Run them side by side, or if the days were alike, read the data without dates."
            )
            return f"{apart} {_if_you_must(advice)}" if advice.beliefs else apart
        case Outcome.TOTALS_DISAGREE:
            return _totals_disagree(advice)
        case Outcome.NO_VARIATION:
            return "All results are the same so far, so it is too early to say: keep an even split."
        case Outcome.NO_RIVAL:
            return f"There is only one arm with data, {leader}, so there is nothing to choose."


def _choice(advice: Advice) -> str:
    rivals = advice.verdict.rivals
    beaten = advice.names[rivals[0]] if len(rivals) == 1 else "every other arm shown"
    claim = "is lower than" if advice.lower_is_better else "beats"
    if advice.final:
        grounds = "in a two-sided test at 5%, which holds if this is your only look"
    else:
        grounds = "with at most a 5% risk of error, however often you have looked"
    choice = f"Choose {advice.choice}: it {claim} {beaten}, {grounds}."
    return choice if advice.shows_time else f"{choice} {IF_STEADY}"


def _too_few_dates(advice: Advice) -> str:
    leader, days = advice.names[advice.verdict.leader], advice.more_days
    doubt = (
        f"{leader} leads, but an arm can have good days by luck, and "
        f"{counted(len(advice.dates), 'date')} cannot rule that out"
    )
    pick = f"If you must pick now, take {leader}."
    if advice.final:
        return f"No winner: {doubt}. {pick} To learn more, plan a longer test."
    if days:
        doubt += f", so wait about {counted(ceil(days), 'more day')}"
    return f"Keep testing: {doubt}. {pick}"


def _totals_disagree(advice: Advice) -> str:
    pair = [advice.verdict.leader, advice.verdict.rivals[0]]
    leader, rival = (advice.names[arm] for arm in pair)
    rows, totals = (
        " against ".join(number(sums[arm] / advice.units[arm], 3) for arm in pair)
        for sums in (advice.trials, advice.totals)
    )
    return (
        f"No choice: {leader} leads by the mean of each user's rows, but {rival} by their total. "
        f"A user of {leader}, against one of {rival}, has {rows} trials and a total of {totals}. "
        "Decide which matters, and give a file with one row for each user, holding that figure."
    )


def _undecided(advice: Advice) -> str:
    verdict = advice.verdict
    leader = advice.names[verdict.leader]
    opening = "No winner" if advice.final else "Keep testing"
    rivals = _names(advice, verdict.rivals)
    if advice.expected_loss[verdict.rivals[0]] == advice.expected_loss[verdict.leader]:
        standing = f"{leader} and {advice.names[verdict.rivals[0]]} are level"
    else:
        standing = f"{leader} leads, but is not yet safely ahead of {rivals}"
    next_step = (
        "The test is over, so to learn more, plan a new one." if advice.final else _forecast(advice)
    )
    return f"{opening}: {standing}. {_if_you_must(advice)} {next_step}"


def _if_you_must(advice: Advice) -> str:
    leader = advice.verdict.leader
    chance = advice.p_best[leader]
    likely = "over 99.9%" if chance > 0.999 else percent(chance)
    # So high a chance beside "keep testing" needs a reason.
    caveat = " (if this were your only look)" if chance >= 1 - RISK and not advice.final else ""
    return (
        f"If you must pick now, take {advice.names[leader]}: it is {likely} likely to be the "
        f"best{caveat}, and the expected loss is {_amount(advice, advice.expected_loss[leader])}."
    )


def _forecast(advice: Advice) -> str:
    trials, days = advice.verdict.more_trials, advice.more_days
    in_the_race = {advice.verdict.leader, *advice.verdict.rivals}
    if starved := [arm for arm in advice.health.barely_shown if arm in in_the_race]:
        return f"To settle it, give more traffic to {_names(advice, starved)}."
    if trials is None:
        return f"At this gap, settling it would take over {MOST_GROWTH:,} times the data so far."
    rough = counted(ceil(float(f"{trials:.2g}")), f"more {_unit(advice)}")
    time = f" ({_time_needed(advice, days)})" if days else ""
    return f"If the gap holds, about {rough} for each of these arms would settle it{time}."


def _time_needed(advice: Advice, days: float) -> str:
    assert advice.slowest
    arm, part = advice.slowest
    name, evenly = advice.names[arm], f"{counted(ceil(days), 'day')} at this traffic"
    if part >= NEARLY_EVEN or (part > 0 and ceil(days / part) == ceil(days)):
        return evenly
    if part == 0:
        return f"{evenly} if they split it evenly, but {name} has had none of late"
    as_split = counted(ceil(days / part), "day")
    return f"{evenly} if they split it evenly, or up to {as_split} at {name}'s recent share"


def advice_notes(advice: Advice) -> list[str]:
    health, notes = advice.health, []
    if health.never_shown:
        notes.append(
            f"Never shown, and so left out of the choice: {_names(advice, health.never_shown)}. "
            "Such an arm could still be the best, and gets an even share next."
        )
    if health.barely_shown:
        notes.append(
            f"Barely shown, next to the other arms: {_names(advice, health.barely_shown)}. "
            "The figures for such an arm say little."
        )
    if health.broken_split:
        notes.append(_broken_split(advice, *health.broken_split))
    if health.split_shifted:
        notes.append(
            "The split changed from day to day, so the plain means can mislead. "
            "The adjusted means compare the arms within days."
        )
    if rivals := advice.unsteady_against:
        period = "day" if advice.timeline else "round"
        notes.append(
            f"The lead of {advice.names[advice.verdict.leader]} over {_names(advice, rivals)} "
            f"moves over time by more than chance. The evidence allows for that, so it takes "
            f"more {period}s to settle."
        )
    if advice.verdict.outcome is Outcome.TOO_FEW_DATES and len(advice.dates) == 1:
        notes.append("If the one date only labels a longer test, read the data without dates.")
    elif advice.verdict.outcome is Outcome.TOO_FEW_DATES and advice.final:
        notes.append("If you know that the gap is the same every day, read the data without dates.")
    if advice.awaits_large_amounts:
        notes.append(
            "A few large amounts that have not come yet could undo this lead. The verdict allows "
            "for them, but the chance of being best does not."
        )
    return notes + _user_notes(advice)


def _broken_split(advice: Advice, most: int, least: int) -> str:
    units = advice.units
    even = "a 50/50" if (units > 0).sum() == 2 else "an even"
    return (
        f"If this was meant to be {even} split, it is broken: {advice.names[most]} has "
        f"{number(units[most])} {_unit(advice)}s and {advice.names[least]} {number(units[least])}, "
        "which is beyond chance. Whatever caused that may also bias the result."
    )


def _user_notes(advice: Advice) -> list[str]:
    users = advice.users
    if not users or not users.repeated:
        return []
    crossed = f"Users in more than one arm: {users.crossed:,} of {users.count:,}."
    if not users.are_the_unit:
        return [f"{crossed} So each row, not each user, counts as evidence."]
    notes = [
        f"Users with repeated rows: {users.repeated:,} of {users.count:,}. "
        "Each user counts once, by the mean of their rows."
    ]
    if users.crossed:
        notes.append(f"{crossed} They count once in each, which blurs any gap.")
    return notes


def _names(advice: Advice, arms: list[int]) -> str:
    return listed([advice.names[arm] for arm in arms])


def _unit(advice: Advice) -> str:
    return "user" if advice.by_user else "trial"


def _amount(advice: Advice, gap: float) -> str:
    if advice.is_rate and gap < 1e-8:
        return "less than 0.01 in a million trials"
    if advice.is_rate and gap < 1e-5:
        return f"{number(1e6 * gap, 2)} in a million trials"
    if advice.is_rate:
        return f"{number(1000 * gap, 2)} in 1,000 trials"
    return f"{in_full(gap, 2)} a trial"
