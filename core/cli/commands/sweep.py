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
    Summary,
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
            help="TARGET is POLICY.parameter, arms.NAME.parameter, arms.NAME.count, rounds, "
            "batch or delay. "
            "VALUES is a list (0.1,0.3) or a range (FROM:TO:COUNT, or FROM:TO:COUNT:log). "
            "Give it once or twice.",
        ),
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="POLICY", help="Give each policy's difference from this one.")
    ] = None,
    runs: Runs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    policy_files: PolicyFiles = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    summary: Summary = None,
) -> None:
    """Run an experiment over a grid of settings."""
    from core.cli.terminal import perform, print_grid, remark, say
    from core.output.records import to_json
    from core.output.replacing import check_results
    from core.output.table_formats import table_format, write_table
    from core.studies.batch import Execution
    from core.studies.sweep import Sweep, sweep_study

    source = open_source(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    experiment = source.experiment()
    texts = vary or experiment.sweep
    if not texts:
        raise InputError("Say what to vary, as in --vary rounds=100,1000,10000")
    if summary:
        table_format(summary)  # So that a wrong ending is refused before the runs.
    check_results([summary], source.inputs())
    sweep = Sweep.read(source, texts)
    if baseline is None:
        column = sweep.saved_baseline()
    else:
        column = sweep.baseline_column(experiment.policy(baseline))
    execution = Execution(threads, scheduler, raise_failures=True)
    findings = perform(sweep_study(sweep, execution)).against(column)
    remark(findings.notes())
    if summary:
        write_table(findings.grid(), summary)
    if as_json:
        say(to_json(findings.record()))
    else:
        print_grid(findings.grid())
        say()
        for sentence in (*findings.worst_cases(), findings.verdict().sentence):
            say(sentence)
