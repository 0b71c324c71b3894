"""The commands for the user's own data: import, advise and plan."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from core.advice.advice import Advice
from core.advice.advice import advise as work_out_advice
from core.basics.problems import InputError
from core.basics.storage import check_writable
from core.basics.typed_numbers import read_numbers
from core.cli.terminal import print_grid, progress, say
from core.data import columns
from core.data.reader import observe
from core.data.sheet import read_sheet
from core.data.tallies import tallies
from core.experiment.files import Source, save
from core.experiment.importing import imported
from core.experiment.resolve import resolve
from core.output.advice import advice_grid, advice_records, advice_sentence
from core.output.plan_findings import Findings
from core.output.records import to_json
from core.plan.assess import Assessor
from core.plan.model import read_plan

Named = dict[str, str | None]


def import_data(
    data: Path, named: Named, table: bool, out: Path, fixed: bool, history: bool, force: bool
) -> None:
    check_writable([out], [data])
    if out.is_file() and out.stat().st_size and not force:
        raise InputError(f"{out} already exists. Choose another name, or add --force to replace it")
    sheet = read_sheet(data)
    reading = columns.choose(sheet, named, table)
    arms = tallies(observe(sheet, reading))
    file = data if reading.shape == "table" else None
    source = Source(imported(data.name, arms, table=file, fixed=fixed, history=history))
    source.experiment()
    save(source, out)
    say(f"Read {data.name} as a {reading.shape} ({reading.options(sheet)}), and wrote {out}.\n")
    _print_advice(work_out_advice(arms))


def advise(data: Path, named: Named, table: bool, as_json: bool) -> None:
    sheet = read_sheet(data)
    reading = columns.choose(sheet, named, table)
    advice = work_out_advice(tallies(observe(sheet, reading)))
    if as_json:
        say(to_json({"arms": advice_records(advice), "advice": advice_sentence(advice)}))
    else:
        say(f"Read {data.name} as a {reading.shape} ({reading.options(sheet)}).\n")
        _print_advice(advice)


def _print_advice(advice: Advice) -> None:
    print_grid(advice_grid(advice))
    say(f"\n{advice_sentence(advice)}")


def plan(source: Source, options: dict[str, Any], as_json: bool, report: Path | None) -> None:
    given = {key: value for key, value in options.items() if value is not None}
    if "rates" in given:
        given["rates"] = _rates(given["rates"])
    saved = source.document.get("plan", {})
    source = source.overridden(plan=saved | given if isinstance(saved, dict) else saved)
    world = None
    if source.document.keys() - {"plan", "seed"}:
        resolution = resolve(source.document, source.folder)
        world = (resolution.experiment or source.experiment()).world
    check_writable([report], source.inputs())
    assessor = Assessor(read_plan(source.document, world))
    with progress("Simulating") as show, ThreadPoolExecutor(1) as thread:
        work = thread.submit(assessor.assess)
        try:
            while not wait([work], timeout=0.1).done:
                show(lambda: assessor.progress)
        finally:
            assessor.cancelled = True
    findings = Findings(assessor.plan, work.result())
    if report:
        findings.write_report(report, source)
    if as_json:
        say(to_json(findings.record()))
    else:
        say(f"{findings.setting}\n")
        print_grid(findings.grid())
        say(f"\n{findings.verdict}")


def _rates(text: str) -> list[float]:
    try:
        return read_numbers(text)
    except InputError as error:
        raise InputError(f"--rates takes numbers such as 0.03,0.033 or 3%,3.3%. {error}") from None
