"""Reads lessons from their files."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.basics import limits
from core.basics.problems import InputError, Problem, suggestion
from core.basics.storage import RESOURCES, read_text
from core.course.lessons import Answer, Goal, Lesson, Pointer, Prediction, Setting, Step, Task
from core.experiment.entries import Entry
from core.experiment.files import Source, open_example
from core.experiment.model import Document, Experiment
from core.experiment.schema import RUN
from core.experiment.shapes import ListOf, Shape, Texts, Word
from core.maths.parameters import Flag, Name, Number, Text, Whole

LESSONS = RESOURCES / "lessons"
MOST_STEPS, MOST_ANSWERS = 20, 5

PROSE = Text("", "A paragraph or two", longest=1000)
ROUND = Whole(0, "A round", low=0, high=limits.ROUNDS)
COUNT = Whole(0, "How many", low=1, high=10_000)
# What a step does not set, it keeps from the step before.
CARRIED = {
    "run": RUN,
    "round": ROUND,
    "truth": Flag(True, "Whether the true means are on show"),
    "speed": Number(None, "The rounds a second of Play", low=0.5, high=100_000),
}
WAIT = Shape({"round": ROUND, "pulls": COUNT, "draws": COUNT, "policy": Word()})
ANSWER = Shape(
    {"text": Name("", "The answer"), "right": Flag(False, "Whether it is"), "reply": PROSE},
    required=("text",),
)
# Only the tests read these: they work out each number, and try each claim.
CHECKS: dict[str, Shape | Texts] = {"numbers": Shape({}), "claims": Texts("mean('A') > 0")}
STEP = Shape(
    {
        "title": Name("", "The step's heading"),
        **dict.fromkeys(("text", "task", "question", "after"), PROSE),
        **dict.fromkeys(("experiment", "view", "policy", "point", "machine"), Word()),
        **CARRIED,
        "show": Texts("stage"),
        "wait": WAIT,
        "answers": ListOf(ANSWER, MOST_ANSWERS),
        **CHECKS,
    },
    required=("title", "text"),
)
LESSON = Shape(
    {
        "title": Name("", "What the lesson is called"),
        "summary": Name("", "What it teaches, in a line"),
        "order": Whole(1, "Its place in the course", low=1, high=10_000),
        "experiments": Shape({}),
        "numbers": Shape({}),
        "steps": ListOf(STEP, MOST_STEPS),
    },
    required=("title", "summary", "order"),
)


@dataclass(frozen=True)
class ViewParts:
    """The names of the panels that a step may show, and of controls that are always there."""

    panels: Collection[str]
    controls: Collection[str] = ()


def read_course(views: Mapping[str, ViewParts]) -> list[Lesson]:
    """The lessons in teaching order."""
    lessons = [read_lesson(path, views) for path in sorted(LESSONS.glob("*.toml"))]
    return sorted(lessons, key=lambda lesson: lesson.order)


def read_lesson(path: Path, views: Mapping[str, ViewParts]) -> Lesson:
    try:
        document = tomllib.loads(read_text(path, limits.EXPERIMENT_FILE_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not valid TOML: {error}") from None
    problems: list[Problem] = []
    top = Entry(document, LESSON, (), problems)
    about = top.read()
    experiments = top.table("experiments")
    sources = {
        name: _source(Entry(content, Shape({}), ("experiments", name), problems).content, path)
        for name, content in experiments.content.items()
    }
    steps: list[Step] = []
    if sources:
        setting = Setting(next(iter(sources.values())))
        for entry in top.tables("steps"):
            steps.append(_step(entry, _setting(entry, setting, sources, views), views))
            setting = _left_by(steps[-1])
    if not steps:
        top.complain("a lesson needs at least one of [experiments.NAME], and one of [[steps]]")
    if problems:
        raise InputError("\n".join(f"{path.name}: {problem}" for problem in problems))
    return Lesson(path.stem, about["title"], about["summary"], about["order"], tuple(steps))


def _source(document: Document, path: Path) -> Source:
    """A whole experiment, or an `example` and the keys that differ from it."""
    if "example" not in document:
        return Source(document, path)
    changes = dict(document)
    return open_example(changes.pop("example")).overridden(**changes)


def _setting(
    entry: Entry, before: Setting, sources: Mapping[str, Source], views: Mapping[str, ViewParts]
) -> Setting:
    given = entry.content
    changes: dict[str, Any] = {key: entry.get(key) for key in CARRIED if key in given}
    if "experiment" in given:
        source = entry.choose("experiment", sources) or before.source
        before = replace(before, source=source, policy="", run=1, round=0)
    if "view" in given:
        changes["view"] = _word(entry, "view", views) or before.view
    if "show" in given:
        changes["panels"] = entry.texts("show")
    if "policy" in given:
        changes["policy"] = _policy(entry, before.source.experiment())
    setting = replace(before, **changes)
    known = views[setting.view].panels
    for panel in setting.panels:
        if panel not in known:
            entry.complain(f'{setting.view} has no "{panel}". {suggestion(panel, known)}', "show")
    return setting


def _left_by(step: Step) -> Setting:
    """Where the learner stands once the step's task is done."""
    if step.task and step.task.goal is Goal.ROUND:
        return replace(step.setting, round=step.task.count)
    if step.task and step.task.goal is Goal.POLICY:
        return replace(step.setting, policy=step.task.policy)
    return step.setting


