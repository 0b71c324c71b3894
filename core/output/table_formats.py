"""A table for a paper or a page: LaTeX with booktabs, or Markdown. Users' names stay text."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from pathlib import Path

from core.basics.problems import InputError, one_line
from core.basics.storage import write_atomically
from core.output.paper_tables import INTERVAL, Column, paper_columns
from core.output.tables import Grid, side_by_side, write_csv

# What LaTeX would obey, or print as something else. At the start of a row, [ and * would be
# taken as a part of the \\ before them.
LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "{}$&#_%"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "–": "--",
}
LATEX_MATHS = (
    {
        "<": "<",
        ">": ">",
        "|": "|",
        "−": "-",
        "±": r"\pm",
        "×": r"\times",
        "≤": r"\leq",
        "≥": r"\geq",
        "≈": r"\approx",
        "∞": r"\infty",
        "★": r"\star",
        "☆": r"\diamond",  # A hollow star would need a package.
        "√": r"\surd",
        "→": r"\rightarrow",
        "ε": r"\varepsilon",
        "λ": r"\lambda",  # Unicode spells it otherwise.
        "Λ": r"\Lambda",
    }
    | {
        letter: "\\" + (name.title() if letter.isupper() else name.lower())
        for letter in "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"
        for name in unicodedata.name(letter).split()[-1:]
    }
)
# In points: the text of a 10 pt article, a letter of it on average, and the gap between columns.
PAGE_WIDTH, LETTER_WIDTH, COLUMN_GAP = 345, 4.8, 12
NARROWEST_HEADING = 6  # In letters.
AT_MOST_A_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$]")


def _latex_text(text: str) -> str:
    parts = [
        f"${LATEX_MATHS[letter]}$" if letter in LATEX_MATHS else LATEX_SIGNS.get(letter, letter)
        for letter in one_line(text)
    ]
    # Two hyphens would be joined into a dash.
    for index in range(len(parts) - 1):
        if parts[index].endswith("-") and parts[index + 1].startswith("-"):
            parts[index] += "{}"
    return "".join(parts)


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(map(_latex_text, cells)) + r" \\"


def _heading(column: Column) -> list[str]:
    """On as many lines as keep it from widening the column."""
    letters = max([NARROWEST_HEADING, *map(len, column.cells)])
    lines = textwrap.wrap(column.title, letters, break_long_words=False)
    return [*lines, INTERVAL] if column.has_intervals else lines


def _letters(text: str) -> int:
    """A suite's marks are set as wide as two."""
    return len(text) + sum(text.count(mark) for mark in "☆★")


def _is_too_wide(columns: Sequence[Column]) -> bool:
    letters = sum(max(map(_letters, [*_heading(each), *each.cells]), default=0) for each in columns)
    return LETTER_WIDTH * letters + COLUMN_GAP * (len(columns) - 1) > PAGE_WIDTH


def to_latex(grid: Grid) -> str:
    columns = paper_columns(grid)
    sides = "".join("r" if column.to_the_right else "l" for column in columns)
    headings = [_heading(column) for column in columns]
    height = max(map(len, headings), default=0)
    level_below = [[""] * (height - len(lines)) + lines for lines in headings]
    lines = [
        rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
        r"\toprule",
        *map(_latex_row, zip(*level_below, strict=True)),
        r"\midrule",
        *map(_latex_row, _rows(columns)),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    table = "\n".join(lines)
    if _is_too_wide(columns):
        text = f"% Needs \\usepackage{{booktabs,graphicx}}\n{AT_MOST_A_LINE}\n{table}}}\n"
    else:
        text = f"% Needs \\usepackage{{booktabs}}\n{table}\n"
    if grid.key:
        text += f"\n\\smallskip\n{{\\footnotesize {_latex_text(grid.key)}\\par}}\n"
    return text


def _rows(columns: Sequence[Column]) -> Iterable[Sequence[str]]:
    return zip(*(column.cells for column in columns), strict=True)


def _markdown_text(text: str) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text))


def _one_line_heading(column: Column) -> str:
    return f"{column.title} {INTERVAL}" if column.has_intervals else column.title


def to_markdown(grid: Grid) -> str:
    columns = paper_columns(grid)
    rows = [
        [_markdown_text(_one_line_heading(column)) for column in columns],
        ["--:" if column.to_the_right else ":--" for column in columns],
        *(map(_markdown_text, row) for row in _rows(columns)),
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{table}\n{_markdown_text(grid.key)}\n" if grid.key else table


TYPESET: dict[str, Callable[[Grid], str]] = {"tex": to_latex, "md": to_markdown}
BETWEEN_TABLES = {"tex": "\n\\bigskip\n\n", "md": "\n"}
TABLE_FORMATS = {"tex": "LaTeX", "md": "Markdown", "csv": "CSV"}


def table_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in TABLE_FORMATS:
        raise InputError(f"{path.name} must end in .tex, .md or .csv")
    return suffix


def write_table(grid: Grid, path: Path) -> None:
    """In the format that the file's name says."""
    write_tables([grid], path)


def write_tables(grids: Sequence[Grid], path: Path) -> None:
    """One below another. CSV has room for only one table, so there they go side by side."""
    suffix = table_format(path)
    if typeset := TYPESET.get(suffix):
        write_atomically(path, BETWEEN_TABLES[suffix].join(map(typeset, grids)).encode())
    else:
        write_csv(path, reduce(side_by_side, (grid.for_csv or grid for grid in grids)).lines())
