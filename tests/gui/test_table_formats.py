"""Tables as LaTeX and Markdown."""

import csv
import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu

from core.experiment.files import open_example
from core.output.table_formats import BETWEEN_TABLES, to_latex, to_markdown
from core.output.tables import Grid
from gui.widgets.table import Table

GRID = Grid(["policy", "regret_mean", "regret_sd", "best"], [["a_b", -1.5, 2, 0.5]], ["best"])


def test_latex_stacks_a_heading_that_is_wider_than_its_column():
    assert to_latex(GRID).splitlines()[1:] == [
        r"\begin{tabular}{@{}lrrr@{}}",
        r"\toprule",
        r" & Regret & Regret &  \\",
        r"Policy & mean & sd & Best \\",
        r"\midrule",
        r"a\_b & $-$1.5 & 2 & 50.0\% \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_markdown_sets_numbers_to_the_right():
    assert to_markdown(GRID).splitlines() == [
        "| Policy | Regret mean | Regret sd | Best |",
        "| :-- | --: | --: | --: |",
        r"| a\_b | −1.5 | 2 | 50.0% |",
    ]


@pytest.mark.parametrize(
    ("rates", "texts"),
    [
        ([0.0, 0.0], ["0.00%", "0.00%"]),
        ([-0.0012, 1.0], ["−0.12%", "100.00%"]),
        ([0.000123, float("nan")], ["0.0123%", "–"]),
    ],
)
def test_rates_are_in_per_cent_with_at_least_two_decimals(rates, texts):
    grid = Grid(["rate"], [[rate] for rate in rates], rates=["rate"])
    assert [text for (text,) in grid.texts()] == texts


def test_a_rates_interval_is_in_per_cent_too():
    header = ["rate", "ci95_low", "ci95_high"]
    assert "3.00% ± 0.50%" in to_markdown(Grid(header, [[0.03, 0.025, 0.035]], rates=header))


def test_a_swept_setting_keeps_its_name():
    assert to_markdown(Grid(["ucb1.c"], [[2]])).startswith("| ucb1.c |")


@pytest.mark.parametrize(
    ("name", "latex", "markdown"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}", r"\\input{x}"),
        ("[1] 5% & $#", r"{[}1{]} 5\% \& \$\#", r"\[1\] 5% \& \$#"),
        ("*a|<b>", "{*}a$|$$<$b$>$", r"\*a\|\<b\>"),
        ("ε--Δ^", r"$\varepsilon$-{}-$\Delta$\textasciicircum{}", "ε--Δ^"),
    ],
)
def test_names_stay_text(name, latex, markdown):
    grid = Grid(["policy"], [[name]])
    assert to_latex(grid).splitlines()[-3] == latex + r" \\"
    assert to_markdown(grid).splitlines()[-1] == f"| {markdown} |"


def test_run_writes_its_summary_in_the_format_of_the_files_name(cli, tmp_path):
    for suffix in ("csv", "md", "tex"):
        record = json.loads(
            cli("run", "five-slots", "--json", "--summary", tmp_path / f"a.{suffix}")
        )
    regret = record["policies"][-1]["regret"]["mean"]
    *_, last = csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    assert (last["policy"], float(last["regret_mean"])) == ("thompson", regret)
    assert f"| {regret:.1f} ± " in (tmp_path / "a.md").read_text("utf-8").splitlines()[-1]
    assert f"& {regret:.1f} $" in (tmp_path / "a.tex").read_text("utf-8").splitlines()[-3]
    refusal = cli("run", "five-slots", "--summary", tmp_path / "a.xlsx", fails=True)
    assert "must end in .tex, .md or .csv" in refusal


def test_a_tables_menu_copies_and_saves_it_as_sorted(user, answers, tmp_path):
    user.do("sweep")
    table = user.window.sweep.table
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), QPoint(5, 5))
    QApplication.sendEvent(table.viewport(), click)
    actions = {action.text(): action for action in table.findChild(QMenu).actions()}
    actions["Copy as Markdown"].trigger()
    assert QGuiApplication.clipboard().text().splitlines()[2].startswith("| 1,000 |")
    answers.append(tmp_path / "sweep.tex")
    actions["Save as LaTeX…"].trigger()
    table.findChild(QMenu).close()
    user.settle()
    assert "\\midrule\n1,000 &" in (tmp_path / "sweep.tex").read_text("utf-8")


def test_the_window_saves_the_tables_that_the_command_writes(launch, cli, tmp_path):
    cli("run", "when-to-stop", "--runs", 20, "--summary", tmp_path / "a.tex")
    user = launch(open_example("when-to-stop").overridden(runs=20))
    user.do("compare")
    user.tick(user.window.compare.all_columns)
    tables = user.window.compare.summary, user.window.compare.stopping
    shown = BETWEEN_TABLES["tex"].join(to_latex(table.sorted_grid()) for table in tables)
    assert shown == (tmp_path / "a.tex").read_text("utf-8")


def test_a_long_list_of_names_in_the_last_column_is_whole(qtbot):
    names = "epsilon-greedy 0.1, sliding-window-ucb, thompson-gaussian, information-directed"
    qtbot.addWidget(table := Table("Ranking", sortable=True))
    table.show_grid(Grid(["policy", "could_swap_with"], [["ucb1", names]]))
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance(names)
