"""Reads the `[[arms]]` of a document."""

from functools import cache
from math import isclose
from string import ascii_uppercase

from core.basics import limits
from core.experiment.arm_values import read_new_values, read_value
from core.experiment.entries import Entry
from core.experiment.model import Document
from core.experiment.schema import DRIFT_KINDS
from core.maths.parameters import LARGEST, Parameter, Quantity, parameters_of
from core.world.arm import Arm, Change, Collected, History
from core.world.distributions import ARM_KINDS, Distribution
from core.world.drift import Drift, Motion
from core.world.features import Features

DRIFTING_KEYS = ("p", "mean")


@cache
def default_name(index: int) -> str:
    """A ... Z, AA, AB, ..."""
    laps, letter = divmod(index, len(ascii_uppercase))
    prefix = default_name(laps - 1) if laps else ""
    return prefix + ascii_uppercase[letter]


def arm_names(document: Document) -> list[list[str]]:
    """The names of the arms that each entry makes, even where the entries have problems."""
    names: list[list[str]] = []
    made = 0
    for entry in Entry.top(document).tables("arms"):
        name = entry.get("name")
        # One arm past the limit is enough to show that there are too many.
        room = max(1, limits.ARMS + 1 - made)
        count = min(entry.get("count"), room)
        if not name:
            names.append([default_name(made + i) for i in range(count)])
        elif count == 1:
            names.append([name])
        else:
            names.append([f"{name} {i + 1}" for i in range(count)])
        made += count
    return names


def group_names(document: Document) -> list[str]:
    """What each entry's arms are called together: by its name, or else as in A-D."""
    groups = []
    for entry, names in zip(Entry.top(document).tables("arms"), arm_names(document), strict=True):
        if len(names) == 1:
            groups.append(names[0])
        else:
            groups.append(entry.get("name") or f"{names[0]}-{names[-1]}")
    return groups


def arm_kind(content: Document) -> type[Distribution] | None:
    """The class for an entry, whatever other mistakes it has."""
    return ARM_KINDS.get(str(content.get("kind")).strip().lower())


def drifting_parameter(kind: type[Distribution]) -> str | None:
    """The parameter that a drift moves, if this kind has one."""
    return next((key for key in parameters_of(kind) if key in DRIFTING_KEYS), None)


def read_arms(top: Entry, features: Features) -> tuple[Arm, ...]:
    names = arm_names(top.content)
    if sum(map(len, names)) > limits.ARMS:
        top.complain(f"there are more than the limit of {limits.ARMS:,}", "arms")
        return ()
    arms: list[Arm] = []
    taken: set[str] = set()
    for entry, own_names in zip(top.tables("arms"), names, strict=True):
        repeated = [name for name in own_names if name in taken]
        if repeated:
            entry.complain(f'another arm is already named "{repeated[0]}"', "name")
        taken.update(own_names)
        if arm := _read_arm(entry, features):
            arms += [arm.named(name) for name in own_names]
    if not top.content.get("arms"):
        top.complain("there are none. Add at least one arm, or a reward table", "arms")
    return tuple(arms)


def _read_arm(entry: Entry, features: Features) -> Arm | None:
    if not entry.sound and not entry.content:  # It is no table, and that has been said.
        return None
    kind = entry.choose("kind", ARM_KINDS)
    if not kind:
        return None
    parameters = parameters_of(kind)
    entry.check_keys(parameters)
    entry.get("count")  # Only to check it: `arm_names` does the counting.
    arm = Arm(
        entry.get("name"),
        kind,
        {key: read_value(entry, key, each, features) for key, each in parameters.items()},
        _read_history(entry),
        _read_changes(entry, kind, features),
        _read_drift(entry, kind),
        _read_collected(entry),
    )
    if entry.sound:
        check_arm(entry, arm)
    if entry.sound:
        _check_history(entry, arm)
    return arm if entry.sound else None


def _read_history(entry: Entry) -> History:
    if "history" not in entry.content:
        return History()
    return History(**entry.table("history").read())


def _read_collected(entry: Entry) -> Collected | None:
    if "collected" not in entry.content:
        return None
    collected = Collected(**entry.table("collected").read())
    if entry.sound and collected.conversions > collected.visitors:
        entry.complain("there are more conversions than visitors", "collected", "conversions")
    return collected


def _read_changes(entry: Entry, kind: type[Distribution], features: Features) -> tuple[Change, ...]:
    changes: dict[int, Change] = {}
    for change in entry.tables("changes"):
        round = change.get("round")
        if change.sound and round in changes:
            change.complain(f"round {round:,} already has a change", "round")
        changes[round] = Change(round, read_new_values(change, kind, features))
    return tuple(changes[round] for round in sorted(changes))


def _read_drift(entry: Entry, kind: type[Distribution]) -> Drift | None:
    if "drift" not in entry.content:
        return None
    drift = entry.table("drift")
    key = drifting_parameter(kind)
    if not key:
        drift.complain(f"needs a p or a mean to move, and a {kind.kind} arm has neither")
        return None
    if isinstance(entry.content.get(key), str):
        drift.complain(f"cannot move a formula. Put round in the formula for {key} instead")
        return None
    motion = drift.choose("kind", {name: Motion[name.upper()] for name in DRIFT_KINDS})
    if motion is None:
        return None
    values = drift.all_parameters(DRIFT_KINDS[motion.name.lower()], required=True)
    period = values.pop("period", 1.0)
    [size] = values.values()  # Each kind of drift has its own word for its size.
    moved = parameters_of(kind)[key]
    assert isinstance(moved, Quantity)
    return Drift(key, motion, size, period, moved.low, moved.high)


def check_arm(entry: Entry, arm: Arm) -> None:
    """Check that no draw, change or drift can take the arm's parameters out of bounds."""
    parameters = parameters_of(arm.kind)
    for stage in arm.stages():
        for key, reach in arm.reaches(stage).items():
            parameter = parameters[key]
            beyond = _value_out_of_bounds(parameter, reach)
            if beyond is not None:
                entry.complain(f"must stay {parameter.allowed}, but could reach {beyond:g}", key)
                return
    if arm.formulas:  # What they come to is checked in every round.
        return
    for extreme in arm.extremes:
        if flaw := extreme.flaw():
            varying = f"as its parameters vary, it could be that {flaw}"
            entry.complain(flaw if arm.steady else varying)
            return


def _value_out_of_bounds(parameter: Parameter, reach: tuple[float, ...]) -> float | None:
    """A bound of ±LARGEST stands for no bound, so even a normal draw keeps within it."""
    if not isinstance(parameter, Quantity):
        return None
    if max(min(reach), -LARGEST) < parameter.low:
        return min(reach)
    if min(max(reach), LARGEST) > parameter.high:
        return max(reach)
    return None


def _check_history(entry: Entry, arm: Arm) -> None:
    pulls, total = arm.history.pulls, arm.history.reward
    low, high = arm.support() if pulls else (0, 0)
    average = total / max(pulls, 1)
    if not isclose(average, min(max(average, low), high)):
        entry.complain(f"{pulls:,} pulls of this arm cannot total {total:g}", "history", "reward")
