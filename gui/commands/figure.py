"""banditscope figure"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from core.basics.problems import InputError
from core.charts.figure import OPTIONS, Figure, FigureError, read_figure
from core.cli.options import File, PolicyFiles, Rounds, Runs, Seed, Threads, open_source

if TYPE_CHECKING:
    from core.experiment.files import Source

HELP_ORDER = 89


def _option(key: str, *names: str, metavar: str | None = None) -> Any:
    option = OPTIONS[key]
    return Option(
        *names,
        help=f"{option.help}.",
        metavar="|".join(option.choices) or metavar,
        show_default=option.default or False,
    )


def command(
    context: Context,
    file: File,
    out: Annotated[Path, Argument(metavar="OUT.pdf|svg|png")],
    plot: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="A word or more of the title of a plot in Compare, such as reward or "
            "final-regret; or sweep, for the file's [sweep]. By default, Compare's first.",
        ),
    ] = None,
    size: Annotated[str | None, _option("size", metavar="WxHcm")] = None,
    font_size: Annotated[str | None, _option("font_size", metavar="PT")] = None,
    dpi: Annotated[str | None, _option("dpi", metavar="N")] = None,
    title: Annotated[str | None, _option("title", metavar="TEXT")] = None,
    caption: Annotated[str | None, _option("caption", metavar="TEXT")] = None,
    x_label: Annotated[str | None, _option("x_label", metavar="TEXT")] = None,
    y_label: Annotated[str | None, _option("y_label", metavar="TEXT")] = None,
    x_range: Annotated[str | None, _option("x_range", metavar="LOW:HIGH")] = None,
    y_range: Annotated[str | None, _option("y_range", metavar="LOW:HIGH")] = None,
    log_x: Annotated[bool | None, _option("log_x", "--log-x/--no-log-x", "--log-time")] = None,
    log_y: Annotated[bool | None, _option("log_y")] = None,
    legend: Annotated[str | None, _option("legend")] = None,
    band: Annotated[str | None, _option("band")] = None,
    guides: Annotated[bool | None, _option("guides")] = None,
    dashes: Annotated[bool | None, _option("dashes")] = None,
    numbers: Annotated[
        Path | None, Option(metavar="OUT.csv", help="Also write the plot's numbers.")
    ] = None,
    runs: Runs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    policy_files: PolicyFiles = None,
    threads: Threads = None,
) -> None:
    """Run an experiment, and save one of its plots as a figure for a paper."""
    source = open_source(file, policy_files, runs=runs, rounds=rounds, seed=seed)
    try:
        _make(source, plot, read_figure(context.params), out, numbers, threads)
    except FigureError as error:
        raise InputError(f"--{error.key.replace('_', '-')}: {error}") from None


def _make(
    source: "Source",
    plot: str | None,
    figure: Figure,
    out: Path,
    csv: Path | None,
    threads: int | None,
) -> None:
    from core.charts.framing import framed
    from core.charts.numbers import numbers_of
    from core.cli.plots import plot_of
    from core.output.replacing import check_results
    from core.output.tables import write_csv
    from core.studies.batch import Execution
    from gui.launch import hidden_application

    hidden_application("light")
    from gui.plots import export

    if export.format_of(out) == "png" and figure.size:
        export.pixels_of(figure.size, figure.dpi)  # So that too many are refused before the runs.
    check_results([out, csv], source.inputs())
    chart = framed(plot_of(source, plot, Execution(threads, raise_failures=True)), figure)
    export.save_figure(chart, figure, out)
    if csv:
        write_csv(csv, numbers_of(chart))
