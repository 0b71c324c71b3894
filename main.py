"""Banditscope's command line. Each command imports what it needs, so that help is instant."""

import io
import multiprocessing
import os
import sys
from dataclasses import replace
from enum import StrEnum
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from core import VERSION
from core.basics import limits
from core.basics.problems import InputError, explain
from core.basics.typed_numbers import read_number

if TYPE_CHECKING:
    from core.experiment.files import Source

app = typer.Typer(
    help="A simulator and debugger for multi-armed bandits.\n\n"
    "Without a command, banditscope [FILE] opens the window.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _number(text: object, whole: bool = False) -> int | float:
    try:
        return read_number(str(text), whole=whole)
    except InputError as error:
        raise typer.BadParameter(explain(error)) from None


def _number_option(help: str) -> Any:
    return Option(parser=_number, metavar="X", help=help)


def _whole_option(*names: str, help: str, low: float = -inf, high: float = inf) -> Any:
    def parse(text: object) -> int | float:
        value = _number(text, whole=True)
        if value < low:
            raise typer.BadParameter(f"it must be at least {low:,}, not {value:,}")
        if value > high:
            raise typer.BadParameter(f"it must be at most {high:,}, not {value:,}")
        return value

    return Option(*names, parser=parse, metavar="N", help=help)


File = Annotated[str, Argument(metavar="FILE", help="An experiment file, or an example's name.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Runs = Annotated[
    int | None, _whole_option(low=1, high=limits.RUNS, help="Override the file's runs.")
]
Rounds = Annotated[
    int | None, _whole_option(low=1, high=limits.ROUNDS, help="Override its rounds.")
]
Seed = Annotated[int | None, _whole_option(low=0, high=limits.SEED, help="Override its seed.")]
Threads = Annotated[
    int | None, _whole_option(low=1, high=1024, help="By default, one for each core.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
PolicyFiles = Annotated[
    list[Path] | None,
    Option("--policy-file", metavar="FILE.py", help="Load a policy of your own. Can be repeated."),
]
Data = Annotated[Path, Argument(metavar="DATA.csv", help="A log, a summary or a reward table.")]
ArmColumn = Annotated[str | None, Option("--arm", metavar="COL", help="The arm's column.")]
RewardColumn = Annotated[str | None, Option("--reward", metavar="COL", help="In a log.")]
TrialsColumn = Annotated[str | None, Option("--trials", metavar="COL", help="In a summary.")]
SuccessesColumn = Annotated[str | None, Option("--successes", metavar="COL", help="In a summary.")]
FailuresColumn = Annotated[
    str | None, Option("--failures", metavar="COL", help="In place of --trials.")
]
Table = Annotated[bool, Option("--table", help="Read each column as an arm.")]

Listing = StrEnum("Listing", ["policies", "arms", "examples"])
View = StrEnum("View", ["live", "compare", "sweep", "plan"])
Theme = StrEnum("Theme", ["light", "dark"])


def _open(file: str, policy_files: list[Path] | None, **overrides: int | None) -> "Source":
    from core.experiment.files import open_experiment
    from core.experiment.policy_files import load_into

    source = open_experiment(file).overridden(**overrides)
    paths = tuple(policy_files or ())
    return replace(source, document=load_into(source.document, paths), also_read=paths)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Banditscope {VERSION}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show it.")] = False,
) -> None:
    pass


@app.command()
def window(
    file: Annotated[str | None, Argument(metavar="[FILE]")] = None, policy_files: PolicyFiles = None
) -> None:
    """Open the window."""
    from gui.launch import open_window

    sys.exit(open_window(file, policy_files or []))


@app.command()
def run(
    file: File,
    runs: Runs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    policy_files: PolicyFiles = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    per_run: Annotated[Path | None, Option(help="Write each run's totals as CSV.")] = None,
    curves: Annotated[Path | None, Option(help="Write the mean curves as CSV.")] = None,
    report: Annotated[Path | None, Option(help="Write an HTML report.")] = None,
) -> None:
    """Run an experiment many times, and compare its policies."""
    from core.cli import commands

    source = _open(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    commands.run(source, threads, scheduler, as_json, per_run, curves, report)


@app.command()
def trace(
    file: File,
    run: Annotated[int, _whole_option(low=1, high=limits.RUNS, help="Which run.")] = 1,
    policy: Annotated[str | None, Option(help="Only the policy of this name.")] = None,
    first: Annotated[int, _whole_option("--from", low=1, help="The first round to show.")] = 1,
    last: Annotated[
        int | None, _whole_option("--to", low=1, help="The last round to show.")
    ] = None,
    rounds: Rounds = None,
    seed: Seed = None,
    policy_files: PolicyFiles = None,
    as_json: Json = False,
) -> None:
    """Explain one run, round by round."""
    from core.cli import commands

    commands.trace(
        _open(file, policy_files, rounds=rounds, seed=seed), run, policy, first, last, as_json
    )


@app.command()
def sweep(
    file: File,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="TARGET=VALUES",
            help="TARGET is POLICY.parameter, arms.NAME.parameter, rounds, batch or delay. "
            "VALUES is a list (0.1,0.3) or a range (FROM:TO:COUNT, or FROM:TO:COUNT:log). "
            "Give it once or twice.",
        ),
    ] = None,
    runs: Runs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    policy_files: PolicyFiles = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Run an experiment over a grid of settings."""
    from core.cli import commands

    source = _open(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    commands.sweep(source, vary or [], threads, scheduler, as_json)


@app.command("import")
def import_data(
    data: Data,
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="The experiment to write.")],
    arm: ArmColumn = None,
    reward: RewardColumn = None,
    trials: TrialsColumn = None,
    successes: SuccessesColumn = None,
    failures: FailuresColumn = None,
    table: Table = False,
    fixed: Annotated[bool, Option("--fixed", help="Take the observed rates as the truth.")] = False,
    history: Annotated[bool, Option("--history", help="Let policies start from the data.")] = False,
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Make an experiment whose arms behave like your data."""
    from core.cli import data_commands

    named = {"arm": arm, "reward": reward}
    named |= {"trials": trials, "successes": successes, "failures": failures}
    data_commands.import_data(data, named, table, out, fixed, history, force)


@app.command()
def advise(
    data: Data,
    arm: ArmColumn = None,
    reward: RewardColumn = None,
    trials: TrialsColumn = None,
    successes: SuccessesColumn = None,
    failures: FailuresColumn = None,
    table: Table = False,
    as_json: Json = False,
) -> None:
    """Say which arm of your data is likely best, and what to do next."""
    from core.cli import data_commands

    named = {"arm": arm, "reward": reward}
    named |= {"trials": trials, "successes": successes, "failures": failures}
    data_commands.advise(data, named, table, as_json)


@app.command()
def plan(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Take its plan and rates.")] = None,
    rates: Annotated[str | None, Option(help="Such as 0.03,0.033; the control first.")] = None,
    visitors: Annotated[int | None, _whole_option(help="Visitors a day.")] = None,
    days: Annotated[int | None, _whole_option(help="How long the experiment lasts.")] = None,
    update_every: Annotated[
        int | None, _whole_option(help="Days between updates of the split.")
    ] = None,
    delay: Annotated[
        int | None, _whole_option(help="Days that a conversion takes to arrive.")
    ] = None,
    least_share: Annotated[
        float | None, _number_option(help="The share that every arm keeps.")
    ] = None,
    weekly_swing: Annotated[
        float | None, _number_option(help="0.2 moves all rates by ±20%.")
    ] = None,
    test_days: Annotated[
        int | None, _whole_option(help="Days of testing before a roll-out.")
    ] = None,
    runs: Annotated[int | None, _whole_option(help="How often to simulate each design.")] = None,
    seed: Seed = None,
    as_json: Json = False,
    report: Annotated[Path | None, Option(help="Write an HTML report.")] = None,
) -> None:
    """Compare an A/B test with bandits, for your traffic."""
    from core.cli import data_commands
    from core.experiment.files import Source

    options = {"rates": rates, "visitors": visitors, "days": days, "update_every": update_every}
    options |= {"delay": delay, "test_days": test_days, "runs": runs}
    shares = {"least_share": least_share, "weekly_swing": weekly_swing}
    source = (_open(file, None) if file else Source({})).overridden(seed=seed)
    data_commands.plan(source, {**options, **shares}, as_json, report)


@app.command("list")
def show_list(what: Listing, as_json: Json = False) -> None:
    """List the policies, the kinds of arm or the examples."""
    from core.cli import commands

    commands.show_list(what, as_json)


@app.command()
def screenshot(
    file: File,
    out: Annotated[Path, Argument(metavar="OUT.png")],
    view: View = View.live,
    round: Annotated[int | None, _whole_option(low=0, help="By default, the last round.")] = None,
    policy: Annotated[str | None, Option(help="The policy to explain.")] = None,
    size: Annotated[str, Option(metavar="WxH")] = "1366x768",
    theme: Theme = Theme.light,
    policy_files: PolicyFiles = None,
) -> None:
    """Save a picture of the window."""
    from gui.launch import take_screenshot

    take_screenshot(_open(file, policy_files), out, view, round, policy, size, theme)


def main(arguments: list[str] | None = None) -> None:
    multiprocessing.freeze_support()
    # No matrices are multiplied here, and a pool of BLAS threads only slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # A windowed build on Windows has no standard streams.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Redirected output would otherwise get Windows' code page, which lacks most letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")

    arguments = sys.argv[1:] if arguments is None else arguments
    commands = [c.name or getattr(c.callback, "__name__", "") for c in app.registered_commands]
    words = [word for word in arguments if word != "--policy-file" and not word.endswith(".py")]
    windowed = not words or (len(words) == 1 and words[0] not in commands and words[0][:1] != "-")
    try:
        if not arguments:  # Setting up typer's parser would be a tenth of the launch.
            window()
        app(["window"] * windowed + arguments, prog_name="banditscope")
    except (InputError, OSError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("Error: There is not enough memory for a job of this size.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
