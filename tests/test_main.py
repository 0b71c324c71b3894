"""The command line."""

import csv
import json
from types import SimpleNamespace

import pytest

from core.experiment.files import Source, save
from tests.helpers import document


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def file(tmp_path):
    def make(*arguments, **settings):
        return save(Source(document(*arguments, **settings)), tmp_path / "mine.toml").path

    return make


def test_run_prints_a_table(cli, file):
    lines = cli("run", file([1, 1], rounds=50)).splitlines()
    assert lines[2].split()[:5] == ["policy", "reward", "mean", "reward", "sd"]
    assert lines[4].split() == ["ucb1", "50", "0", "50", "50", "0", "0", "0", "0"]


def test_json_agrees_with_the_csv_files(cli, tmp_path):
    per_run, curves = tmp_path / "runs.csv", tmp_path / "curves.csv"
    arguments = (
        "--runs",
        30,
        "--rounds",
        5000,
        "--seed",
        9,
        "--per-run",
        per_run,
        "--curves",
        curves,
    )
    out = strict(cli("run", "five-slots", "--json", *arguments))
    assert (out["seed"], out["rounds"], out["runs"], out["arms"]) == (9, 5000, 30, list("ABCDE"))
    assert list(rows(per_run)[0]) == ["run", "policy", "reward", "regret"]
    for policy in out["policies"]:
        rewards = [float(row["reward"]) for row in rows(per_run) if row["policy"] == policy["name"]]
        assert policy["reward"]["mean"] == pytest.approx(sum(rewards) / 30)
        assert sum(policy["pulls"]) == pytest.approx(5000)
        last = [row for row in rows(curves) if row["policy"] == policy["name"]][-1]
        assert (last["round"], float(last["regret"])) == (
            "5000",
            pytest.approx(policy["regret"]["mean"]),
        )


def test_one_run_has_no_sd_or_interval(cli):
    reward = strict(cli("run", "five-slots", "--runs", 1, "--json"))["policies"][0]["reward"]
    assert (reward["sd"], reward["ci95"]) == (None, None)


@pytest.mark.parametrize("arms", [[0.5], [0.5, 0.5], [0, 0], [1, 1]])
def test_arms_with_nothing_to_choose_between_simply_work(cli, file, arms):
    out = strict(cli("run", file(arms, ["epsilon-greedy", "ucb1", "thompson"]), "--json"))
    assert [policy["regret"]["max"] for policy in out["policies"]] == [0, 0, 0]


def test_trace_sums_to_its_row_of_the_batch(cli, tmp_path):
    cli("run", "five-slots", "--rounds", 150, "--per-run", tmp_path / "runs.csv")
    lines = [
        strict(line)
        for line in cli("trace", "five-slots", "--rounds", 150, "--run", 77, "--json").splitlines()
    ]
    batch = [row for row in rows(tmp_path / "runs.csv") if row["run"] == "77"]
    assert len(batch) == 5
    for row in batch:
        own = [line for line in lines if line["policy"] == row["policy"]]
        assert sum(line["reward"] for line in own) == float(row["reward"])
        assert own[-1]["regret"] == float(row["regret"])


def test_ucb_by_hand(cli):
    ucb, thompson = map(strict, cli("trace", "ucb-by-hand", "--to", 1, "--json").splitlines())
    assert ucb["arm"] == "A"
    assert ucb["scores"] == pytest.approx([0.9286, 0.8874, 0.8292], abs=5e-5)
    assert thompson["terms"]["p_best"] == pytest.approx([0.0944, 0.2574, 0.6482], abs=5e-5)


def test_a_sweeps_settings_are_shown_in_full(cli):
    lines = cli("sweep", "five-slots", "--vary", "ucb1.c=0.0004,1600.25", "--runs", 2).splitlines()
    assert [line.split()[0] for line in lines if " ucb1  " in line] == ["0.0004", "1,600.25"]


def test_a_sweeps_verdict_names_whom_it_is_about(cli, file):
    path = file([0, 1], ["oracle", {"kind": "epsilon-greedy", "epsilon": 0.3}], rounds=200)
    verdict = cli("sweep", path, "--vary", "epsilon-greedy.epsilon=0.2,1").splitlines()[-1]
    assert verdict.startswith("epsilon = 0.2 has the least")
    assert verdict.endswith("This compares the settings of epsilon-greedy only.")


