"""banditscope sweep"""

from typing import Annotated

from typer import Option

from core.basics.problems import InputError
from core.cli.options import (
    File,
    Json,
    PolicyFiles,
    Rounds,
    Runs,
    Scheduler,
    Seed,
    Threads,
    open_source,
)

HELP_ORDER = 40


def command(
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
    from core.batch.sweep import Sweep
    from core.cli.running import simulate
    from core.cli.terminal import print_grid, remark, say
    from core.experiment.variations import read_variation
    from core.output import records, tables
    from core.output.verdicts import sweep_notes, sweep_verdict

    source = open_source(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    experiment = source.experiment()
    if not (vary or experiment.sweep):
        raise InputError("Say what to vary, as in --vary rounds=100,1000,10000")
    grid = Sweep(
        source, [read_variation(text, source.document) for text in vary or experiment.sweep]
    )
    results = simulate(grid.jobs, threads, scheduler)
    remark(sweep_notes(grid, results))
    if as_json:
        say(records.to_json(records.sweep_record(grid, results)))
    else:
        print_grid(tables.sweep_grid(grid, results))
        say(f"\n{sweep_verdict(grid, results).sentence}")