def _step(entry: Entry, setting: Setting, views: Mapping[str, ViewParts]) -> Step:
    entry.check_keys()
    experiment = setting.source.experiment()
    if setting.round > experiment.world.rounds:
        entry.complain(f"is past the last round, {experiment.world.rounds:,}", "round")
    task, prediction = _task(entry, setting, experiment), _prediction(entry)
    if task and prediction:
        entry.complain("has both a task and a question. Give each a step of its own")
    if bool(task or prediction) != bool(entry.get("after")):
        entry.complain("must follow each task and each question, and nothing else", "after")
    pointer = None
    if "machine" in entry.content:
        arms = {name: index for index, name in enumerate(experiment.world.names)}
        pointer = Pointer("stage", entry.choose("machine", arms))
    elif "point" in entry.content:
        pointer = Pointer(_word(entry, "point", [*setting.panels, *views[setting.view].controls]))
    title, text, after = entry.get("title"), entry.get("text"), entry.get("after")
    return Step(title, text, setting, pointer, task, prediction, after)


def _task(entry: Entry, setting: Setting, experiment: Experiment) -> Task | None:
    instruction, wait = entry.get("task"), entry.table("wait")
    if not (instruction or wait.content):
        return None
    counts = wait.read()
    goals = [goal for goal in Goal if goal in wait.content]
    if not instruction or len(goals) != 1:
        entry.complain(f"needs a task in words, and a wait for one of {', '.join(Goal)}")
        return None
    [goal] = goals
    if goal is Goal.POLICY:
        return Task(instruction, goal, policy=_policy(wait, experiment))
    first, last = setting.round + 1, experiment.world.rounds
    if goal is not Goal.DRAWS and not first <= counts[goal] <= last:
        wait.complain(f"must be from {first:,} to {last:,}, or the task cannot be done", goal)
    return Task(instruction, goal, counts[goal])


def _prediction(entry: Entry) -> Prediction | None:
    question = entry.get("question")
    answers = tuple(Answer(**each.read()) for each in entry.tables("answers"))
    if not (question or answers):
        return None
    if not question or len(answers) < 2 or sum(answer.right for answer in answers) != 1:
        entry.complain("needs a question, and two answers or more, of which one is right")
    return Prediction(question, answers)


def _policy(entry: Entry, experiment: Experiment) -> str:
    return _word(entry, "policy", [policy.name for policy in experiment.policies])


def _word(entry: Entry, key: str, known: Collection[str]) -> str:
    return entry.choose(key, {word: word for word in known}) or ""


def lesson_named(course: Sequence[Lesson], name: str) -> Lesson:
    """By its file's name, or its number in the course."""
    for number, lesson in enumerate(course, 1):
        if name in (lesson.name, str(number)):
            return lesson
    hint = suggestion(name, [lesson.name for lesson in course])
    raise InputError(f'There is no lesson "{name}". {hint}')
