"""banditscope suite"""

import html
import json
import re
import shlex

import pytest

import main
from core.cli.terminal import perform
from core.experiment.files import Source, built_in_problems, save
from core.experiment.suite_files import baselines, open_problems
from core.policies.own.file import TEMPLATE, unload
from core.studies.suite import Suite, SuiteStudy
from tests.helpers import document

BELLS = [{"kind": "gaussian", "mean": mean, "sd": 1} for mean in (0, 1)]
FAILS_BELOW_ZERO = {"kind": "formula", "name": "roots", "index": "sqrt(mean)"}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, *arguments, **settings):
        made = document(*arguments, **{"rounds": 200, "runs": 200} | settings)
        return save(Source(made), tmp_path / f"{name}.toml").path.name

    return write


@pytest.fixture
def suite(cli):
    return lambda *arguments: json.loads(cli("suite", *arguments, "--json", quiet=False))


def test_a_policy_file_alone_meets_the_baselines_on_the_built_in_suite(suite):
    found = suite("--policy-file", TEMPLATE, "--runs", 2)
    assert len({each["name"] for each in found["problems"]}) == 12
    assert {each["name"]: each["problems"] for each in found["ranking"]} == {
        "thompson": 10,
        "thompson-gaussian": 12,
        "kl-ucb": 10,
        "moss": 12,
        "sliding-window-ucb": 12,
        "policy-template": 12,
    }
    assert {found["winner"], *(each["winner"] for each in found["problems"])} == {None}


def test_each_cell_is_what_run_gives(cli, suite, write):
    policies = ["ucb1", "uniform", "oracle"]
    found = suite(write("a", [0.2, 0.8], policies), write("b", BELLS, ["moss"], seed=7))
    twin = json.loads(cli("run", write("twin", BELLS, policies, seed=7), "--json"))
    assert found["problems"][1]["policies"] == twin["policies"]
    ranking = [(each["name"], each["mean_rank"]) for each in found["ranking"]]
    assert ranking == [("oracle", 1), ("ucb1", 2), ("uniform", 3)]
    assert [each["winner"] for each in found["problems"]] == ["oracle", "oracle"]
    assert found["winner"] == "oracle"


def test_a_misfit_and_a_failure_leave_the_rest_running(capsys, write, tmp_path):
    players = write("players", policies=["thompson", FAILS_BELOW_ZERO, "oracle", "uniform"])
    problems = write("coins", [0.2, 0.8]), write("bells", BELLS)
    with pytest.raises(SystemExit, match="2"):
        main.main(["suite", *problems, "--policies", players, "--json", "--summary", "out.csv"])
    found = json.loads(capsys.readouterr().out)
    assert found["verdict"].endswith("roots failed on 1 of 2 problems, and comes last there.")
    last_line = (tmp_path / "out.csv").read_text().splitlines()[-1]
    assert last_line.startswith('bells,roots,regret,,,0,"failed: run ')
    misfit, failure, oracle, _ = found["problems"][1]["policies"]
    assert "from 0 to 1" in misfit["misfit"]
    assert "not a number" in failure["misfit"]
    assert (misfit["failed"], failure["failed"]) == (False, True)
    assert oracle["regret"]["mean"] == 0
    assert found["problems"][1]["winner"] == "oracle"
    assert [each["problems"] for each in found["ranking"]] == [2, 1, 1, 2]
    assert found["notes"][0].startswith("roots failed on bells")


def test_twins_are_too_close_to_call(cli, write):
    twins = [{"kind": "ucb1", "name": name} for name in ("my_first", "my_second")]
    lines = cli("suite", write("a", policies=twins), write("b")).splitlines()
    assert lines[0].split() == ["problem", "my_first", "my_second"]
    assert lines[-1] == (
        "Too close to call: first place could go to any of my_first and my_second. "
        "More runs would settle it, unless they are truly level."
    )


def test_the_problems_share_the_risk():
    made = Suite(open_problems([]), baselines(), runs=None)
    rows = made.rows([None] * len(made.jobs), {})
    assert sum(row.risk for row in rows) == pytest.approx(0.05)


def test_arms_that_wear_out_are_judged_by_reward(cli, suite, write):
    worn = write("worn", [{"kind": "bernoulli", "p": "0.9 ** pulls"}, 0.5], ["uniform", "ucb1"])
    [problem] = suite(worn)["problems"]
    assert (problem["judged_by"], problem["winner"]) == ("reward", "ucb1")
    assert "worn (reward)" in cli("suite", worn, quiet=False)


def test_policies_that_all_stop_are_judged_by_how_soon(suite, write):
    easy = write("easy", [0.1, 0.9], ["successive-elimination", "track-and-stop"], rounds=500)
    [problem] = suite(easy)["problems"]
    assert (problem["judged_by"], problem["winner"]) == ("stopping", "track-and-stop")


def test_a_log_is_judged_by_its_reward_per_round(write, tmp_path):
    (tmp_path / "log.csv").write_text("arm,reward\n" + "A,0\nB,1\nB,1\nA,0\n" * 200)
    log = {"log": {"file": "log.csv", "arm": "arm", "reward": "reward"}}
    policies = Source(document(policies=["uniform", "ucb1", "oracle"]))
    findings = perform(SuiteStudy(Suite([Source(log), *open_problems([write("a")])], policies, 50)))
    assert (findings.rows[0].winner, list(findings.rows[0].problem.misfits)) == ("ucb1", ["oracle"])
    uniform = findings.totals_grid().rows[0]
    assert uniform[1:4] == ["uniform", "rate", pytest.approx(0.5, abs=0.02)]


