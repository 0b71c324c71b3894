"""What a sweep varies, read from texts such as `ucb1.c=0.1,1` or `arms.E.p=0:1:11`."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.basics import limits
from core.basics.problems import InputError, Place, one_line, suggestion
from core.basics.typed_numbers import read_numbers
from core.experiment.arm_entries import arm_names, group_names
from core.experiment.model import Document
from core.experiment.policy_entries import policy_kind, policy_names
from core.experiment.schema import FEEDBACK, SETTINGS
from core.maths.parameters import Choice, Flag, Parameter, Quantity, Whole, parameters_of
from core.world.distributions import ARM_KINDS

RANGE = re.compile(r"([^:]+):([^:]+):\s*(\d+)\s*(:\s*log)?", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    """A setting that can vary. `place` leads to it in the document."""

    name: str
    parameter: Parameter
    place: Place
    policy: str | None = None  # The only policy that it affects, if it does not affect them all.
    member: str | None = None  # The only arm that it affects, of an entry that makes several.
    group: str | None = None  # The name of the target that varies all of those.

    def affects(self, policy_name: str) -> bool:
        return self.policy in (None, policy_name)


@dataclass(frozen=True)
class Variation:
    target: Target
    values: list[Any]


def targets(document: Document) -> dict[str, Target]:
    """All that a sweep can vary, by name."""
    found = [Target("rounds", SETTINGS["rounds"], ("rounds",))]
    found += [Target(key, parameter, ("feedback", key)) for key, parameter in FEEDBACK.items()]
    found += [*_policy_targets(document), *_arm_targets(document)]
    return {
        each.name: each for each in found if isinstance(each.parameter, Quantity | Choice | Flag)
    }


def _policy_targets(document: Document) -> list[Target]:
    found = []
    for index, name in enumerate(policy_names(document)):
        entry = document["policies"][index]
        if (kind := policy_kind(entry)) and entry.get("enabled", True):
            for key, parameter in parameters_of(kind).items():
                found.append(Target(f"{name}.{key}", parameter, ("policies", index, key), name))
    return found


def _arm_targets(document: Document) -> list[Target]:
    """Whole entries come first, and then the single members of those that make several arms."""
    entries, members = [], []
    named = zip(group_names(document), arm_names(document), strict=True)
    for index, (group, names) in enumerate(named):
        kind = ARM_KINDS[document["arms"][index]["kind"].strip().lower()]
        for key, parameter in parameters_of(kind).items():
            whole = Target(f"arms.{group}.{key}", parameter, ("arms", index, key))
            entries.append(whole)
            if len(names) > 1:
                members += [
                    Target(f"arms.{name}.{key}", parameter, whole.place, None, name, whole.name)
                    for name in names
                ]
    return entries + members


def read_variation(text: str, document: Document) -> Variation:
    """Read TARGET=1,2,3, or TARGET=FROM:TO:COUNT with :log at the end for a log range."""
    name, equals, values = (part.strip() for part in text.rpartition("="))
    if not equals:
        raise InputError(f'"{text}" needs values, as in rounds=100,1000 or rounds=100:10000:5:log')
    target = _find(one_line(name), document)
    try:
        given = _read_values(values, target.parameter)
    except InputError as error:
        raise InputError(f"{target.name}: {error}") from None
    return Variation(target, list(dict.fromkeys(given)))


def _find(name: str, document: Document) -> Target:
    """The only policy of a kind also goes by that kind, and A–D is A-D."""
    known = targets(document)
    owner, _, key = name.rpartition(".")
    entries = zip(policy_names(document), document.get("policies", []), strict=True)
    alike = [each for each, entry in entries if (k := policy_kind(entry)) and k.kind == owner]
    by_kind = f"{alike[0]}.{key}" if len(alike) == 1 else name
    for spelling in (name, by_kind, name.replace("–", "-")):
        if spelling in known:
            return known[spelling]
    raise InputError(f'"{name}" is nothing that can vary. {suggestion(name, known)}')


def _read_values(text: str, parameter: Parameter) -> list[Any]:
    if not isinstance(parameter, Quantity):
        words = (word.strip().lower() for word in re.split("[,;]", text))
        return [_checked({"true": True, "false": False}.get(w, w), parameter) for w in words]
    whole = isinstance(parameter, Whole)
    if not (match := RANGE.fullmatch(text)):
        return [_checked(value, parameter) for value in read_numbers(text, whole=whole)]
    low, high = (_checked(parameter.read(end), parameter) for end in match.group(1, 2))
    spaced = _spaced(low, high, int(match[3]), log=bool(match[4]))
    return [round(value) for value in spaced] if whole else spaced


def _checked(value: Any, parameter: Parameter) -> Any:
    if (clean := parameter.clean(value)) is None:
        raise InputError(f'must be {parameter.allowed}, not "{value}"')
    return clean


def _spaced(low: float, high: float, count: int, log: bool) -> list[float]:
    if not 2 <= count <= limits.SWEEP_POINTS:
        raise InputError(f"a range needs from 2 to {limits.SWEEP_POINTS:,} numbers")
    if log and min(low, high) <= 0:
        raise InputError("a log range must lie above 0")
    values = (np.geomspace if log else np.linspace)(low, high, count)
    for digits in range(3 if log else 6, 16):  # As short as they can be, and still evenly spaced.
        rounded = np.array([float(f"{value:.{digits}g}") for value in values])
        if (np.abs(rounded - values) <= np.abs(np.gradient(values)) / 20).all():
            break
    return [low, *rounded[1:-1].tolist(), high]


def suggested_values(parameter: Parameter) -> str:
    """Values to start from, as `read_variation` reads them."""
    if parameter is SETTINGS["rounds"]:
        return "100:10000:5:log"
    if parameter in FEEDBACK.values():
        return "1:100:5:log"
    if isinstance(parameter, Quantity):
        return f"{parameter.slider[0]:g}:{parameter.slider[1]:g}:11"
    return ", ".join(parameter.options) if isinstance(parameter, Choice) else "true, false"