def test_a_sweep_of_the_delay_equals_plain_runs(cli, file):
    swept = strict(cli("sweep", file(feedback={"batch": 3}), "--vary", "delay=0,40", "--json"))
    plain = strict(cli("run", file(feedback={"batch": 3, "delay": 40}), "--json"))
    assert swept["points"][0]["policies"] != swept["points"][1]["policies"] == plain["policies"]


def test_sweep(cli, file):
    out = strict(cli("sweep", file([1]), "--vary", "rounds=10,20", "--json"))
    assert [(p["values"], p["policies"][0]["reward"]["mean"]) for p in out["points"]] == [
        ({"rounds": 10}, 10),
        ({"rounds": 20}, 20),
    ]


@pytest.mark.parametrize(
    ("what", "key", "one"),
    [
        ("policies", "kind", "ucb1"),
        ("arms", "kind", "gaussian"),
        ("examples", "name", "five-slots"),
    ],
)
def test_list(cli, what, key, one):
    assert one in [entry[key] for entry in strict(cli("list", what, "--json"))]
    assert one in cli("list", what)


def test_bad_input_exits_2_with_a_message(cli, file, tmp_path):
    assert "mine.toml: arm 1, p: must be a number from 0 to 1" in cli(
        "run", file([1.2]), fails=True
    )
    (broken := tmp_path / "broken.toml").write_text("rounds = 5\n[[arms]\n")
    assert "line 2" in cli("run", broken, fails=True)
    broken.write_text("runs = 2\r\nrounds =\N{NO-BREAK SPACE}5\r\n", "utf-8", newline="")
    assert r"The line reads 'rounds =\xa05'" in cli("run", broken, fails=True)
    broken.write_text(file().read_text() + "runs = 1000\n")
    assert "runs: belongs at the top" in cli("run", broken, fails=True)
    assert 'Did you mean "five-slots"?' in cli("run", "five-slot", fails=True)
    assert "No such file" in cli("run", tmp_path / "absent.toml", fails=True)
    assert "--runs" in cli("run", "five-slots", "--runs", 0, fails=True)
    assert 'Did you mean "ucb1"?' in cli("trace", "five-slots", "--policy", "ucb", fails=True)
    assert "folder does not exist" in cli(
        "run", file(), "--curves", tmp_path / "no/x.csv", fails=True
    )
    assert "already reads" in cli("run", file(), "--per-run", file(), fails=True)


def test_names_stay_text_in_csv_and_on_the_terminal(cli, file, tmp_path):
    policies = [{"kind": "ucb1", "name": "=1+1"}, {"kind": "ucb1", "name": "[red]\x1b[2J"}]
    out = cli("run", file(policies=policies), "--per-run", tmp_path / "runs.csv")
    assert rows(tmp_path / "runs.csv")[0]["policy"] == "'=1+1"
    assert "[red]" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("command", ["run", "trace"])
@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"feedback": {"delay": 10**9}}, "a shorter delay or batch"),
        ({"policies": [{"kind": "sliding-window-ucb", "window": 10**9}]}, "a smaller window"),
    ],
)
def test_work_that_would_not_fit_is_refused_with_its_cause(
    cli, file, monkeypatch, command, settings, remedy
):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=8 * 2**30))
    assert f"8.0 GB are free. Use {remedy}" in cli(
        command, file(rounds=10**9, **settings), fails=True
    )


def test_trace_takes_the_only_policy_of_a_kind_by_that_kind(cli, file):
    path = file(policies=["thompson", {"kind": "ucb1", "c": 1}])
    assert (
        strict(cli("trace", path, "--policy", "ucb1", "--to", 1, "--json"))["policy"] == "ucb1 c=1"
    )
    several = cli("trace", "five-slots", "--policy", "epsilon-greedy", fails=True)
    assert "Choose from: epsilon-greedy 0.3, epsilon-greedy 0.5, epsilon-greedy 0.7." in several