def test_problems_go_by_name_and_never_share_one(suite, write, tmp_path):
    (tmp_path / "other").mkdir()
    for name in ("a", "b", "other/a"):
        write(name, title="Same")
    files = "a.toml", "b.toml", "other/a.toml", "short-run", "five-slots"
    names = [each["name"] for each in suite(*files, "--runs", 1)["problems"]]
    assert names == ["a", "b", "a #2", "short-run", "five-slots"]


def test_a_built_in_problem_has_one_name():
    paths = built_in_problems()
    assert set(paths.values()) == set(paths["large-gap"].parent.iterdir())
    titles = [problem.document["title"] for problem in open_problems([])]
    assert [title.lower().replace(" ", "-") for title in titles] == list(paths)


def test_other_commands_play_a_built_in_problem_with_the_baselines_that_fit(cli, suite):
    alone = json.loads(cli("run", "bell-curves", "--runs", 2, "--json", quiet=False))["policies"]
    [problem] = suite("bell-curves", "--runs", 2)["problems"]
    assert len(alone) == 3
    assert alone == [policy for policy in problem["policies"] if "misfit" not in policy]


def test_the_summary_as_csv_has_the_numbers(suite, write, tmp_path):
    [problem] = suite(write("a"), "--summary", "out.csv")["problems"]
    row = (tmp_path / "out.csv").read_text("utf-8").splitlines()[1].split(",")
    assert float(row[3]) == problem["policies"][0]["regret"]["mean"]


def test_bad_input_is_named(cli, write):
    good = write("good")
    assert "bad.toml: arm 1, p" in cli("suite", good, write("bad", [7]), fails=True)
    assert "typo.toml: policy 1" in cli("suite", write("typo", policies=["ucb9"]), fails=True)
    assert "No policy fits" in cli("suite", write("unfit", BELLS, ["thompson"]), fails=True)
    none = write("none", policies=[])
    assert "at least one policy" in cli("suite", good, "--policies", none, fails=True)
    assert "at most 200" in cli("suite", *[good] * 201, fails=True)
    assert "good.toml" in cli("suite", none, good, "--report", good, fails=True)


def test_the_report_escapes_names_and_reproduces_the_suite(cli, suite, write, tmp_path):
    policies = [{"kind": "ucb1", "name": "<script>"}, "thompson"]
    files = write("a", policies=policies, title="<img>"), write("b b", BELLS), "short-run"
    found = suite(*files, "--runs", 20, "--report", "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert not re.search("<script|<img", page)
    assert page.count('<td class="tile"') == 6
    text = html.unescape(re.findall("<pre>(.*?)</pre>", page, re.DOTALL)[-1])
    (tmp_path / "experiment.toml").write_text(text, "utf-8")
    command = html.unescape(re.search("<code>banditscope suite (.*?)</code>", page)[1])
    assert suite(*shlex.split(command)) == found


def test_runs_that_never_stop_are_not_passed_off_as_slow_ones(cli, write):
    policies = ["successive-elimination", "track-and-stop"]
    hard = write("hard", [0.5, 0.501], policies, rounds=20, runs=20)
    middling = write("middling", [0.3, 0.7], policies, rounds=100, runs=100)
    lines = cli("suite", hard, middling, quiet=False).splitlines()
    [hard_row], [middling_row] = ([x for x in lines if x.startswith(n)] for n in ("hard", "midd"))
    assert "none stop" in hard_row
    assert "20" not in hard_row
    assert re.search(r"\d\+", middling_row)


NEEDS_VISITORS = """class Picky:
    compiled = False

    def score(self, arm):
        return self.context[0]
"""


def test_the_report_reproduces_a_suite_with_a_file_that_fits_nothing(suite, write, tmp_path):
    (tmp_path / "picky.py").write_text(NEEDS_VISITORS)
    found = suite(write("a"), "--policy-file", "picky.py", "--runs", 2, "--report", "out.html")
    page = html.unescape((tmp_path / "out.html").read_text("utf-8"))
    *_, experiment, code = re.findall("<pre>(.*?)</pre>", page, re.DOTALL)
    assert code == NEEDS_VISITORS
    (tmp_path / "experiment.toml").write_text(experiment, "utf-8")
    unload("picky")
    command = re.search("<code>banditscope suite (.*?)</code>", page)[1]
    assert suite(*shlex.split(command)) == found


def test_a_policy_that_fits_nothing_is_told_where_it_would(suite, write, tmp_path):
    (tmp_path / "picky.py").write_text(NEEDS_VISITORS)
    options = "--policy-file", "picky.py", "--runs", 2
    assert "examples news and segments" in suite(write("a"), *options)["notes"][0]
    assert "fits none" not in str(suite("a.toml", "segments", *options)["notes"])


def test_exported_tables_say_how_to_read_them(cli, write, tmp_path):
    files = write("a", policies=["ucb1", "thompson"], runs=3), write("b", runs=5)
    cli("suite", *files, "--summary", "out.md")
    _, matrix_key, _, ranking_key = (tmp_path / "out.md").read_text("utf-8").split("\n\n")
    assert matrix_key.startswith("Cells are mean regret over 3 to 5 runs")
    assert "☆ could be" in matrix_key
    assert ranking_key.startswith("Rank 1 is the best")
