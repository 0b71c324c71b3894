"""banditscope run"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from core.cli.options import (
    File,
    Json,
    PolicyFiles,
    Report,
    Rounds,
    Runs,
    Scheduler,
    Seed,
    Threads,
    open_source,
)

if TYPE_CHECKING:
    from core.batch.results import Result
    from core.experiment.model import Experiment

HELP_ORDER = 20
BRIEF = ("mean", "sd", "min", "max")


def command(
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
    report: Report = None,
) -> None:
    """Run an experiment many times, and compare its policies."""
    from core.basics.storage import check_writable
    from core.batch.chunks import Job
    from core.cli.running import simulate
    from core.cli.terminal import remark, say
    from core.output import records, tables
    from core.output.verdicts import caveats

    source = open_source(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    experiment = source.experiment()
    world = experiment.world
    check_writable([per_run, curves, report], source.inputs())
    jobs = [Job(world, policy, experiment.runs) for policy in experiment.policies]
    results = simulate(jobs, threads, scheduler)
    remark(caveats(results))
    if per_run:
        tables.write_csv(per_run, tables.run_lines(results))
    if curves:
        tables.write_csv(curves, tables.curve_lines(results))
    if report:
        from core.output.report import write_report

        write_report(report, source, results)
    if as_json:
        say(records.to_json(records.run_record(experiment, results)))
    else:
        _print_summary(experiment, results)


def _print_summary(experiment: "Experiment", results: list["Result"]) -> None:
    from core.basics.formatting import counted
    from core.batch.verdicts import compare
    from core.cli.terminal import print_grid, say
    from core.output import tables
    from core.output.verdicts import comparison_verdict

    world = experiment.world
    sizes = [
        counted(len(world.arms), "arm"),
        counted(world.rounds, "round"),
        counted(experiment.runs, "run"),
    ]
    say(f"{experiment.title or 'Experiment'}: {', '.join(sizes)}, seed {world.seed}\n")
    columns = [f"{measure}_{field}" for measure in ("reward", "regret") for field in BRIEF]
    print_grid(tables.summary_grid(results).only(["policy", *columns]))
    if world.benchmark.realised:
        say(f"\nRegret is against the {world.benchmark.name}, so it can be negative.")
    if len(results) > 1:
        say(f"\n{comparison_verdict(compare(results)).sentence}")
