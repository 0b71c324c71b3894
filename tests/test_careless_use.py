"""Odd names, pipes and signals get a clear answer, and leave nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from core.experiment.files import Source, open_example, save
from tests.core.replay.logs import log_document, segments_file
from tests.helpers import document, table_file
from tests.test_outputs import MAIN, posix_only

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's names or devices")
LATIN_1 = "caf\udce9"  # As Python receives the bytes of "café" in Latin-1.


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@linux_only
@pytest.mark.parametrize(
    "command",
    [
        f"import {LATIN_1}.csv --arm arm --reward click -o out",
        f"suite {LATIN_1}.toml --report out",
        f"figure five-slots out.svg --title {LATIN_1}",
    ],
    ids=["import", "suite", "figure"],
)
def test_an_argument_that_is_not_utf8_is_named(cli, tmp_path, command):
    segments_file(tmp_path).rename(f"{LATIN_1}.csv")
    save(Source(document(rounds=5, runs=2)), Path(f"{LATIN_1}.toml"))
    message = cli(*command.split(), fails=True)
    assert "caf\\xe9" in message
    assert "is not UTF-8" in message
    assert not list(tmp_path.glob("out*"))


@linux_only
def test_a_folder_that_is_not_utf8_is_named(cli, tmp_path, monkeypatch):
    (folder := tmp_path / LATIN_1).mkdir()
    monkeypatch.chdir(folder)
    segments_file(folder)
    assert "is not UTF-8" in cli("import", "log.csv", "--replay", "-o", "../out", fails=True)


def test_ctrl_c_while_the_commands_load_is_quiet(monkeypatch, capsys):
    import main

    monkeypatch.setattr("core.cli.app.find_commands", lambda _: signal.default_int_handler(2, None))
    with pytest.raises((SystemExit, KeyboardInterrupt)) as ended:
        main.main(["list"])
    assert (ended.value.args, capsys.readouterr().err) == ((130,), "")


@posix_only
@pytest.mark.parametrize("way", ["--replay", "--label arm", "--table --feature click"])
def test_a_pipe_cannot_become_an_experiments_data(cli, way):
    os.mkfifo("pipe.csv")
    assert "needs a real file" in cli("import", "pipe.csv", *way.split(), "-o", "x", fails=True)


@posix_only
@pytest.mark.parametrize("made", [log_document("pipe.csv"), {"table": {"file": "pipe.csv"}}])
def test_an_experiment_that_names_a_pipe_is_refused(cli, made):
    os.mkfifo("pipe.csv")
    assert "needs a real file" in cli("run", save(Source(made), Path("a.toml")).path, fails=True)


@linux_only
def test_a_descriptor_is_no_real_file_even_with_a_file_behind_it(cli, tmp_path):
    with table_file(tmp_path, [[1, 0], [0, 1], [1, 1]]).open() as file:
        message = cli("import", f"/dev/fd/{file.fileno()}", "--table", "-o", "x", fails=True)
    assert "needs a real file" in message


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_being_told_to_end_leaves_the_old_file_and_no_draft(tmp_path, name):
    save(Source(document(rounds=100_000, runs=100)), Path("a.toml"))
    old = "run,policy,round,arm,reward,regret\n"
    Path("pulls.csv").write_text(old)
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, MAIN, "run", "a.toml", "--per-round", "pulls.csv"],
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # The tests may run under nohup.
    ) as run:
        while not list(tmp_path.glob(".*.tmp")):
            assert run.poll() is None
            time.sleep(0.005)
        run.send_signal(number)
    assert run.returncode == -number
    assert sorted(os.listdir()) == ["a.toml", "pulls.csv"]
    assert Path("pulls.csv").read_text() == old


@linux_only
def test_a_full_device_is_named(cli):
    message = cli("run", "five-slots", "--runs", 2, "--per-run", "/dev/full", fails=True)
    assert "/dev/full: No space left" in message


def test_a_dash_is_no_name_for_an_output(cli):
    assert "Cannot write -" in cli("run", "five-slots", "--runs", 1, "--per-round", "-", fails=True)
    assert not os.listdir()


def test_standard_input_can_be_both_a_suites_problem_and_its_policies(cli, monkeypatch):
    Path("a.toml").write_text(open_example("five-slots").text, "utf-8")
    with open("a.toml") as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "thompson" in cli("suite", "-", "--policies", "-", "--runs", 2, quiet=False)


def test_a_suites_report_never_replaces_the_file_behind_standard_input(cli, monkeypatch):
    save(Source(document()), Path("a.toml"))
    with open("a.toml") as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "already reads" in cli("suite", "-", "--report", "a.toml", fails=True)


@pytest.mark.parametrize("problems", ["a.toml ./a.toml", "five-slots a.toml five-slots", "- -"])
def test_a_problem_counts_only_once(cli, problems):
    save(Source(document(rounds=5, runs=2)), Path("a.toml"))
    assert "is given twice" in cli("suite", *problems.split(), fails=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rounds 1 --log-x", "--log-x: "),
        ("--y-range 500:600", "--y-range: the plot only goes from"),
    ],
)
def test_a_figure_with_nothing_to_show_blames_the_option_that_was_given(cli, options, message):
    assert message in cli(
        "figure", "five-slots", "f.svg", "--runs", 2, *options.split(), fails=True
    )


def test_the_command_line_says_only_its_own_way_to_load_a_policy(cli, tmp_path):
    save(Source(document(policies=["mine"], policy_files={"mine": "my rule.py"})), Path("a.toml"))
    for command in ("run", "suite"):
        message = cli(command, "a.toml", fails=True)
        assert f"--policy-file '{tmp_path / 'my rule.py'}'" in message
        assert "window" not in message


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("arm", "nope"),
        ("reward", "nope"),
        ("user", "nope"),
        ("propensity", "nope"),
        ("where", ["device"]),
        ("where", ["nope=1"]),
        ("where", ["device=watch"]),
        ("where", [f"device={number}" for number in range(101)]),
        ("features", ["nope"]),
        ("features", ["click"]),
        ("encoding", "nope"),
        ("encoding", "utf-16"),
        ("sheets", ["May"]),
        ("file", "nope.csv"),
    ],
)
def test_a_logs_mistake_is_labelled_with_its_key_and_names_no_flag(cli, tmp_path, key, value):
    save(Source(log_document(segments_file(tmp_path), log={key: value})), Path("a.toml"))
    message = cli("run", "a.toml", fails=True)
    assert f"log, {key}: " in message
    assert "--" not in message


@pytest.mark.parametrize(("key", "value"), [("label", "x"), ("features", ["x"]), ("encoding", "x")])
def test_a_tables_mistake_is_labelled_with_its_key(cli, tmp_path, key, value):
    table = {"file": str(table_file(tmp_path, [[1, 0], [0, 1]])), key: value}
    save(Source({"table": table}), Path("a.toml"))
    assert f"table, {key}: " in cli("run", "a.toml", fails=True)


@pytest.mark.parametrize(("option", "name"), [("--report", "other.toml"), ("--per-run", "mine.py")])
def test_results_never_replace_an_experiment_or_a_policy(cli, tmp_path, option, name):
    (tmp_path / name).write_text("# My work")
    assert "an experiment or a policy" in cli(
        "run", "five-slots", option, tmp_path / name, fails=True
    )
    assert (tmp_path / name).read_text() == "# My work"
