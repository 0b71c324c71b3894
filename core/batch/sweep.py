"""Sweeps: the same experiment over a grid of one or two settings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product
from typing import Any

from core.basics import limits
from core.basics.formatting import spelled
from core.basics.memory import check_memory
from core.basics.problems import InputError
from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.runner import RESULT_BYTES_PER_RUN
from core.batch.verdicts import Comparison, Contestant, Judge, compare
from core.experiment.files import Source
from core.experiment.model import Document, Experiment
from core.experiment.resolve import resolve
from core.experiment.schema import SETTINGS
from core.experiment.variations import Target, Variation, read_variation
from core.experiment.varying import most_arms, steady_policy_names, with_values
from core.maths.evidence import RISK
from core.policies.contender import Contender

ARM_BYTES = 2000  # What one arm of one point takes, once it is resolved.


@dataclass(frozen=True)
class Point:
    """`settings` has a value under each target's name, and `jobs` an index for each policy."""

    settings: dict[str, Any]
    experiment: Experiment
    jobs: list[int]


class Sweep:
    """The last variation changes fastest from point to point.

    `targets` call each policy as the results do, and `variations` as the document does.
    """

    def __init__(self, source: Source, variations: Sequence[Variation]) -> None:
        _check_size(source.document, variations)
        self.source, self.variations = source, variations
        given = [variation.target for variation in variations]
        names = steady_policy_names(source.document, given)
        self.targets = [_under_steady_name(target, names) for target in given]
        self.points: list[Point] = []
        self.jobs: list[Job] = []
        self._job_indices: dict[tuple[str, str], int] = {}  # By policy name and settings.
        base = _with_fixed_names(source.document, names)
        for values in product(*(variation.values for variation in variations)):
            self._add_point(base, values)
        self.policies = self.points[0].experiment.policies

    @classmethod
    def read(cls, source: Source, texts: Sequence[str]) -> "Sweep":
        """Each text is like "ucb1.c=1,2"."""
        return cls(source, [read_variation(text, source.document) for text in texts])

    def _add_point(self, base: Document, values: tuple[Any, ...]) -> None:
        settings = {target.name: v for target, v in zip(self.targets, values, strict=True)}
        document = with_values(base, self.targets, values)
        place = _spelled_settings(self.targets, settings)
        experiment = resolve(document, self.source.folder).strictly(f"At {place}")
        jobs = []
        for policy in experiment.policies:
            # A policy runs once for each of the settings that affect it, not once at every point.
            affecting = [target for target in self.targets if target.affects(policy.name)]
            key = policy.name, _spelled_settings(affecting, settings)
            if key not in self._job_indices:
                self._job_indices[key] = len(self.jobs)
                self.jobs.append(Job(experiment.world, policy, experiment.runs, with_curves=False))
            jobs.append(self._job_indices[key])
        self.points.append(Point(settings, experiment, jobs))

    def spelled(self, point: Point) -> str:
        return _spelled_settings(self.targets, point.settings)

    def baseline_column(self, policy: Contender) -> int:
        """Of one of the document's policies, to set the others against."""
        if len(self.policies) == 1:
            raise InputError(f"A baseline needs another policy, and {policy.name} is the only one")
        return [each.entry for each in self.policies].index(policy.entry)

    def saved_baseline(self) -> int | None:
        """The column of the policy that the document names as the baseline, if it names one."""
        experiment = self.source.experiment()
        if not experiment.sweep_baseline:
            return None
        try:
            return self.baseline_column(experiment.policy(experiment.sweep_baseline))
        except InputError as error:
            raise InputError(f"{self.source.name}: sweep.baseline: {error}") from None

    def values_as_given(self, point: Point) -> dict[str, Any]:
        """Its settings, under the names that the document gives them."""
        names = (variation.target.name for variation in self.variations)
        return dict(zip(names, point.settings.values(), strict=True))

    @property
    def job_settings(self) -> list[str]:
        """The settings that affect each job, in words."""
        return [settings for _, settings in self._job_indices]

    @property
    def per_round(self) -> bool:
        """Where the rounds vary, totals are divided by them. Rates and stopping times are not."""
        rounds_vary = any(target.place == ("rounds",) for target in self.targets)
        return rounds_vary and self.judge in (Judge.REGRET, Judge.REWARD)

    @cached_property
    def judge(self) -> Judge:
        return Judge.of(self.jobs)

    @property
    def world_targets(self) -> list[Target]:
        return [target for target in self.targets if target.policy is None]

    @property
    def asks_which_policy(self) -> bool:
        """Whether the question is who wins in each of several worlds, and not which point wins."""
        has_rivals = len(self.policies) > 1 or len(self.world_targets) < len(self.targets)
        return bool(self.world_targets) and has_rivals

    def varied_policies(self, baseline: int | None = None) -> list[int]:
        """The columns whose results, or differences from a baseline, can vary among the points."""
        varied = [
            column
            for column, policy in enumerate(self.policies)
            if any(target.affects(policy.name) for target in self.targets)
        ]
        if baseline in varied:
            return [column for column in range(len(self.policies)) if column != baseline]
        return varied

    def table(self, results: Sequence[Result]) -> list[list[Result]]:
        """The jobs' results, as a row for each point and a column for each policy."""
        return [[results[job] for job in point.jobs] for point in self.points]

    def compare_policies(self, results: Sequence[Result]) -> list[Comparison]:
        """At each point. The points share the risk, so all their winners hold together."""
        return [compare(point, RISK / len(self.points)) for point in self.table(results)]

    def compare_in_each_world(self, results: Sequence[Result]) -> dict[tuple[Any, ...], Comparison]:
        """Every policy, at each of its settings. The keys are the values of `world_targets`."""
        worlds: dict[tuple[Any, ...], dict[str, Result]] = {}
        for point, outcomes in zip(self.points, self.table(results), strict=True):
            values = tuple(point.settings[target.name] for target in self.world_targets)
            for policy, result in zip(self.policies, outcomes, strict=True):
                own_targets = [target for target in self.targets if target.policy == policy.name]
                name = _spelled_settings(own_targets, point.settings) or policy.name
                worlds.setdefault(values, {})[name] = result
        risk = RISK / len(worlds)
        return {
            values: compare(list(named.values()), risk, list(named))
            for values, named in worlds.items()
        }

    def compare_settings(self, results: Sequence[Result]) -> Comparison:
        """Each varied policy at each of its settings, against all the others."""
        contestants = []
        # The name of a policy need not be repeated, if it alone is varied.
        of_one_policy = len(self.varied_policies()) == 1
        for (policy, settings), job in self._job_indices.items():
            if settings:
                named = any(target.policy == policy for target in self.targets)
                name = settings if named else f"{policy} at {settings}"
                if named and of_one_policy:
                    name = self._own_settings(job)
                scale = self.scale(results[job])
                contestants.append(Contestant.of(results[job], name, self.judge, scale))
        return Comparison(contestants, RISK / max(len(contestants) - 1, 1), self.judge)

    def _own_settings(self, job: int) -> str:
        """Such as "c = 2", where the whole name is "ucb1.c = 2"."""
        point = next(point for point in self.points if job in point.jobs)
        return ", ".join(
            f"{target.place[-1] if target.policy else target.name} = "
            f"{spelled(point.settings[target.name])}"
            for target in self.targets
        )

    def scale(self, result: Result) -> float:
        """What that result's totals are multiplied by, to compare them with other points'."""
        return 1 / result.job.world.rounds if self.per_round else 1.0


