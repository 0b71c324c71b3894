"""One self-contained HTML page: plots, verdicts, and the experiment that reproduces them."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

from core import VERSION
from core.basics.storage import RESOURCES, write_atomically
from core.batch.results import Result
from core.batch.verdicts import compare
from core.charts.chart import Chart
from core.charts.compare import Options, all_charts
from core.engine.failures import RuleError
from core.experiment.files import Source
from core.experiment.policy_paths import respelt
from core.output.stopping import STOPPING_COLUMNS
from core.output.svg import to_svg
from core.output.tables import Grid, differences_grid, stopping_grid, summary_grid
from core.output.verdicts import METHOD, caveats, comparison_verdict, setting
from core.policies.base import Policy
from core.policies.own.scripted import Scripted


def paragraph(text: str, style: str = "") -> str:
    return "".join(f'<p class="{style}">{escape(part)}</p>' for part in text.split("\n\n") if part)


def table(title: str, grid: Grid) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        parts = []
        for cell, is_number in zip(cells, numeric, strict=True):
            style = ' class="number"' if is_number else ""
            parts.append(f"<{tag}{style}>{escape(cell)}</{tag}>")
        return f"<tr>{''.join(parts)}</tr>"

    numeric = [grid.numeric(column) for column in range(len(grid.header))]
    rows = [row("th", grid.titles), *(row("td", cells) for cells in grid.texts())]
    return f'<h2>{escape(title)}</h2><div class="wide"><table>{"".join(rows)}</table></div>'


def figures(charts: Sequence[Chart]) -> str:
    pictures = "".join(f"<figure>{to_svg(chart)}</figure>" for chart in charts)
    return f'<div class="figures">{pictures}</div>'


def portable_toml(source: Source) -> str:
    """The reader saves the policy files beside it, and need not learn of the author's folders."""
    document = respelt(source.document, source.folder, lambda file: file.name)
    return replace(source, document=document).toml()


def _policy_file(kind: type[Scripted]) -> str:
    words = f"<p>Save this beside it as <code>{escape(kind.source)}</code>.</p>"
    return f"{words}<pre>{escape(kind.source_text)}</pre>"


def write_page(
    path: Path,
    title: str,
    sections: Sequence[str],
    source: Source,
    command: str,
    kinds: Iterable[type[Policy]] = (),
) -> None:
    """`kinds` are those that the command needs. The page holds the code of the user's own."""
    own = [kind for kind in dict.fromkeys(kinds) if issubclass(kind, Scripted)]
    options = "".join(f" --policy-file {shlex.quote(kind.source)}" for kind in own)
    page = Template((RESOURCES / "report.html").read_text("utf-8")).substitute(
        title=escape(title),
        body="\n".join(sections),
        version=VERSION,
        command=escape(command + options),
        experiment=escape(portable_toml(source)),
        policy_files="".join(map(_policy_file, own)),
    )
    write_atomically(path, page.encode())


def write_report(
    path: Path,
    source: Source,
    results: Sequence[Result],
    options: Options | None = None,
    left_out: Sequence[RuleError] = (),
) -> None:
    world, comparison = results[0].job.world, compare(results)
    results = [result for result in results if result.runs]
    runs = min(result.runs for result in results)
    sections = [
        paragraph(setting(world, runs), "muted"),
        paragraph(comparison_verdict(comparison).sentence, "verdict"),
        *(
            paragraph(f"{each.policy.name} failed, and is left out: {each.cause}")
            for each in left_out
        ),
        *(paragraph(caveat, "muted") for caveat in caveats(results)),
        paragraph(source.document.get("notes", "")),
        figures(list(all_charts(results, options or Options()).values())),
        table("Totals of a run", summary_grid(results)),
    ]
    if world.benchmark.realised:
        sections.append(
            paragraph(f"Regret is against the {world.benchmark.name}, so it can fall.", "muted")
        )
    if (stopping := stopping_grid(results)).rows:
        sections += [table("Stopping", stopping), paragraph(STOPPING_COLUMNS, "muted")]
    if comparison.differences:
        sections += [table("Differences", differences_grid(comparison)), paragraph(METHOD, "muted")]
    title = source.document.get("title") or "Banditscope report"
    write_page(
        path,
        title,
        sections,
        source.overridden(runs=runs),
        "banditscope run experiment.toml",
        [result.job.policy.kind for result in results],
    )
