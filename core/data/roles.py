"""Gives the columns their roles, where names and values leave no doubt."""

from dataclasses import replace

from core.basics.problems import InputError
from core.data.dates import holds_dates, is_date
from core.data.doubt import Doubt
from core.data.guess import Guess, either
from core.data.looks import Kind, Look, look_at
from core.data.measure_roles import OUTCOMES, guess_measures
from core.data.misfits import misfit, not_a_deviation
from core.data.options import LOG, OFF, SUMMARIES, Options, Role, Roles
from core.data.outcome_rows import with_counts_of_outcomes
from core.data.rate_trials import with_trials_of_rate
from core.data.sheet import Sheet
from core.data.table import arm_columns
from core.data.unnamed import propensity_by_values, user_by_values
from core.data.words import HINTS, Hint, hint_of, plain

ARM_HINTS = (Hint.ARM, Hint.MAYBE_ARM)
NO_ARM = "there is no arm column. If it holds one arm's figures, give a file for each arm"


def settle(sheet: Sheet, options: Options) -> Options:
    """The options, with the arm and its measures named, or else with `table` set."""
    options.check()
    given = {role: sheet.column(name).name for role, name in options.named.items()}
    options = options.with_columns(given)
    if Role.SD in given and hint_of(given[Role.SD]) is Hint.STANDARD_ERROR:
        raise InputError(f"{sheet.name}: {not_a_deviation(given[Role.SD])}")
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
    """Adds the date, the user and the propensity, where just one column can be meant."""
    wanted = {Role.DATE: Hint.TIME, Role.USER: Hint.USER}
    if Role.REWARD in options.columns:
        wanted[Role.PROPENSITY] = Hint.PROPENSITY
    is_log = {Role.ARM, Role.REWARD} <= options.columns.keys()
    free = [name for name in sheet.header if name not in options.named.values()]
    for role, hint in wanted.items():
        names = [name for name in free if hint_of(name) is hint]
        if role is Role.DATE and role not in options.columns:
            names = _date_columns(sheet, names)
            if not any(holds_dates(sheet.column(name)) for name in names):
                names = _dates_by_value(sheet, options) or names
        elif len(names) != 1 and role not in options.columns and is_log:
            by_values = user_by_values if role is Role.USER else propensity_by_values
            names = by_values(sheet, options)
        if len(names) == 1 and role not in options.columns:
            options = options.with_columns({role: names[0]})
    return options


def _date_columns(sheet: Sheet, names: list[str]) -> list[str]:
    """Full dates are better than numbered days. Hours and durations are neither."""
    dated = [name for name in names if look_at(sheet.column(name)).could_be_dates]
    return dated[:1] or [name for name in names if plain(name) not in ("time", "hour")]


def _dates_by_value(sheet: Sheet, options: Options) -> list[str]:
    """A summary's only dates say when its rows were counted. A log's could be birthdays."""
    looks = [look_at(column) for column in sheet.free_columns(options) if is_date(column[0])]
    dated = [look for look in looks if look.kind is Kind.DATES and look.distinct > 1]
    arm = options.columns.get(Role.ARM)
    if not (dated and arm and look_at(sheet.column(arm)).repeats):
        return []
    if Role.REWARD in options.columns:  # One with gaps is the time of an outcome.
        dated = [look for look in dated if holds_dates(sheet.column(look.name))]
    names = [look.name for look in dated]
    if len(names) > 1 or (names and Role.REWARD in options.columns):
        answers = [options.with_columns({Role.DATE: name}) for name in [*names, OFF]]
        raise Doubt(f"{sheet.name}: is {either(dated)} when the arms were shown?", answers)
    return names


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
    measures = Guess({}) if _has_measures(given) else guess_measures(others, given, arm)
    if measures.roles is None:
        return measures
    roles = given | {Role.ARM: arm.name} | measures.roles
    if Role.ARM not in given and Role.REWARD not in roles and arm.repeats:
        doubt = doubt or _split_by(others, arm)
    guess = Guess(roles, doubt or measures.doubt)
    if Role.RATE in roles and Role.TRIALS not in given:
        return with_trials_of_rate(sheet, others, guess, roles)
    binary = [look for look in others if look.is_measure and look.kind is Kind.BINARY]
    if Role.REWARD in measures.roles and not doubt and len(binary) == 1:
        return with_counts_of_outcomes(sheet, others, guess, roles)
    return guess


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
        return arms, f"the arm could be {either(arms)}"
    if arms:
        return arms, None
    unnamed = [look for look in looks if look.hint in (None, Hint.TEST)]
    codes = [look for look in unnamed if look.is_code]
    subjects = [look for look in looks if look.could_be_subject_lines]
    if subjects and not codes:
        return subjects, f"{either(subjects)} may name the arms"
    if not codes and any(look.hint in OUTCOMES for look in looks):
        codes = [look for look in unnamed if look.kind in (Kind.BINARY, Kind.COUNTS)]
    return codes, f"{either(codes)} may number the arms" if codes else None


def _split_by(others: list[Look], arm: Look) -> str | None:
    """Adding up a summary's rows is wrong if they count the same trials in several ways."""
    labels = [look for look in others if look.is_label and look.hint is not Hint.TEST]
    splits = [look for look in labels if look.groups_rows]
    if not splits:
        return None
    example = f"--where {splits[0].name}={splits[0].examples[0]}"
    return (
        f'the rows of each "{arm.name}" may be added up, or chosen by {either(splits)} ({example})'
    )
