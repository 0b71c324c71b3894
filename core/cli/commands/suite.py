"""banditscope suite"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.basics.problems import InputError
from core.cli.options import Json, PolicyFiles, Report, Runs, Summary, Threads

if TYPE_CHECKING:
    from core.experiment.files import Source
    from core.studies.suite import SuiteFindings

HELP_ORDER = 45
SLOW = "{} is not compiled, so this may take very long. For a first look, try --runs 10."


def command(
    problems: Annotated[
        list[str] | None,
        Argument(
            metavar="[PROBLEM]...",
            help="Experiment files, examples or built-in problems. By default, the built-in suite.",
        ),
    ] = None,
    policies: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Take the policies from this experiment. "
            "By default they are the first problem's or, if it has none, the baselines.",
        ),
    ] = None,
    policy_files: PolicyFiles = None,
    runs: Runs = None,
    threads: Threads = None,
    as_json: Json = False,
    summary: Summary = None,
    report: Report = None,
) -> None:
    """Run policies on a suite of problems, and rank them."""
    from core.cli.terminal import perform, remark, say
    from core.experiment.suite_files import open_problems
    from core.output.records import to_json
    from core.output.replacing import check_results
    from core.output.table_formats import table_format
    from core.studies.batch import Execution
    from core.studies.suite import Suite, SuiteStudy

    sources = open_problems(problems or [])
    if problems and policies == "-" and "-" in problems:  # It can be read only once.
        chosen = sources[problems.index("-")]
    else:
        chosen = _source_of_policies(policies, sources[0])
    players = _players(chosen, policy_files or [])
    suite = Suite(sources, players, runs)
    if summary:
        table_format(summary)  # So that a wrong ending is refused before the runs.
    inputs = [path for each in (*sources, players) for path in each.inputs()]
    check_results([summary, report], inputs)
    if runs is None:
        slow = {job.policy.name for job in suite.jobs if not job.policy.kind.compiled}
        remark(map(SLOW.format, sorted(slow)))
    findings = perform(SuiteStudy(suite, Execution(threads)))
    remark(findings.notes())
    if summary:
        _write_summary(findings, summary)
    if report:
        findings.write_report(report)
    if as_json:
        say(to_json(findings.record()))
    else:
        _print_results(findings)
    if failures := findings.failure_sentences():
        raise InputError("\n".join(failures))


def _source_of_policies(file: str | None, first_problem: "Source") -> "Source":
    from core.experiment.files import open_experiment
    from core.experiment.suite_files import baselines

    if file:
        return open_experiment(file)
    return first_problem if first_problem.document.get("policies") else baselines()


def _players(source: "Source", policy_files: list[Path]) -> "Source":
    from core.experiment.policy_files import load_into
    from core.experiment.suite_files import check_policies, policies_of

    also_read = (*source.inputs(), *policy_files)
    source = policies_of(source)
    source = replace(source, document=load_into(source.document, policy_files), also_read=also_read)
    check_policies(source)
    return source


def _write_summary(findings: "SuiteFindings", path: Path) -> None:
    from core.output.table_formats import table_format, write_table, write_tables

    if table_format(path) == "csv":  # The matrix is words, and CSV is for numbers.
        write_table(findings.totals_grid(), path)
    else:
        write_tables([findings.matrix().grid(with_multiples=False), findings.ranking_grid()], path)


def _print_results(findings: "SuiteFindings") -> None:
    from core.cli.terminal import print_grid, say
    from core.output.suite_matrix import LEGEND

    print_grid(findings.matrix().grid())
    say(f"\n{LEGEND}\n")
    print_grid(findings.ranking_grid())
    say(f"\n{findings.verdict().sentence}")
