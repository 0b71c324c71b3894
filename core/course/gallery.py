"""The examples in teaching order, each with a question, a picture and a place to open at."""

import json
from dataclasses import dataclass

from core.basics.formatting import number
from core.experiment.entries import Entry
from core.experiment.files import EXAMPLES, Source, example_names, open_example
from core.experiment.model import Experiment
from core.experiment.resolve import resolve
from core.world.arm import Arm

# scripts/write_gallery.py plays the examples, so that showing their pictures need not.
SKETCHES = EXAMPLES / "sketches.json"


@dataclass(frozen=True)
class Opening:
    """Where an example's notes point. `plot` is also the one that its picture shows."""

    view: str
    policy: str
    run: int
    round: int
    panel: str
    plot: str


@dataclass(frozen=True)
class Machine:
    label: str  # Its true mean, or a sign that it has no single one.
    level: float  # From 0 to 1, beside the other arms.


@dataclass(frozen=True)
class Sketch:
    """A line for each policy, with its heights from 0 to 1 at even steps."""

    caption: str
    lines: dict[str, list[float]]


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    question: str
    order: int
    source: Source


@dataclass(frozen=True)
class Picture:
    machines: list[Machine]
    experiment: Experiment
    sketch: Sketch | None


def _about(source: Source) -> Entry:
    return Entry.top(source.document).table("gallery")


def exhibits() -> list[Exhibit]:
    found = []
    for name in example_names():
        source = open_example(name)
        about, title = _about(source), source.document["title"]
        found.append(Exhibit(name, title, about.get("question"), about.get("order"), source))
    return sorted(found, key=lambda exhibit: exhibit.order)


def opening(source: Source) -> Opening:
    about = _about(source)
    keys = ("view", "policy", "run", "round", "panel", "plot")
    return Opening(**{key: about.get(key) for key in keys})


def pictures(shown: list[Exhibit]) -> dict[str, Picture]:
    """By name. Nothing is played or compiled. An example with no sketch has only its machines."""
    sketches = json.loads(SKETCHES.read_text("utf-8"))
    made = {}
    for exhibit in shown:
        if experiment := resolve(exhibit.source.document, exhibit.source.folder).experiment:
            sketch = Sketch(**sketches[exhibit.name]) if exhibit.name in sketches else None
            made[exhibit.name] = Picture(_machines(experiment.world.arms), experiment, sketch)
    return made


def _machines(arms: tuple[Arm, ...]) -> list[Machine]:
    means = [arm.typical[0].expectation() if arm.steady else None for arm in arms]
    known = [mean for mean in means if mean is not None]
    low, high = min([0, *known]), max([0, *known])
    machines = []
    for arm, mean in zip(arms, means, strict=True):
        if mean is None:
            machines.append(Machine("↕" if arm.changes or arm.drift else "?", 0))
        else:
            machines.append(Machine(number(mean, 2), (mean - low) / (high - low or 1)))
    return machines
