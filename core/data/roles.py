"""Gives the columns their roles, where names and values leave no doubt."""

from dataclasses import dataclass, replace

from core.basics.formatting import listed
from core.data.doubt import Doubt
from core.data.looks import SUMMARY_ROLES, Kind, Look, look_at
from core.data.misfits import misfit
from core.data.options import LOG, MEASURES, SUMMARIES, Options, Role, Roles
from core.data.sheet import Sheet
from core.data.table import arm_columns
from core.data.words import CLICKS, CONVERSIONS, HINTS, Hint, hint_of, plain, says

ARM_HINTS = (Hint.ARM, Hint.MAYBE_ARM)
OUTCOMES = (Hint.SUCCESSES, Hint.AMOUNT)
NO_ARM = "there is no arm column. If it holds one arm's figures, give a file for each arm"
NO_OUTCOME = (
    "no column says how each arm did. A summary needs successes, a rate, or a mean with its "
    "standard deviation: sums of money will not do"
)


@dataclass(frozen=True)
class Guess:
    """The likeliest roles, if there are any, and why they are not certain."""

    roles: Roles | None
    doubt: str | None = None


def settle(sheet: Sheet, options: Options) -> Options:
    """The options, with the arm and its measures named, or else with `table` set."""
    options.check()
    given = {role: sheet.column(name).name for role, name in options.named.items()}
    options = options.with_columns(given)
    if options.table or (Role.ARM in given and _has_measures(given)):
        return options
    sheet = sheet.without_footer()
    looks = [look_at(column) for column in sheet.columns]
    if not _has_measures(given) and (cause := misfit(sheet, looks)):
        raise Doubt(f"{sheet.name}: {cause}")
    could_be_table = not given and _could_be_table(sheet, looks)
    if could_be_table and _is_surely_table(looks[len(looks) - len(arm_columns(sheet)) :]):
        return replace(options, table=True)

    guess = _guess(sheet, looks, given)
    answers = [] if guess.roles is None else [options.with_columns(guess.roles)]
    if not guess.doubt:
        return answers[0]
    if could_be_table and not any(look.hint is Hint.TRIALS for look in looks):
        answers.append(replace(options, table=True))
    raise Doubt(f"{sheet.name}: {guess.doubt}", answers, looks)


def with_extras(sheet: Sheet, options: Options) -> Options:
    """Adds the date, the user and the propensity, where just one column has such a name."""
    wanted = {Role.DATE: Hint.TIME, Role.USER: Hint.USER}
    if Role.REWARD in options.columns:
        wanted[Role.PROPENSITY] = Hint.PROPENSITY
    free = [name for name in sheet.header if name not in options.named.values()]
    for role, hint in wanted.items():
        names = [name for name in free if hint_of(name) is hint]
        if role is Role.DATE:
            names = _date_columns(sheet, names)
        if len(names) == 1 and role not in options.columns:
            options = options.with_columns({role: names[0]})
    return options


def _date_columns(sheet: Sheet, names: list[str]) -> list[str]:
    """Full dates are better than numbered days. Hours and durations are neither."""
    dated = [name for name in names if look_at(sheet.column(name)).kind is Kind.DATES]
    return dated[:1] or [name for name in names if plain(name) not in ("time", "hour")]


def _has_measures(roles: Roles) -> bool:
    return any(roles.keys() >= set(shape) for shape in (LOG, *SUMMARIES))


def _could_be_table(sheet: Sheet, looks: list[Look]) -> bool:
    arms = looks[len(looks) - len(arm_columns(sheet)) :]
    has_ids = any(look.hint in (Hint.USER, Hint.ROW_NUMBER, Hint.IDENTIFIER) for look in arms)
    numeric = all(look.is_numeric for look in arms)
    return len(arms) > 1 and numeric and not has_ids and not sheet.origin_column


def _is_surely_table(arms: list[Look]) -> bool:
    """A table's columns are alike: none stands out as the arm, the reward or the traffic."""
    if all(look.hint in ARM_HINTS for look in arms):
        return True
    if any(look.hint in (Hint.ARM, Hint.TRIALS) or _is_just_a_hint(look) for look in arms):
        return False
    codes = [look for look in arms if look.is_code and look.distinct > 2]
    if 0 < len(codes) < len(arms):
        return False
    counts = [look for look in arms if look.kind is Kind.COUNTS]
    dwarfs_another = counts and max(c.low for c in counts) > 5 * min(c.high for c in counts) > 0
    return not dwarfs_another


def _is_just_a_hint(look: Look) -> bool:
    """Whether it is called "reward", say, as against "Reward A"."""
    return look.hint in OUTCOMES and bool(HINTS[look.hint].fullmatch(plain(look.name)))


