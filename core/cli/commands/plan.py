"""banditscope plan"""

from typing import Annotated

from typer import Argument, Option

from core.basics.problems import InputError
from core.basics.typed_numbers import read_numbers
from core.cli.options import Json, Report, Seed, number_option, open_source, whole_option

HELP_ORDER = 70


def command(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Take its plan and rates.")] = None,
    rates: Annotated[
        str | None, Option(metavar="LIST", help="Such as 0.03,0.033; the control first.")
    ] = None,
    visitors: Annotated[int | None, whole_option(help="Visitors a day.")] = None,
    days: Annotated[int | None, whole_option(help="How long the experiment lasts.")] = None,
    update_every: Annotated[
        int | None, whole_option(help="Days between updates of the split.")
    ] = None,
    delay: Annotated[
        int | None, whole_option(help="Days that a conversion takes to arrive.")
    ] = None,
    least_share: Annotated[
        float | None, number_option(help="The share that every arm keeps.")
    ] = None,
    weekly_swing: Annotated[
        float | None, number_option(help="0.2 moves all rates by ±20%.")
    ] = None,
    test_days: Annotated[
        int | None, whole_option(help="Days of testing before a roll-out.")
    ] = None,
    runs: Annotated[int | None, whole_option(help="How often to simulate each design.")] = None,
    seed: Seed = None,
    as_json: Json = False,
    report: Report = None,
) -> None:
    """Compare an A/B test with bandits, for your traffic."""
    from core.cli.terminal import perform, print_grid, say
    from core.experiment.files import Source
    from core.experiment.resolve import resolve
    from core.output.plan_sentences import ADVICE_IS_STRICTER
    from core.output.records import to_json
    from core.output.replacing import check_results
    from core.plan.model import read_plan
    from core.studies.plan import PlanStudy

    source = (open_source(file, None) if file else Source({})).overridden(seed=seed)
    options = {
        "rates": None if rates is None else _rates(rates),
        "visitors": visitors,
        "days": days,
        "update_every": update_every,
        "delay": delay,
        "test_days": test_days,
        "runs": runs,
        "least_share": least_share,
        "weekly_swing": weekly_swing,
    }
    given = {key: value for key, value in options.items() if value is not None}
    saved = source.document.get("plan", {})
    if isinstance(saved, dict):  # Anything else is left for `read_plan` to refuse.
        source = source.overridden(plan=saved | given)
    world, notes = None, ""
    if source.document.keys() - {"plan", "seed"}:  # A file may hold nothing but a plan.
        resolution = resolve(source.document, source.folder)
        experiment = resolution.experiment or source.experiment()
        world, notes = experiment.world, experiment.notes
    check_results([report], source.inputs())
    planned = read_plan(source.document, world)
    findings = perform(PlanStudy(planned), "Simulating")
    if report:
        findings.write_report(report, source)
    if as_json:
        say(to_json(findings.record()))
    else:
        if planned.visitors_so_far and notes:  # They say what an import made of the counts.
            say(notes)
        say(f"{findings.setting}\n")
        print_grid(findings.grid())
        say(f"\n{findings.verdict}")
        if any(design.power.known for design in findings.designs):
            say(ADVICE_IS_STRICTER)


def _rates(text: str) -> list[float]:
    try:
        return read_numbers(text)
    except InputError as error:
        raise InputError(f"--rates takes numbers such as 0.03,0.033 or 3%,3.3%. {error}") from None
