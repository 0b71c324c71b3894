"""Tables on standard output, and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from rich.cells import cell_len

from core.basics.problems import CONTROLS
from core.output.tables import Grid
from core.studies.loading import Compiling
from core.studies.study import Findings, Study


def say(text: str = "") -> None:
    print(text.translate(CONTROLS))


def remark(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note.translate(CONTROLS)}", file=sys.stderr)


def print_grid(grid: Grid) -> None:
    """Columns are never cut or wrapped, so the output is safe to search and to paste."""
    rows = [tuple(grid.titles), *grid.texts()]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    numeric = [grid.numeric(column) for column in range(len(widths))]
    rows.insert(1, tuple("-" * width for width in widths))
    for row in rows:
        say("  ".join(map(_padded, row, widths, numeric)).rstrip())


def _padded(text: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_the_right else text + padding


def perform(study: Study[Findings], description: str = "Running") -> Findings:
    finish(study, description)
    findings = study.findings()
    assert findings is not None
    return findings


def finish(study: Study[Findings], description: str = "Running") -> None:
    """Take a study to its end, showing its progress. Ctrl-C cancels it."""
    with compiling_progress() as compiling:
        study.prepare(compiling)
    with progress(description) as show, ThreadPoolExecutor(1) as thread:
        try:
            work = thread.submit(study.run)
            while not wait([work], timeout=0.1).done:
                show(study.progress)
        except KeyboardInterrupt:
            study.cancel()
            raise
    work.result()


@contextmanager
def compiling_progress() -> Iterator[Compiling]:
    with progress("Compiling (only the first time)") as show:
        yield lambda done, of: show(done / of)


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the share done. Only terminals see the bar."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.update(task, completed=share)
