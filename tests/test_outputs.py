"""No output destroys a file, and one that cannot be written is refused before the work."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from core.basics.problems import InputError
from core.basics.storage import check_writable
from core.charts.compare import Options, Plot, all_charts
from core.charts.numbers import numbers_of
from core.experiment.files import Source, save
from core.output.replacing import check_results
from core.output.tables import write_csv
from core.policies.own.file import TEMPLATE
from tests.helpers import document, experiment, results, table_file

MAIN = Path(__file__).parents[1] / "main.py"
NOBODY = 65534
posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX links, modes or devices")


def same_name(path):
    return path


def hard_link(path):
    (link := path.with_name("link")).hardlink_to(path)
    return link


def symlink(path):
    (link := path.with_name("link")).symlink_to(path)
    return link


@pytest.mark.parametrize("alias", [same_name, hard_link, pytest.param(symlink, marks=posix_only)])
@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("run mine.toml --policy-file mine.py --per-run", "mine.py"),
        ("run mine.toml --policy-file mine.py --report", "mine.py"),
        ("run mine.toml --curves", "table.csv"),
        ("screenshot mine.toml --policy-file mine.py", "mine.py"),
        ("plan mine.toml --report", "mine.toml"),
        ("import table.csv --table --force -o", "table.csv"),
    ],
)
def test_no_input_is_written_over(cli, tmp_path, monkeypatch, command, victim, alias):
    monkeypatch.chdir(tmp_path)
    shutil.copy(TEMPLATE, "mine.py")
    table_file(tmp_path, [[1, 0], [0, 1], [1, 1]])
    save(
        Source({"table": {"file": "table.csv"}, "policies": [{"kind": "ucb1"}]}), Path("mine.toml")
    )
    before = Path(victim).read_bytes()
    assert "already reads" in cli(*command.split(), alias(Path(victim)), fails=True)
    assert Path(victim).read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        *(f"run five-slots {option}" for option in ("--per-run", "--per-round", "--report")),
        "sweep horizon --summary",
        "suite --summary",
        "plan --rates 3%,4% --report",
        "figure five-slots plot.svg --numbers",
        "screenshot five-slots",
        "animate five-slots",
    ],
)
def test_data_that_the_command_does_not_read_is_kept_too(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    content = "round,policy,arm,reward\n1,live,A,1\n"
    Path("log.csv").write_text(content)
    assert "your own data" in cli(*command.split(), "log.csv", fails=True)
    assert Path("log.csv").read_text() == content


@pytest.mark.parametrize(
    "command",
    [
        *(f"run mine.toml --{name}" for name in ("per-run", "per-round", "curves", "summary")),
        "run mine.toml --report",
        "sweep mine.toml --vary ucb1.c=1,2 --summary",
        "sweep mine.toml --vary rounds=5,9 --summary",
        "suite mine.toml --summary",
        "figure mine.toml plot.svg --plot sweep --numbers",
    ],
)
def test_results_replace_earlier_results(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    save(Source(document(rounds=9, runs=2, sweep={"vary": ["ucb1.c=1,2"]})), Path("mine.toml"))
    (out := Path("out.csv")).touch()
    cli(*command.split(), out, quiet=False)
    first = out.read_bytes()
    cli(*command.split(), out, "--runs", 3, quiet=False)
    assert out.read_bytes() != first


OWN_WORK = {
    "paper.tex": "\\documentclass{article}\n\\usepackage{booktabs}\n",
    "notes.md": "# Notes\n\n| Policy | Runs |\n| :-- | --: |\n",
    "prices.md": "| Item | Price |\n| :-- | --: |\n",
    "index.html": '<!DOCTYPE html>\n<html lang="en">\n<head>\n<title>Mine</title>\n',
    "paper.pdf": "%PDF-1.5\n<< /Producer (pdfTeX-1.40) >>\n",
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">\n<rect/></svg>',
    "Makefile": "all: paper.pdf\n",
}


@pytest.mark.parametrize("name", OWN_WORK)
def test_the_users_own_writing_is_kept(cli, tmp_path, name):
    (path := tmp_path / name).write_text(OWN_WORK[name])
    option = "--summary" if path.suffix in (".tex", ".md") else "--report"
    assert "your own data or writing" in cli("run", "five-slots", option, path, fails=True)
    assert path.read_text() == OWN_WORK[name]


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{start} --summary out.{suffix}"
            for start in ("run mine.toml", "sweep mine.toml", "suite mine.toml")
            for suffix in ("tex", "md")
        ),
        "suite mine.toml --report out.html",
        "plan --rates 3%,4% --visitors 10 --days 2 --runs 100 --report out.html",
        *(f"figure mine.toml out.{suffix} --dpi 72" for suffix in ("pdf", "svg", "png")),
        "animate mine.toml out.gif --to 1 --size 320x240",
        "screenshot mine.toml out.png --round 1",
    ],
)
def test_each_other_kind_of_output_can_be_written_twice(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    save(Source(document(rounds=9, runs=2, sweep={"vary": ["ucb1.c=1,2"]})), Path("mine.toml"))
    cli(*command.split(), quiet=False)
    [out] = tmp_path.glob("out.*")
    os.utime(out, (0, 0))
    cli(*command.split(), quiet=False)
    assert out.stat().st_mtime > 0


def test_the_numbers_of_every_plot_of_compare_count_as_results(tmp_path):
    log = {"file": str(tmp_path / "log.csv"), "arm": "arm", "reward": "reward"}
    Path(log["file"]).write_text("arm,reward\n" + "A,1\nB,0\nB,1\nA,0\n" * 50)
    replayed = Source({"log": log, "policies": [{"kind": "ucb1"}], "runs": 2}).experiment()
    stopping = experiment([0.1, 0.9], ["ucb1", "lucb"], runs=2)
    charts = all_charts(results(replayed), Options()) | all_charts(results(stopping), Options())
    assert set(charts) == set(Plot)
    for chart in charts.values():
        write_csv(tmp_path / "out.csv", numbers_of(chart))
        check_results([tmp_path / "out.csv"], [])


@pytest.mark.parametrize(
    "command",
    [
        *(f"run five-slots --{name}" for name in ("per-run", "per-round", "curves", "summary")),
        "sweep horizon --summary",
        "suite --report",
        "figure five-slots plot.svg --numbers",
        "import log.csv --out",
        "lesson 1 --pictures",
    ],
)
def test_a_repeated_output_is_refused(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    *start, option = command.split()
    message = cli(*start, option, "a.csv", f"{option}=b.csv", fails=True)
    assert f"{option} takes one path, so give it only once" in message
    assert not list(tmp_path.iterdir())


def test_two_outputs_cannot_share_a_file(cli, tmp_path):
    out = tmp_path / "out.csv"
    assert "already" in cli("run", "five-slots", "--per-run", out, "--curves", out, fails=True)


@posix_only
@pytest.mark.parametrize(("mode", "kept"), [("a", ["Monday"]), ("w", [])])
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_redirected_output_keeps_its_place_in_the_log(tmp_path, name, mode, kept):
    path = save(Source(document([1], rounds=7, runs=1)), tmp_path / "mine.toml").path
    (log := tmp_path / "log.txt").write_text("Monday\n")
    with log.open(mode) as file:
        line = [sys.executable, MAIN, "run", path, "--per-run", name]
        subprocess.run(line, stdout=file, check=True)
    lines = log.read_text().splitlines()
    assert lines[: len(kept) + 1] == [*kept, "run,policy,reward,regret"]
    assert lines[len(kept) + 2].startswith("Experiment: 1 arm, 7 rounds")


@contextmanager
def ordinary_user():
    """Root may write anything, so it stands down for the while."""
    if os.getuid() != 0:
        yield
        return
    os.setreuid(NOBODY, 0)  # Permission is checked for the real user.
    try:
        yield
    finally:
        os.setreuid(0, 0)


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, a folder that any user can reach."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        yield Path(name)


@posix_only
def test_a_read_only_file_is_not_replaced(open_folder):
    (path := open_folder / "final.toml").write_text("# Final")
    path.chmod(0o444)
    with ordinary_user():
        check_writable([open_folder / "other.toml"], [])
        with pytest.raises(InputError, match="file is read-only"):
            check_writable([path], [])
        with pytest.raises(PermissionError):
            save(Source(document()), path)
    assert path.read_text() == "# Final"


@posix_only
def test_an_unwritable_folder_is_refused_before_the_work(cli, open_folder, monkeypatch):
    monkeypatch.setattr("core.cli.terminal.finish", lambda *_: pytest.fail("The work began"))
    open_folder.chmod(0o555)
    with ordinary_user():
        message = cli("run", "five-slots", "--curves", open_folder / "x.csv", fails=True)
    assert "folder is read-only" in message


def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path):
    made = document([{"kind": "bernoulli", "p": 1, "name": "青い広告"}], rounds=1)
    line = [sys.executable, MAIN, "trace", save(Source(made), tmp_path / "mine.toml").path]
    ran = subprocess.run(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert "青い広告 paid 1" in ran.stdout.decode()


def test_running_out_of_memory_is_one_sentence(cli, monkeypatch):
    monkeypatch.setattr("core.cli.terminal.finish", lambda *_: bytearray(2**62))
    message = cli("run", "five-slots", fails=True)
    assert message == "Error: There is not enough memory for a job of this size.\n"
