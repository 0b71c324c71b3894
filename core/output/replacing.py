"""Which files a command's results may replace."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from core.basics.problems import InputError
from core.basics.storage import check_writable, size_of

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# The first line of a command's CSV file or report holds one of these.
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
    b"<!DOCTYPE html>",
)
LONGEST_HEADING = 4096


def check_results(outputs: Sequence[Path | None], inputs: Iterable[Path]) -> None:
    """Like `check_writable`. Results may replace results, but not experiments, policies or data."""
    check_writable(outputs, inputs)
    for path in filter(None, outputs):
        suffix = path.suffix.lower()
        if suffix in (".toml", ".py") and path.is_file():
            raise InputError(f"Cannot write {path}: it seems to be an experiment or a policy file")
        if suffix in DATA_SUFFIXES and size_of(path) and not _holds_results(path):
            raise InputError(
                f"Cannot write {path}: it seems to hold your own data, not earlier results. "
                "Choose another name, or delete it first"
            )


def _holds_results(path: Path) -> bool:
    with path.open("rb") as file:
        first_line = file.readline(LONGEST_HEADING)
    return any(heading in first_line for heading in RESULT_HEADINGS)
