"""A policy that fails while running does not take the others' results with it."""

import json

import pytest

import main
from core.experiment.files import Source, save
from core.policies.own.file import load
from tests.helpers import document, track

# It lasts for some runs, so it has results that must not be shown.
FRAGILE = """class Fragile:
    compiled = False
    def score(self, arm):
        return 1 // int(self.uniform(0) > 0.002)
"""
OUTPUTS = ("--per-run", "--per-round", "--curves")


@pytest.fixture
def fragile(tmp_path):
    (path := tmp_path / "fragile.py").write_text(FRAGILE)
    return path


def test_the_others_results_are_as_if_it_were_not_there(cli, capsys, tmp_path, fragile):
    made = document([0.3, 0.6], ["ucb1", "thompson"], rounds=3, runs=500)
    file = save(Source(made), tmp_path / "study.toml").path

    def outputs(folder):
        folder.mkdir()
        return [word for option in OUTPUTS for word in (option, f"{folder}/{option}.csv")]

    alone = json.loads(cli("run", file, "--json", *outputs(tmp_path / "alone")))
    report = tmp_path / "report.html"
    line = ["run", file, "--json", "--policy-file", fragile, "--report", report]
    with pytest.raises(SystemExit, match="2"):
        main.main([*map(str, line), *outputs(tmp_path / "beside")])
    out, err = capsys.readouterr()

    beside = json.loads(out)
    [failure] = beside["failures"]
    assert beside | {"failures": []} == alone
    assert failure["name"] == "fragile"
    assert "ZeroDivisionError" in failure["cause"]
    assert err.startswith(f"Error: fragile: {failure['cause']}")
    assert "fragile failed, and is left out" in report.read_text("utf-8")
    for option in OUTPUTS:
        name = f"{option}.csv"
        assert (tmp_path / "beside" / name).read_text() == (tmp_path / "alone" / name).read_text()


@pytest.mark.parametrize(
    ("name", "note"), [("t.tex", "fragile failed, and is left out."), ("t.csv", ',,"failed: run ')]
)
def test_the_summary_tells_of_it(capsys, tmp_path, fragile, name, note):
    file = save(Source(document([0.3, 0.6], rounds=3, runs=500)), tmp_path / "study.toml").path
    line = ["run", file, "--policy-file", fragile, "--summary", tmp_path / name]
    with pytest.raises(SystemExit, match="2"):
        main.main(list(map(str, line)))
    assert note in (tmp_path / name).read_text().splitlines()[-1]


def test_with_no_other_policy_nothing_is_written(cli, tmp_path, fragile):
    file = save(Source(document([0.3, 0.6], ["fragile"])), tmp_path / "study.toml").path
    out = tmp_path / "runs.csv"
    message = cli("run", file, "--policy-file", fragile, "--per-run", out, fails=True)
    assert "ZeroDivisionError" in message
    assert not out.exists()


@pytest.mark.parametrize(
    "score", ["self.n[arm + 9 * (self.uniform(0) < 0.001)]", "(self.uniform(0) - 0.001) ** 0.5"]
)
def test_a_failure_names_the_first_run_that_fails_alone(cli, tmp_path, score):
    (path := tmp_path / "rare.py").write_text(
        f"class Rare:\n    def score(self, arm):\n        return {score}\n"
    )
    file = save(Source(document([0.3, 0.6], ["rare"], rounds=50)), tmp_path / "study.toml").path
    load(path)

    def failure_alone(run):
        played = track([0.3, 0.6], "rare", run, rounds=50)
        played.rows(1, 50)
        return played.failure

    first = next(run for run in range(1, 200) if failure_alone(run))
    cause = failure_alone(first).cause
    assert first > 1
    for runs, threads in [(first, 1), (200, 1), (5000, 2)]:
        options = "--policy-file", path, "--runs", runs, "--threads", threads
        assert cli("run", file, *options, fails=True) == f"Error: rare: run {first}, {cause}\n"


@pytest.mark.parametrize("compiled", [True, False])
def test_a_caret_for_a_power_is_pointed_out(cli, tmp_path, compiled):
    (path := tmp_path / "caret.py").write_text(
        f"class Caret:\n    compiled = {compiled}\n"
        "    def score(self, arm):\n        return self.mean[arm] ^ 2\n"
    )
    file = save(Source(document([0.3, 0.6], ["caret"])), tmp_path / "study.toml").path
    message = cli("run", file, "--policy-file", path, fails=True)
    assert "If the ^ in line 4 is meant as a power, write ** instead" in message
