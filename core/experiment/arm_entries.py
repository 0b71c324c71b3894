"""Reads the `[[arms]]` of a document."""

from math import isclose
from string import ascii_uppercase
from typing import Any

from core.basics import limits
from core.experiment.entries import Entry
from core.experiment.model import Document
from core.maths.parameters import LARGEST, Name, Number, Parameter, Quantity, Whole, parameters_of
from core.world.arm import Arm, Change, History
from core.world.distributions import ARM_KINDS, Distribution
from core.world.drift import Drift, Motion
from core.world.values import Draw

NAME = Name("", "What it is called")
COUNT = Whole(1, "How many such arms there are", low=1, high=limits.ARMS)
ROUND = Whole(1, "The first round with the new values", low=1, high=limits.ROUNDS)
HISTORY: dict[str, Parameter] = {
    "pulls": Whole(0, "Pulls known before round 1", low=0, high=10**12),
    "reward": Number(0.0, "Their total reward"),
    "sd": Number(None, "The standard deviation of those rewards", low=0),
}
DRIFTS: dict[str, dict[str, Parameter]] = {
    "walk": {"sd": Number(0.01, "The standard deviation of each round's step", low=0)},
    "linear": {"to": Number(0.5, "The value in the last round")},
    "sine": {
        "amplitude": Number(0.1, "How far it swings either way"),
        "period": Number(200.0, "The rounds in one swing", low=1),
    },
}
DRAWS = {"uniform": "uniform", "normal": "gaussian", "beta": "beta"}


def default_name(index: int) -> str:
    """A ... Z, AA, AB, ..."""
    return (default_name(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def arm_names(document: Document) -> list[list[str]]:
    """The names of the arms that each entry makes, even where the entries have problems."""
    entries = Entry(document, (), []).tables("arms", limits.ARMS)
    names: list[list[str]] = []
    made = 0
    for entry in entries:
        name, count = entry.get("name", NAME), entry.get("count", COUNT)
        count = min(count, max(1, limits.ARMS + 1 - made))
        if name:
            names.append([name] if count == 1 else [f"{name} {i + 1}" for i in range(count)])
        else:
            names.append([default_name(made + i) for i in range(count)])
        made += count
    return names


def group_names(document: Document) -> list[str]:
    """What each entry's arms are called together: by its name, or else as in A-D."""
    entries = Entry(document, (), []).tables("arms", limits.ARMS)
    return [
        names[0] if len(names) == 1 else entry.get("name", NAME) or f"{names[0]}-{names[-1]}"
        for entry, names in zip(entries, arm_names(document), strict=True)
    ]


def read_arms(top: Entry) -> tuple[Arm, ...]:
    names = arm_names(top.content)
    if sum(map(len, names)) > limits.ARMS:
        top.complain(f"there are more than the limit of {limits.ARMS:,}", "arms")
        return ()
    arms: list[Arm] = []
    taken: set[str] = set()
    for entry, own_names in zip(top.tables("arms", limits.ARMS), names, strict=True):
        if twice := next((name for name in own_names if name in taken), None):
            entry.complain(f'another arm is already named "{twice}"', "name")
        taken.update(own_names)
        if arm := _read_arm(entry):
            arms += [arm.named(name) for name in own_names]
    if not top.content.get("arms"):
        top.complain("there are none. Add at least one arm, or a reward table", "arms")
    return tuple(arms)


def drifting_parameter(kind: type[Distribution]) -> str | None:
    return next((name for name in parameters_of(kind) if name in ("p", "mean")), None)


def _read_arm(entry: Entry) -> Arm | None:
    if not entry.sound and not entry.content:
        return None
    kind = entry.choose("kind", ARM_KINDS)
    if not kind:
        return None
    parameters = parameters_of(kind)
    entry.allow([*parameters, "kind", "name", "count", "history", "changes", "drift"])
    entry.get("count", COUNT)
    arm = Arm(
        entry.get("name", NAME),
        kind,
        {key: _read_value(entry, key, parameter) for key, parameter in parameters.items()},
        _read_history(entry),
        _read_changes(entry, kind),
        _read_drift(entry, kind),
    )
    if entry.sound:
        check_arm(entry, arm)
    if entry.sound:
        _check_history(entry, arm)
    return arm if entry.sound else None


def _read_value(entry: Entry, key: str, parameter: Parameter) -> Any:
    if not (isinstance(entry.content.get(key), dict) and isinstance(parameter, Number)):
        return entry.get(key, parameter, required=parameter.default is not None)
    draw = entry.table(key)
    if not (name := draw.choose("draw", DRAWS)):
        return None
    parameters = parameters_of(ARM_KINDS[name])
    value = Draw(ARM_KINDS[name], draw.read(parameters, required=parameters, also=["draw"]))
    if draw.sound and (flaw := value.distribution.flaw()):
        draw.complain(flaw)
    return value


def _read_history(entry: Entry) -> History:
    if "history" not in entry.content:
        return History()
    return History(**entry.table("history").read(HISTORY, required=["pulls", "reward"]))


def _read_changes(entry: Entry, kind: type[Distribution]) -> tuple[Change, ...]:
    changes: dict[int, Change] = {}
    for change in entry.tables("changes", 10_000):
        round = change.get("round", ROUND, required=True)
        if change.sound and round in changes:
            change.complain(f"round {round:,} already has a change", "round")
        changes[round] = Change(round, change.given(parameters_of(kind), also=["round"]))
    return tuple(changes[round] for round in sorted(changes))


def _read_drift(entry: Entry, kind: type[Distribution]) -> Drift | None:
    if "drift" not in entry.content:
        return None
    drift, name = entry.table("drift"), drifting_parameter(kind)
    if not name:
        drift.complain(f"needs a p or a mean to move, and a {kind.kind} arm has neither")
        return None
    motion = drift.choose("kind", {motion.name.lower(): motion for motion in Motion})
    if motion is None:
        return None
    parameters = DRIFTS[motion.name.lower()]
    size, period, *_ = (*drift.read(parameters, required=parameters, also=["kind"]).values(), 1.0)
    moved = getattr(kind, name)
    return Drift(name, motion, size, period, moved.low, moved.high)


def check_arm(entry: Entry, arm: Arm) -> None:
    """Check that no draw, change or drift can take the arm's parameters out of bounds."""
    for stage in arm.stages():
        for key, reach in arm.reaches(stage).items():
            parameter = getattr(arm.kind, key)
            if not isinstance(parameter, Quantity):
                continue
            lowest, highest = max(min(reach), -LARGEST), min(max(reach), LARGEST)
            if lowest < parameter.low or highest > parameter.high:
                beyond = min(reach) if lowest < parameter.low else max(reach)
                entry.complain(f"must stay {parameter.allowed}, but could reach {beyond:g}", key)
                return
    if flaw := next(filter(None, (extreme.flaw() for extreme in arm.extremes)), None):
        entry.complain(flaw if arm.steady else f"as its parameters vary, it could be that {flaw}")


def _check_history(entry: Entry, arm: Arm) -> None:
    pulls, total = arm.history.pulls, arm.history.reward
    low, high = arm.support() if pulls else (0, 0)
    average = total / max(pulls, 1)
    if not isclose(average, min(max(average, low), high)):
        entry.complain(f"{pulls:,} pulls of this arm cannot total {total:g}", "history", "reward")
