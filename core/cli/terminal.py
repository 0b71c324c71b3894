"""Tables on standard output, and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.cells import cell_len

from core.basics.problems import CONTROLS
from core.output.tables import Grid


def say(text: str = "") -> None:
    print(text.translate(CONTROLS))


def remark(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note.translate(CONTROLS)}", file=sys.stderr)


def print_grid(grid: Grid) -> None:
    """Columns are never cut or wrapped, so the output is safe to search and to paste."""
    rows = [tuple(grid.titles), *grid.texts()]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    numeric = [grid.numeric(index) for index in range(len(widths))]
    rows.insert(1, tuple("-" * width for width in widths))
    for row in rows:
        pads = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        cells = (p + t if right else t + p for t, p, right in zip(row, pads, numeric, strict=True))
        say("  ".join(cells).rstrip())


@contextmanager
def progress(description: str) -> Iterator[Callable[[Callable[[], float]], object]]:
    """Gives a function to call with a way to measure the share done. Only terminals see it."""
    if not sys.stderr.isatty():
        yield lambda measure: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=1)
        yield lambda measure: bar.update(task, completed=measure())
