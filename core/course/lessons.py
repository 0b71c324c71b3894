"""A lesson: steps, each of which sets a scene, says one thing and may wait for the learner."""

from dataclasses import dataclass
from enum import StrEnum

from core.experiment.files import Source


@dataclass(frozen=True)
class Setting:
    """What the window shows as a step begins. Without a `policy`, it explains the first."""

    source: Source
    view: str = "live"
    run: int = 1
    round: int = 0
    policy: str = ""
    truth: bool = True
    panels: tuple[str, ...] = ("stage",)
    speed: float | None = None


class Goal(StrEnum):
    ROUND = "round"  # The cursor reaches that round.
    PULLS = "pulls"  # The learner's own game has that many pulls.
    DRAWS = "draws"  # Matching has made that many draws.
    POLICY = "policy"  # That policy is chosen.


@dataclass(frozen=True)
class Task:
    instruction: str
    goal: Goal
    count: int = 0
    policy: str = ""


@dataclass(frozen=True)
class Answer:
    text: str
    right: bool
    reply: str  # What to say of this answer in particular.


@dataclass(frozen=True)
class Prediction:
    question: str
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class Pointer:
    """A panel or a control or, given an `arm`, that arm's machine on the stage."""

    part: str
    arm: int | None = None


@dataclass(frozen=True)
class Step:
    """`after` is said once the task is done or the prediction made."""

    title: str
    text: str
    setting: Setting
    pointer: Pointer | None = None
    task: Task | None = None
    prediction: Prediction | None = None
    after: str = ""


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    summary: str
    order: int
    steps: tuple[Step, ...]