def _check_size(document: Document, variations: Sequence[Variation]) -> None:
    overlap = any(one.target.holds(other.target) for one, other in permutations(variations, 2))
    if len(variations) not in (1, 2) or overlap:
        raise InputError("A sweep varies one thing, or two different things")
    size = math.prod(len(variation.values) for variation in variations)
    if size > limits.SWEEP_POINTS:
        raise InputError(f"That makes {size:,} points, and the limit is {limits.SWEEP_POINTS:,}")
    arms = min(most_arms(document, variations), limits.ARMS)
    runs = SETTINGS["runs"].clean(document.get("runs")) or 0
    check_memory({"fewer points": size * (arms * ARM_BYTES + runs * RESULT_BYTES_PER_RUN)})


def _spelled_settings(targets: Sequence[Target], settings: dict[str, Any]) -> str:
    return ", ".join(f"{target.name} = {spelled(settings[target.name])}" for target in targets)


def _under_steady_name(target: Target, names: Sequence[str]) -> Target:
    if target.policy is None:
        return target
    _, entry, key = target.place
    name = names[int(entry)]
    return replace(target, name=f"{name}.{key}", policy=name)


def _with_fixed_names(document: Document, names: Sequence[str]) -> Document:
    """A policy's default name would change with its parameters. Branches play no part."""
    named = zip(document.get("policies", []), names, strict=True)
    kept = {key: value for key, value in document.items() if key not in ("branches", "sweep")}
    return kept | {"policies": [entry | {"name": name} for entry, name in named]}