def _guess(sheet: Sheet, looks: list[Look], given: Roles) -> Guess:
    free = [look for look in looks if look.name not in given.values()]
    if Role.ARM in given:
        arms, doubt = [look for look in looks if look.name == given[Role.ARM]], None
    else:
        arms, doubt = _arms(free, sheet.origin_column)
    if not arms:
        return Guess(None, NO_ARM)
    arm = arms[0]
    others = [look for look in free if look is not arm and look.name != sheet.origin_column]
    measures = Guess({}) if _has_measures(given) else _measures(others, given, arm)
    if measures.roles is None:
        return measures
    roles = given | {Role.ARM: arm.name} | measures.roles
    if Role.ARM not in given and Role.REWARD not in roles and arm.repeats:
        doubt = doubt or _split_by(others, arm)
    return Guess(roles, doubt or measures.doubt)


def _arms(looks: list[Look], origin_column: str | None) -> tuple[list[Look], str | None]:
    """The columns that could name the arm, the likeliest first, and any doubt."""
    named = [look for look in looks if look.hint is Hint.ARM and look.kind is not Kind.EMPTY]
    hinted = [look for look in looks if look.hint is Hint.MAYBE_ARM and Role.ARM in look.roles]
    origins = [look for look in looks if look.name == origin_column]
    labels = [look for look in looks if look.is_label and look not in hinted + origins]
    if any(look.groups_rows for look in hinted + origins + labels):
        labels = [look for look in labels if look.groups_rows]  # The rest are notes or IDs.
    arms = named or (hinted or origins) + labels
    arms = [look for look in arms if look.distinct > 1] or origins or arms
    if len(arms) > 1:
        return arms, f"the arm could be {_either(arms)}"
    if arms:
        return arms, None
    codes = [look for look in looks if look.is_code and look.hint is None]
    return codes, f"{_either(codes)} may number the arms" if codes else None


def _split_by(others: list[Look], arm: Look) -> str | None:
    """Adding up a summary's rows is wrong if they count the same trials in several ways."""
    labels = [look for look in others if look.is_label and look.hint is not Hint.TEST]
    splits = [look for look in labels if look.groups_rows]
    if not splits:
        return None
    return f'the rows of each "{arm.name}" may be added up, or chosen by {_either(splits)}'


def _measures(looks: list[Look], given: Roles, arm: Look) -> Guess:
    measures = [look for look in looks if look.is_measure]
    summary = _summary(looks, given, arm)
    if given.keys() & MEASURES or not arm.repeats:
        return summary or _unnamed_counts(measures, given)
    if summary and summary.roles:
        successes = [look for look in measures if look.name == summary.roles.get(Role.SUCCESSES)]
        if not successes or successes[0].kind is not Kind.BINARY:
            return summary
        name = successes[0].name
        return Guess({Role.REWARD: name}, f'"{name}" could be rewards, or a summary\'s successes')
    return _log(looks)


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
            unsure = [role for role in missing if len(found[role]) > 1]
            doubt = f"the {unsure[0]} could be {_either(found[unsure[0]])}" if unsure else None
            return Guess({role: found[role][0].name for role in missing}, doubt)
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
    counts = [x for x in measures if x.kind is Kind.COUNTS and x.hint is not Hint.AMOUNT]
    counts.sort(key=lambda look: -look.high)
    other = Role.FAILURES if Role.FAILURES in given else Role.TRIALS
    missing = [role for role in (other, Role.SUCCESSES) if role not in given]
    if given.keys() & {Role.MEAN, Role.SD, Role.RATE}:
        return Guess(None, "a rate needs its trials, and a mean its trials and standard deviation")
    if len(counts) < len(missing):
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
    measures.sort(key=lambda look: (look.hint not in OUTCOMES, look.kind is not Kind.BINARY))
    exact = [look for look in measures if plain(look.name) in ("reward", "rewards")]
    reward = (exact or measures)[0]
    roles = {Role.REWARD: reward.name}
    if exact:
        return Guess(roles)
    if len(measures) > 1:
        return Guess(roles, f"the reward could be {_either(measures)}")
    if reward.kind is Kind.BINARY:
        return Guess(roles)
    # Any of these could be a count of visitors, or an outcome in words.
    rivals = [
        x
        for x in users
        if x.is_numeric and reward.kind is Kind.COUNTS and not plain(x.name).endswith("id")
    ]
    rivals += [look for look in looks if look.is_label and look.groups_rows and not reward.hint]
    if rivals or reward.hint in (Hint.RATE, Hint.MEAN):
        return Guess(roles, f'"{reward.name}" may not be the reward of a single pull')
    return Guess(roles)


def _either(looks: list[Look]) -> str:
    return listed([f'"{look.name}"' for look in looks], conjunction="or")
