"""Sweeps: the same experiment over a grid of one or two settings."""

import copy
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, product
from typing import Any

import numpy as np

from core import limits
from core.arms import ARM_KINDS
from core.batch.chunks import Job
from core.batch.results import Result, Summary, summarise
from core.batch.runner import RESULT_BYTES_PER_RUN
from core.experiment.arm_entries import arm_names
from core.experiment.editing import split_arms
from core.experiment.files import Source
from core.experiment.model import Document, Experiment
from core.experiment.policy_entries import policy_kind, policy_names
from core.experiment.resolve import FEEDBACK, SETTINGS, resolve
from core.formatting import listed, number
from core.memory import check_memory
from core.native.compiled import Floats
from core.parameters import Choice, Flag, Parameter, Quantity, Whole, parameters_of
from core.problems import InputError, suggestion

ARM_BYTES = 2000  # What one arm of one point takes, once it is resolved.
RANGE = re.compile(r"([^:]+):([^:]+):\s*(\d+)\s*(:\s*log)?", re.IGNORECASE)


@dataclass(frozen=True)
class Axis:
    target: str
    values: list[Any]


def targets(document: Document) -> dict[str, Parameter]:
    """All that a sweep can vary, by the name that it takes."""
    found: dict[str, Parameter] = {}
    for name, entry in zip(policy_names(document), document.get("policies", []), strict=True):
        if (kind := policy_kind(entry)) and entry.get("enabled", True):
            found |= {f"{name}.{key}": p for key, p in parameters_of(kind).items()}
    for names, entry in zip(arm_names(document), document.get("arms", []), strict=True):
        parameters = parameters_of(ARM_KINDS[entry["kind"].strip().lower()]).items()
        found |= {f"arms.{name}.{key}": p for name in names for key, p in parameters}
    simple = {name: p for name, p in found.items() if isinstance(p, Quantity | Choice | Flag)}
    return {"rounds": SETTINGS["rounds"]} | FEEDBACK | simple


def parse_axis(text: str, document: Document) -> Axis:
    """Read TARGET=1,2,3, or TARGET=FROM:TO:COUNT with :log at the end for a log range."""
    target, equals, values = (part.strip() for part in text.rpartition("="))
    if not equals:
        raise InputError(f'"{text}" needs values, as in rounds=100,1000 or rounds=100:10000:5:log')
    known = targets(document)
    target = target if target in known else _by_kind(target, document)
    if target not in known:
        raise InputError(f'"{target}" is nothing that can vary. {suggestion(target, known)}')
    parameter = known[target]
    if match := RANGE.fullmatch(values):
        low, high = (_clean(target, parameter, _typed(end)) for end in match.group(1, 2))
        given = _range(target, low, high, int(match[3]), bool(match[4]))
        given = [round(value) for value in given] if isinstance(parameter, Whole) else given
    else:
        given = [_typed(word) for word in values.split(",")]
    return Axis(target, list(dict.fromkeys(_clean(target, parameter, value) for value in given)))


def _by_kind(target: str, document: Document) -> str:
    """The only policy of a kind also goes by that kind."""
    owner, _, key = target.rpartition(".")
    entries = zip(policy_names(document), document.get("policies", []), strict=True)
    names = [name for name, entry in entries if (k := policy_kind(entry)) and k.kind == owner]
    return f"{names[0]}.{key}" if len(names) == 1 else target


def suggested_values(parameter: Parameter) -> str:
    """Values to start from, as `parse_axis` reads them."""
    if parameter is SETTINGS["rounds"]:
        return "100:10000:5:log"
    if parameter in FEEDBACK.values():
        return "1:100:5:log"
    if isinstance(parameter, Quantity):
        return f"{parameter.slider[0]:g}:{parameter.slider[1]:g}:11"
    return ", ".join(parameter.options) if isinstance(parameter, Choice) else "true, false"


def _typed(word: str) -> Any:
    try:
        return float(word)
    except ValueError:
        return {"true": True, "false": False}.get(word.strip().lower(), word.strip())


def _clean(target: str, parameter: Parameter, value: Any) -> Any:
    if (clean := parameter.clean(value)) is None:
        raise InputError(f'{target} must be {parameter.allowed}, not "{value}"')
    return clean


def _range(target: str, low: Any, high: Any, count: int, log: bool) -> list[Any]:
    if not 2 <= count <= limits.SWEEP_POINTS or isinstance(low, str | bool):
        raise InputError(f"{target}: a range needs from 2 to {limits.SWEEP_POINTS:,} numbers")
    if log and min(low, high) <= 0:
        raise InputError(f"{target}: a log range must lie above 0")
    values = (np.geomspace if log else np.linspace)(low, high, count)
    for digits in range(3 if log else 6, 16):  # As short as they can be, and still evenly spaced.
        rounded = np.array([float(f"{value:.{digits}g}") for value in values])
        if (np.abs(rounded - values) <= np.abs(np.gradient(values)) / 20).all():
            break
    return [low, *rounded[1:-1].tolist(), high]


