"""banditscope run"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from core.basics.problems import InputError
from core.cli.options import (
    File,
    Json,
    PolicyFiles,
    Report,
    Rounds,
    Runs,
    Scheduler,
    Seed,
    Summary,
    Threads,
    open_source,
)

if TYPE_CHECKING:
    from core.studies.batch import BatchStudy
    from core.studies.compare import CompareFindings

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
    per_run: Annotated[
        Path | None, Option(metavar="OUT.csv", help="Write each run's totals as CSV.")
    ] = None,
    per_round: Annotated[
        Path | None, Option(metavar="OUT.csv", help="Write every pull as CSV.")
    ] = None,
    curves: Annotated[
        Path | None, Option(metavar="OUT.csv", help="Write the curves as CSV.")
    ] = None,
    summary: Summary = None,
    report: Report = None,
) -> None:
    """Run an experiment many times, and compare its policies."""
    from core.cli.terminal import perform, remark, say
    from core.output.records import to_json
    from core.output.replacing import check_results
    from core.output.table_formats import table_format
    from core.output.verdicts import world_notes
    from core.studies.batch import Execution
    from core.studies.compare import compare_study
    from core.studies.pulls import PullExport, check_export

    source = open_source(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    experiment = source.experiment()
    if summary:
        table_format(summary)  # So that a wrong ending is refused before the runs.
    check_results([per_run, per_round, curves, summary, report], source.inputs())
    if per_round:
        check_export(experiment)
    execution = Execution(threads, scheduler)
    warnings = world_notes(experiment.world)
    remark(warnings)
    findings = _of_those_that_finish(
        compare_study(source, experiment, execution, with_curves=bool(curves or report))
    )
    remark([note for note in findings.notes() if note not in warnings])
    if per_run:
        findings.write_runs(per_run)
    if per_round:
        perform(PullExport(findings.experiment, per_round), "Writing every pull")
    if curves:
        findings.write_curves(curves)
    if summary:
        findings.write_summary(summary)
    if report:
        findings.write_report(report)
    if as_json:
        say(to_json(findings.record()))
    else:
        _print_summary(findings)
    if findings.left_out:
        causes = "\n".join(map(str, findings.left_out))
        raise InputError(f"{causes}\nThe results are those of the other policies.")


def _of_those_that_finish(study: "BatchStudy[CompareFindings]") -> "CompareFindings":
    from core.cli.terminal import finish

    finish(study)
    failures = list(study.errors_by_job.values())
    if len(failures) == len(study.jobs):
        raise failures[0]
    return study.conclude(study.results()).without(failures)


def _print_summary(findings: "CompareFindings") -> None:
    from core.cli.terminal import print_grid, say
    from core.output.verdicts import setting

    experiment, world = findings.experiment, findings.experiment.world
    say(f"{experiment.title or 'Experiment'}: {setting(world, experiment.runs)}\n")
    columns = [f"{measure}_{field}" for measure in ("reward", "regret") for field in BRIEF]
    summary = findings.summary_grid()
    print_grid(summary.only(["policy", *columns]) if world.has_truth else summary)
    if world.benchmark.realised:
        say(f"\nRegret is against the {world.benchmark.name}, so it can be negative.")
    if (stopping := findings.stopping_grid()).rows:
        say("")
        print_grid(stopping)
    if len(findings.results) > 1:
        say(f"\n{findings.verdict().sentence}")
