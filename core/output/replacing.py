"""Which files a command's results may replace."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.basics.problems import InputError
from core.basics.storage import check_writable, is_stream, size_of

# The first line of a command's CSV file holds one of these.
RESULT_HEADINGS = (
    b"policy,reward,regret",
    b"policy,round,arm,reward,regret",
    b"policy,reward_mean",
    b"policy,reward_per_round",
    b"policy,regret",
    b"policy,best_share",
    b"policy,share_stopped",
    b"policy,rate,ci95_low",
    b"arm,policy,pulls",
    b"problem,policy,measure",
    b"series,mark,",
)
# How each other kind of result starts.
RESULT_OPENINGS = {
    "report": (
        rb"<!DOCTYPE html>.*content=\"default-src 'none'; style-src 'unsafe-inline'\">\s<title>"
    ),
    "LaTeX": rb"% Needs \\usepackage\{booktabs",
    "Markdown": rb"(\|[^\n]*)?\| (Policy|Problem) \|[^\n]*\n\|( :-- \|| --: \|)+\n",
    "SVG": rb'<svg xmlns="[^"]+" width[^>]+ font-family="sans-serif" font-size="\d+">\s<rect',
    "PDF": rb"%PDF.*/Producer \(\xfe\xff\x00Q\x00t\x00 ",  # "Qt ", in UTF-16.
    # Nothing tells our pictures from anyone else's.
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8",
}
OPENING_BYTES = 4096


def check_results(outputs: Sequence[Path | None], inputs: Iterable[Path]) -> None:
    """Like `check_writable`. Results may replace results, but nothing else."""
    check_writable(outputs, inputs)
    for path in filter(None, outputs):
        if path.suffix.lower() in (".toml", ".py") and path.is_file():
            raise InputError(f"Cannot write {path}: it seems to be an experiment or a policy file")
        if size_of(path) and not is_stream(path) and not _holds_results(path):
            raise InputError(
                f"Cannot write {path}: it seems to hold your own data or writing, not earlier "
                "results. Choose another name, or delete it first"
            )


def _holds_results(path: Path) -> bool:
    with path.open("rb") as file:
        opening = file.read(OPENING_BYTES)
    first_line, _, _ = opening.partition(b"\n")
    if any(heading in first_line for heading in RESULT_HEADINGS):
        return True
    opening = opening.replace(b"\r\n", b"\n")  # Git may have changed the line ends.
    return any(re.match(pattern, opening, re.DOTALL) for pattern in RESULT_OPENINGS.values())