class Sweep:
    """`points` holds the settings and the experiment of each grid point, the last axis fastest."""

    def __init__(self, source: Source, axes: Sequence[Axis]) -> None:
        if not 1 <= len(axes) == len({axis.target for axis in axes}) <= 2:
            raise InputError("A sweep varies one thing, or two different things")
        if (size := math.prod(len(axis.values) for axis in axes)) > limits.SWEEP_POINTS:
            raise InputError(
                f"That makes {size:,} points, and the limit is {limits.SWEEP_POINTS:,}"
            )
        arms = sum(map(len, arm_names(source.document)))
        runs = SETTINGS["runs"].clean(source.document.get("runs")) or 0
        check_memory({"fewer points": size * (arms * ARM_BYTES + runs * RESULT_BYTES_PER_RUN)})
        self.source, self.axes = source, axes
        base = _addressable(source.document, axes)
        self.points: list[tuple[dict[str, Any], Experiment]] = []
        for values in product(*(axis.values for axis in axes)):
            settings = {axis.target: value for axis, value in zip(axes, values, strict=True)}
            resolution = resolve(_varied(base, settings), source.folder)
            place = ", ".join(f"{target}={value}" for target, value in settings.items())
            self.points.append((settings, resolution.strictly(f"At {place}")))

        # A policy that a setting does not touch runs once, not once at every point.
        self.jobs: list[Job] = []
        self._job_of: dict[tuple[Any, ...], int] = {}
        for settings, experiment in self.points:
            for policy in experiment.policies:
                key = self._key(settings, policy.name)
                if self._job_of.setdefault(key, len(self.jobs)) == len(self.jobs):
                    self.jobs.append(Job(experiment.world, policy, experiment.runs, False))

    def _key(self, settings: dict[str, Any], name: str) -> tuple[Any, ...]:
        return name, *(value for target, value in settings.items() if touches(target, name))

    def table(self, results: Sequence[Result]) -> list[list[Result]]:
        """The jobs' results, as a row for each point and a column for each policy."""
        return [
            [results[self._job_of[self._key(settings, p.name)]] for p in experiment.policies]
            for settings, experiment in self.points
        ]

    def costs(self, results: Sequence[Result]) -> Floats:
        """Mean regret, by point and policy. Where the rounds vary, it is regret per round."""
        return np.array([[summary.mean for summary in point] for point in self.summaries(results)])

    @property
    def per_round(self) -> bool:
        return any(axis.target == "rounds" for axis in self.axes)

    def summaries(self, results: Sequence[Result]) -> list[list[Summary]]:
        def summary(result: Result) -> Summary:
            regret = result.regret if result.runs else np.array([np.nan])
            return summarise(regret / result.job.world.rounds if self.per_round else regret)

        return [[summary(result) for result in point] for point in self.table(results)]

    def varied_policies(self) -> list[int]:
        """The columns whose results can differ from point to point."""
        names = enumerate(policy.name for policy in self.points[0][1].policies)
        return [i for i, name in names if any(touches(axis.target, name) for axis in self.axes)]

    def verdict(self, results: Sequence[Result]) -> str:
        varied = self.varied_policies()
        costs = self.costs(results)[:, varied]
        if np.isnan(costs).all():
            return ""
        names = [self.points[0][1].policies[column].name for column in varied]
        if self.per_round and len(self.axes) == 1:
            horizons = zip(
                self.axes[0].values, np.nan_to_num(costs, nan=np.inf).argmin(axis=1), strict=True
            )
            spans = [
                (names[leader], [rounds for rounds, _ in span])
                for leader, span in groupby(sorted(horizons), lambda h: h[1])
            ]
            wins = [
                f"{name} at {r[0]:,}{f' to {r[-1]:,}' if r[1:] else ''} rounds" for name, r in spans
            ]
            return f"Least mean regret: {'; '.join(wins)}."
        point, column = np.unravel_index(np.nanargmin(costs), costs.shape)
        place = ", ".join(
            f"{target} = {spelled(value)}" for target, value in self.points[point][0].items()
        )
        measure = "regret per round" if self.per_round else "regret"
        least = number(costs[point, column])
        rivals = "" if len(varied) == len(self.points[0][1].policies) else f" of {listed(names)}"
        winner = f"for {names[column]} " if len(names) > 1 else ""
        return f"Least mean {measure}{rivals}: {least}, {winner}at {place}."


def spelled(setting: str | float, digits: int = 15) -> str:
    return str(setting).lower() if isinstance(setting, str | bool) else number(setting, digits)


def touches(target: str, policy_name: str) -> bool:
    owner = target.rpartition(".")[0]
    return owner in ("", policy_name) or owner.startswith("arms.")


def _addressable(document: Document, axes: Sequence[Axis]) -> Document:
    """A copy in which names stay put as parameters change, and varied arms stand alone."""
    document = copy.deepcopy({k: v for k, v in document.items() if k != "branches"})
    for name, entry in zip(policy_names(document), document["policies"], strict=True):
        entry["name"] = name
    owners = {axis.target.rpartition(".")[0] for axis in axes}
    for index, names in reversed(list(enumerate(arm_names(document)))):
        if any(f"arms.{name}" in owners for name in names):
            document = split_arms(document, index)
    return document


def _varied(base: Document, settings: dict[str, Any]) -> Document:
    document = dict(base)
    for target, value in settings.items():
        owner, _, key = target.rpartition(".")
        if target in FEEDBACK:
            document["feedback"] = document.get("feedback", {}) | {key: value}
            continue
        if not owner:
            document[key] = value
            continue
        policies = policy_names(base)
        if owner in policies:
            section, index = "policies", policies.index(owner)
        else:
            section, index = "arms", arm_names(base).index([owner.removeprefix("arms.")])
        entries = document[section] = list(document[section])
        entries[index] = entries[index] | {key: value}
    return document
