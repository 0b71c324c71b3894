"""Guesses which columns say how each arm did."""

from core.data.guess import Guess, either
from core.data.looks import SUMMARY_ROLES, Kind, Look
from core.data.options import MEASURES, SUMMARIES, Role, Roles
from core.data.words import CLICKS, CONVERSIONS, DEEDS, HINTS, RATES, Hint, plain, says

OUTCOMES = (Hint.SUCCESSES, Hint.AMOUNT)
MANY_TRIALS = 10  # With so many in every row, it is no log of each user's visits.
NO_OUTCOME = (
    "no column says how each arm did. A summary needs successes, a rate, or a mean with its "
    "standard deviation: sums of money will not do"
)


def guess_measures(looks: list[Look], given: Roles, arm: Look) -> Guess:
    measures = [look for look in looks if look.is_measure]
    summary = _summary(looks, given, arm)
    could_be_log = arm.repeats or any(map(_is_called_reward, measures))
    if given.keys() & MEASURES or not could_be_log:
        return summary or _unnamed_counts(measures, given)
    if not (summary and summary.roles):
        return _log(looks)
    by_role = {
        role: look for look in looks for role in summary.roles if summary.roles[role] == look.name
    }
    successes, trials = by_role.get(Role.SUCCESSES), by_role.get(Role.TRIALS)
    has_many_trials = trials and trials.low >= MANY_TRIALS
    if successes and successes.kind is Kind.BINARY and not has_many_trials:
        doubt = f'"{successes.name}" could be rewards, or a summary\'s successes'
        return Guess({Role.REWARD: successes.name}, doubt)
    return summary


def _is_outcome(look: Look) -> bool:
    return look.hint in OUTCOMES or says(look.name, DEEDS)


def _is_called_reward(look: Look) -> bool:
    return plain(look.name) in ("reward", "rewards")


def _summary(looks: list[Look], given: Roles, arm: Look) -> Guess | None:
    measures = [look for look in looks if look.is_measure]
    found: dict[Role, list[Look]] = {role: [] for role in MEASURES}
    for look in measures:
        if look.kind is Kind.PERCENTAGES:
            found[Role.RATE].append(look)
        elif look.hint in SUMMARY_ROLES and not _may_be_money(look):
            found[SUMMARY_ROLES[look.hint]].append(look)
    if not found[Role.TRIALS] and Role.TRIALS not in given:
        found[Role.TRIALS] = _stand_ins_for_trials(looks, found[Role.SUCCESSES], given, arm)
        found[Role.SUCCESSES] = [s for s in found[Role.SUCCESSES] if s not in found[Role.TRIALS]]
    rest = [look for look in measures if look not in found[Role.TRIALS]]
    is_summary = not arm.repeats or any(look.hint is Hint.TIME for look in looks)
    if is_summary and len(rest) == 1 and not rest[0].hint and rest[0].kind is Kind.COUNTS:
        found[Role.SUCCESSES] = rest  # Beside the trials, the only count needs no name.

    for shape in SUMMARIES:
        missing = [role for role in shape if role not in given]
        if given.keys() & MEASURES <= set(shape) and all(found[role] for role in missing):
            choices = {role: found[role] for role in missing}
            roles = {role: looks[0].name for role, looks in choices.items()}
            return Guess(roles, _doubt_about(choices))
    return None


def _doubt_about(choices: dict[Role, list[Look]]) -> str | None:
    for role, looks in choices.items():
        if len(looks) > 1:
            return f"the {role} could be {either(looks)}"
        name = looks[0].name
        if role is Role.RATE and not (says(name, RATES) or says(name, HINTS[Hint.SUCCESSES])):
            return f'"{name}" may not be the rate of success'
    return None


def _may_be_money(look: Look) -> bool:
    """Conversions can be shared out in fractions, but "sales" of 12.50 are a sum of money."""
    has_fractions = look.hint is Hint.SUCCESSES and look.kind is Kind.NUMBERS
    return has_fractions and not says(look.name, CONVERSIONS)


def _stand_ins_for_trials(
    looks: list[Look], successes: list[Look], given: Roles, arm: Look
) -> list[Look]:
    """Clicks are the trials of what follows a click, and "visitor" can head a count."""
    if not arm.repeats and (people := [x for x in looks if x.hint is Hint.USER and x.is_numeric]):
        return people
    clicks = [x for x in successes if x.kind is Kind.COUNTS and says(x.name, CLICKS)]
    later = [look for look in successes if look not in clicks]
    is_log = any(look.hint is Hint.USER for look in looks)
    if clicks and not is_log and (later or Role.SUCCESSES in given):
        return [click for click in clicks if all(click.low >= look.high for look in later)]
    return []


def _unnamed_counts(measures: list[Look], given: Roles) -> Guess:
    """With no help from their names, the larger count is likelier the trials."""
    counts = [look for look in measures if look.is_plain_count]
    counts.sort(key=lambda look: -look.high)
    other = Role.FAILURES if Role.FAILURES in given else Role.TRIALS
    missing = [role for role in (other, Role.SUCCESSES) if role not in given]
    if given.keys() & {Role.MEAN, Role.SD, Role.RATE}:
        return Guess(None, "a rate needs its trials, and a mean its trials and standard deviation")
    if len(counts) < len(missing):
        if rate := next((look for look in measures if look.kind is Kind.PERCENTAGES), None):
            return Guess(
                None, f'"{rate.name}" needs the trials, as counts in a column of their own'
            )
        return Guess(None, NO_OUTCOME)
    roles = {role: look.name for role, look in zip(missing, counts, strict=False)}
    return Guess(roles, "the names do not say which columns count trials, successes or failures")


def _log(looks: list[Look]) -> Guess:
    measures = [look for look in looks if look.is_measure]
    users = [look for look in looks if look.hint is Hint.USER]
    has_traffic = any(look.hint is Hint.TRIALS and look.kind is Kind.COUNTS for look in measures)
    if not measures or (
        has_traffic and not users and all(m.kind is not Kind.BINARY for m in measures)
    ):
        return _unnamed_counts(measures, {})
    measures.sort(key=lambda look: (not _is_outcome(look), look.kind is not Kind.BINARY))
    exact = [look for look in measures if _is_called_reward(look)]
    reward = (exact or measures)[0]
    roles = {Role.REWARD: reward.name}
    if exact:
        return Guess(roles)
    if len(measures) > 1:
        return Guess(roles, f"the reward could be {either(measures)}")
    if reward.kind is Kind.BINARY:
        return Guess(roles)
    # A "visitor" could be a count of them, and a column of words could hold the outcome.
    rivals = [look for look in looks if look.is_label and look.groups_rows and not reward.hint]
    if reward.kind is Kind.COUNTS:
        rivals += [
            user for user in users if user.is_numeric and not plain(user.name).endswith("id")
        ]
    if rivals or reward.hint in (Hint.RATE, Hint.MEAN):
        return Guess(roles, f'"{reward.name}" may not be the reward of a single pull')
    return Guess(roles)
