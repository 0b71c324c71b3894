"""Tables on a page."""

import re
import shutil
import subprocess

import pytest

from core.batch.verdicts import compare
from core.output.table_formats import to_latex, to_markdown, write_tables
from core.output.tables import Grid, differences_grid
from tests.helpers import experiment, results

ARTICLE_POINTS = 345


def test_an_interval_goes_in_the_cell_of_its_mean():
    header = ["policy", "regret_mean", "regret_sd", "regret_ci95_low", "regret_ci95_high"]
    nan = float("nan")
    rows = [["even", 10, 3, 8.5, 11.5], ["lopsided", 10, 3, 9, 14], ["once", 10, nan, nan, nan]]
    assert to_markdown(Grid(header, rows, minor=["regret_sd"])).splitlines() == [
        "| Policy | Regret (95% CI) |",
        "| :-- | --: |",
        "| even | 10.0 ± 1.5 |",
        "| lopsided | 10.0 \\[9.0, 14.0\\] |",
        "| once | 10.0 |",
    ]


def test_only_a_table_that_is_still_too_wide_is_shrunk():
    assert "resizebox" not in to_latex(Grid(["policy"], [["n" * 30]]))
    assert "resizebox" in to_latex(Grid(list("abcdefgh"), [["☆ 24.9"] * 8]))
    assert "resizebox" in to_latex(Grid(["policy"], [["n" * 90]]))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="It needs LaTeX")
@pytest.mark.parametrize(
    ("command", "tables", "holds"),
    [
        ("run when-to-stop", 2, "stopped"),
        ("sweep five-slots --vary ucb1.c=1,2 --baseline thompson", 1, "Difference"),
        ("suite large-gap short-run", 2, "short-run"),
    ],
)
def test_a_summary_fits_an_article(cli, tmp_path, command, tables, holds):
    cli(*command.split(), "--runs", 20, "--summary", tmp_path / "table.tex", quiet=False)
    written = (tmp_path / "table.tex").read_text("utf-8")
    assert holds in written
    tabulars = [part for part in written.split("\n\n") if "tabular" in part]
    boxes = [written, *(rf"\sbox0{{{table}}}\typeout{{WIDE \the\wd0}}" for table in tabulars)]
    opening = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(opening + "\n".join(boxes) + r"\end{document}", "utf-8")
    latex = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(latex, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    widths = [float(points) for points in re.findall(r"WIDE ([\d.]+)pt", log)]
    assert len(widths) == tables
    assert max(widths) <= ARTICLE_POINTS


def test_tables_of_differences_say_what_their_intervals_are(cli, tmp_path):
    options = "--vary", "ucb1.c=1,2", "--baseline", "thompson", "--runs", 7, "--rounds", 9
    cli("sweep", "five-slots", *options, "--summary", tmp_path / "table.md")
    key = (tmp_path / "table.md").read_text("utf-8").splitlines()[-1]
    for words in ("over 7 runs", "regret minus that of thompson", "by itself"):
        assert words in key

    comparison = compare(results(experiment(policies=["ucb1", "thompson"], rounds=9, runs=7)))
    key = to_markdown(differences_grid(comparison)).splitlines()[-1]
    assert "over 7 runs" in key
    assert "hold together" in key


def test_two_tables_in_one_file_stand_apart(tmp_path):
    write_tables([Grid(["policy"], [["ucb1"]])] * 2, tmp_path / "two.tex")
    assert "\\end{tabular}\n\n\\bigskip\n\n" in (tmp_path / "two.tex").read_text("utf-8")
