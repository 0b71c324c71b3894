"""Turns a document into an `Experiment`, or into the problems that stop it being one."""

from dataclasses import dataclass
from pathlib import Path

from core.basics import limits
from core.basics.problems import InputError, Problem, one_line
from core.data.table import read_table
from core.experiment.arm_entries import read_arms
from core.experiment.entries import Entry
from core.experiment.model import Document, Experiment
from core.experiment.policy_entries import read_branches, read_policies
from core.maths.parameters import Parameter, Text, Whole
from core.world.simulated import SimulatedWorld
from core.world.table import TableWorld
from core.world.world import World

FORMAT = 1
SETTINGS: dict[str, Parameter] = {
    "title": Text("", "What the experiment is called"),
    "notes": Text("", "What to look for", longest=20_000),
    "rounds": Whole(1000, "The pulls in one run", low=1, high=limits.ROUNDS),
    "runs": Whole(100, "How often Compare repeats the experiment", low=1, high=limits.RUNS),
    "seed": Whole(1, "Fixes the luck of every run", low=0, high=limits.SEED),
}
FEEDBACK: dict[str, Parameter] = {
    "batch": Whole(1, "Rewards are handed over every this many rounds", low=1, high=limits.ROUNDS),
    "delay": Whole(0, "The rounds that a reward takes to arrive", low=0, high=limits.ROUNDS),
}
TABLE_FILE = Text("", "A CSV file with a column for each arm", longest=4096)
SECTIONS = ("format", "arms", "table", "feedback", "policies", "branches", "sweep", "plan")


@dataclass(frozen=True)
class Resolution:
    """A problem with a policy or a branch leaves an experiment without it. Others leave none."""

    experiment: Experiment | None
    problems: list[Problem]

    def strictly(self, source: str) -> Experiment:
        """The experiment, provided that all of it can run."""
        problems = self.problems
        if self.experiment and not self.experiment.policies and not problems:
            problems = [Problem(("policies",), "there are none. Add or enable at least one")]
        if problems or not self.experiment:
            lines = [f"{source}: {problem}" for problem in problems[:10]]
            more = [f"... and {len(problems) - 10:,} more"] if problems[10:] else []
            raise InputError("\n".join(lines + more))
        return self.experiment


def resolve(document: Document, folder: Path = Path()) -> Resolution:
    """`folder` is where the document's relative paths start."""
    top = Entry(document, (), [])
    version = top.get("format", Whole(FORMAT, "The version of the file format", low=1))
    if version > FORMAT:
        cause = f"is {version}, and this Banditscope reads up to {FORMAT}. Install a newer one"
        top.complain(cause, "format")
        return Resolution(None, top.problems)
    settings = top.read(SETTINGS, required=[] if "table" in document else ["rounds"], also=SECTIONS)
    world = _read_world(top, settings["rounds"], settings["seed"], folder)
    policies = read_policies(top, world)
    if not world:
        return Resolution(None, top.problems)
    branches = read_branches(top, world, policies)
    runs, title, notes = settings["runs"], settings["title"], settings["notes"]
    experiment = Experiment(world, policies, runs, title, notes, branches, _read_sweep(top))
    return Resolution(experiment, top.problems)


def _read_sweep(top: Entry) -> tuple[str, ...]:
    entry = top.table("sweep")
    entry.allow(["vary"])
    vary = entry.content.get("vary", [])
    if isinstance(vary, list) and all(isinstance(text, str) for text in vary):
        axes = (text.rpartition("=") for text in vary)
        return tuple(one_line(target.strip()) + equals + values for target, equals, values in axes)
    entry.complain('must be a list such as ["rounds=100,1000"]', "vary")
    return ()


def _read_world(top: Entry, rounds: int, seed: int, folder: Path) -> World | None:
    feedback = top.table("feedback").read(FEEDBACK)
    if "table" not in top.content:
        arms = read_arms(top)
        return SimulatedWorld(arms, rounds, seed, **feedback) if top.sound else None

    entry = top.table("table")
    file = entry.read({"file": TABLE_FILE}, required=["file"])["file"]
    if top.content.get("arms"):
        entry.complain("takes the place of [[arms]], so give only one of the two")
    if not top.sound:
        return None
    try:
        table = read_table(folder / file)
    except InputError as error:
        entry.complain(str(error), "file")
        return None
    if "rounds" not in top.content:
        rounds = table.rows
    elif rounds > table.rows:
        top.complain(f"is {rounds:,}, but the table has only {table.rows:,} rows", "rounds")
        return None
    return TableWorld.of(table, rounds, seed, **feedback)
