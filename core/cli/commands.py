"""What each command does, once `main` has read its arguments."""

from collections.abc import Sequence
from pathlib import Path

from core.basics.formatting import counted, number
from core.basics.problems import InputError
from core.basics.storage import check_writable
from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.runner import Batch
from core.batch.sweep import Sweep
from core.batch.verdicts import compare
from core.cli.terminal import print_grid, progress, remark, say
from core.engine.simulation import kernels_for
from core.experiment.files import Source
from core.experiment.variations import read_variation
from core.live.track import Track, check_room
from core.native import kernels
from core.output import catalogue, explanations, records, tables
from core.output.verdicts import caveats, comparison_verdict, sweep_notes, sweep_verdict

BRIEF = ("mean", "sd", "min", "max")


def simulate(jobs: Sequence[Job], threads: int | None, scheduler: str | None) -> list[Result]:
    batch = Batch(jobs, threads)
    executor = None
    if scheduler:
        from core.batch.cluster import ClusterExecutor

        executor = ClusterExecutor(scheduler)
        batch.workers = executor.threads
    else:
        _load(batch.kernels())
    with progress("Running") as show:
        for _ in batch.run(executor):
            show(lambda: batch.progress)
            for failure in batch.failures.values():
                raise failure
    return batch.results


def _load(needed: list[type[kernels.Kernel]]) -> None:
    with progress("Compiling (only the first time)") as show:
        kernels.load(needed, lambda done, of: show(lambda: done / of))


def run(
    source: Source,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
    per_run: Path | None,
    curves: Path | None,
    report: Path | None,
) -> None:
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
        return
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


def sweep(
    source: Source, vary: Sequence[str], threads: int | None, scheduler: str | None, as_json: bool
) -> None:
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


def trace(
    source: Source, run: int, policy: str | None, first: int, last: int | None, as_json: bool
) -> None:
    experiment = source.experiment()
    world = experiment.world
    last = world.rounds if last is None else last
    if not first <= last <= world.rounds:
        raise InputError(f"--from and --to must be in order, and within {world.rounds:,} rounds")
    policies = [experiment.policy(policy)] if policy else experiment.policies
    check_room(world, policies)
    _load(kernels_for(world, policies))
    tracks = [Track(world, each, run) for each in policies]
    width = max(len(track.name) for track in tracks)
    for round in range(first, last + 1):
        for track in tracks:
            why = track.explain(round)
            if why.failure and track.failure:
                raise track.failure
            if as_json:
                say(records.to_json(records.trace_record(track.name, why), indent=None))
                continue
            paid = f"{world.names[why.arm]} paid {number(why.row['reward'])}"
            regret = f"regret {number(why.row['regret']):<7}"
            start = f"{round:>{len(str(last))}}  {track.name:<{width}}"
            say(f"{start}  {paid}  {regret} {explanations.sentence(why)}")


def show_list(what: str, as_json: bool) -> None:
    entries = getattr(catalogue, what)()
    if as_json:
        say(records.to_json(entries))
    elif what == "examples":
        print_grid(tables.Grid(["name", "title"], [[e["name"], e["title"]] for e in entries]))
    else:
        rows = [
            [e["kind"], ", ".join(p["name"] for p in e["parameters"]), e["summary"]]
            for e in entries
        ]
        print_grid(tables.Grid(["kind", "parameters", "what it does"], rows))
