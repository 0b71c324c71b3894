import json
import os
import subprocess
import sys
import time
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from core.basics.problems import InputError
from core.experiment import editing
from core.experiment.files import Source, example_names, open_example, open_experiment, save
from core.experiment.resolve import resolve
from tests.helpers import document, experiment, known, table_file

GAUSSIAN = {"kind": "gaussian", "mean": 0, "sd": 1}


def arm(**keys):
    return document([{"kind": "bernoulli", "p": 0.5} | keys])


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (document([0.5, 1.2]), "arm 2, p: must be a number from 0 to 1, not 1.2"),
        (document([float("nan")]), "arm 1, p: must be a number from 0 to 1, not nan"),
        (arm(p=True), "not true"),
        (arm(p="half"), 'This formula has the unknown name "half"'),
        (document([{"kind": "bernoulli"}]), "arm 1, p: is missing"),
        (document([]), "arms: there are none"),
        (document(policies=[]), "policies: there are none"),
        (document(rouns=5), 'rouns: unknown key. Did you mean "rounds"?'),
        (document(policies=[{"kind": "ucb1", "clok": "round"}]), 'Did you mean "clock"?'),
        (
            document(policies=["thomson"]),
            'policy 1, kind: "thomson" is unknown. Did you mean "thompson"?',
        ),
        (document(format=2), "format: is 2, and this Banditscope reads up to 1"),
        (document(rounds=0), "rounds: must be a whole number from 1 to 1,000,000,000"),
        (document(rounds=2.5), "not 2.5"),
        (
            document([GAUSSIAN], ["thompson"]),
            "needs rewards from 0 to 1, but arm A can pay outside",
        ),
        (document([0.1, {"kind": "bernoulli", "p": 0, "name": "A"}]), 'already named "A"'),
        (document(policies=[{"kind": "ucb1", "name": "x"}] * 2), "policy 2, name: another policy"),
        (document([known(3, 4)]), "arm 1, history, reward: 3 pulls of this arm cannot total 4"),
        (document([known(0, 1)]), "cannot total 1"),
        (arm(count=10_001), "count: must be a whole number from 1 to 10,000"),
        (document([{"kind": "bernoulli", "p": 0, "count": 6000}] * 2), "limit of 10,000"),
        (arm(changes=[{"round": 5, "p": 2}]), "arm 1, change 1, p: must be"),
        (arm(drift={"kind": "sine", "amplitude": 0.6, "period": 9}), "could reach -0.1"),
        (arm(drift={"kind": "linear", "to": 1.5}), "could reach 1.5"),
        (arm(p={"draw": "normal", "mean": 0.5, "sd": 0.01}), "could reach -inf"),
        (document() | {"arms": 3}, "arms: must be a list of tables"),
        (document() | {"arms": [3]}, "arm 1: must be a table"),
        (document(table={"file": "x.csv"}), "takes the place of [[arms]]"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(broken, message):
    with pytest.raises(InputError) as refusal:
        Source(broken).experiment()
    assert message in str(refusal.value)


def test_a_policy_that_does_not_fit_leaves_the_others():
    resolution = resolve(document([GAUSSIAN], ["thompson", "ucb1"]))
    assert [policy.name for policy in resolution.experiment.policies] == ["ucb1"]
    assert [problem.place for problem in resolution.problems] == [("policies", 0)]


def test_default_names():
    arms = [
        {"kind": "bernoulli", "p": 0, "count": 27},
        {"kind": "bernoulli", "p": 0, "count": 2, "name": "Ad"},
    ]
    made = experiment(arms, ["ucb1", "ucb1", {"kind": "ucb1", "c": 1.5}])
    assert made.world.names[24:] == ["Y", "Z", "AA", "Ad 1", "Ad 2"]
    assert [policy.name for policy in made.policies] == ["ucb1", "ucb1 #2", "ucb1 c=1.5"]


@pytest.mark.parametrize("name", example_names())
def test_examples_survive_saving(name, tmp_path):
    example = open_example(name)
    assert example.experiment().notes
    save(example, tmp_path / "copy.toml")
    assert open_experiment(tmp_path / "copy.toml").experiment() == example.experiment()


COMMENTED = """# My study
rounds = 500  # a week

[[arms]]
# the old page
kind = "bernoulli"
p = 0.1

[[arms]]
kind = "bernoulli"
p = 0.2  # a guess

[[policies]]
kind = "ucb1"  # the baseline
"""


def test_saving_keeps_comments(tmp_path):
    (path := tmp_path / "mine.toml").write_text(COMMENTED, newline="")
    source = open_experiment(path)
    assert source.toml() == COMMENTED
    edited = editing.assign(source.document, ("arms", 1, "p"), 0.25)
    edited = editing.insert(edited, "arms", [{"kind": "bernoulli", "p": 0.9}]) | {"seed": 4}
    save(replace(source, document=edited), path)
    text = path.read_text()
    assert tomllib.loads(text) == edited
    for kept in (
        "# My study",
        "# a week",
        "# the old page",
        "p = 0.25  # a guess",
        "# the baseline",
    ):
        assert kept in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_open_as_editors_save_them(tmp_path, encoding):
    text = 'Title = "広告 café"\n' + COMMENTED.replace("ucb1", "UCB1")
    (path := tmp_path / "x.toml").write_text(text, encoding, newline="\r\n")
    made = open_experiment(path).experiment()
    assert (made.title, made.policies[0].kind.kind) == ("広告 café", "ucb1")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    (path := tmp_path / "x.toml").write_text(COMMENTED)

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        save(Source(document()), path)
    assert path.read_text() == COMMENTED
    assert list(tmp_path.iterdir()) == [path]


def test_saving_elsewhere_keeps_the_table(tmp_path):
    table_file(tmp_path, [[1, 0], [0, 1]])
    (tmp_path / "other").mkdir()
    source = Source(
        {"table": {"file": "table.csv"}, "policies": [{"kind": "ucb1"}]}, tmp_path / "a.toml"
    )
    save(source, tmp_path / "other/b.toml")
    assert open_experiment(tmp_path / "other/b.toml").experiment().world.rounds == 2


def test_branches_follow_renamed_and_removed_entries():
    branch = {"policy": "ucb1", "round": 3, "arm": "C"}
    start = document(branches=[branch])
    assert editing.assign(start, ("policies", 0, "c"), 1)["branches"][0]["policy"] == "ucb1 c=1"
    assert editing.assign(start, ("arms", 0), None)["branches"][0]["arm"] == "B"
    assert editing.duplicate(start, "arms", 0)["branches"][0]["arm"] == "D"
    assert "branches" not in editing.assign(start, ("arms", 2), None)
    assert start == document(branches=[branch])


SAVING_FOR_EVER = """
import itertools, pathlib, sys
from core.basics.storage import write_atomically
for letter in itertools.cycle([b"a", b"b"]):
    write_atomically(pathlib.Path(sys.argv[1]), letter * 2_000_000)
    print(flush=True)
"""


def test_killing_the_process_during_a_save_leaves_a_whole_file(tmp_path):
    for attempt in range(12):
        line = [sys.executable, "-c", SAVING_FOR_EVER, tmp_path / "x.toml"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as saver:
            saver.stdout.readline()
            time.sleep(attempt * 0.0007)
            saver.kill()
        assert (tmp_path / "x.toml").read_bytes() in (b"a" * 2_000_000, b"b" * 2_000_000)


def test_names_with_line_breaks_open_whole_and_show_on_one_line(cli, tmp_path):
    arms = [{"kind": "bernoulli", "p": 0.5, "name": name} for name in ("Old\npage", "Old page")]
    made = document(
        arms,
        [{"kind": "ucb1", "name": "My\0rule"}],
        rounds=3,
        branches=[{"policy": "My\0rule", "round": 2, "arm": "Old\npage"}],
        sweep={"vary": ["arms.Old\npage.p=0,1"]},
    )
    source = save(Source(made), tmp_path / "mine.toml")
    [branch] = source.experiment().branches
    assert branch.name == r"My\x00rule: pull Old\npage at 2"
    assert len(cli("trace", source.path).splitlines()) == 3
    assert len(json.loads(cli("sweep", source.path, "--json"))["points"]) == 2
    renamed = editing.assign(made, ("arms", 0, "name"), "Old")
    assert (renamed["branches"][0]["arm"], renamed["sweep"]["vary"]) == ("Old", ["arms.Old.p=0,1"])


def test_a_disabled_policy_and_its_branch_need_no_file():
    mine = {"kind": "my-rule", "zeal": 2}
    branches = [{"policy": "my-rule zeal=2", "round": 2, "arm": "A"}]
    made = experiment(policies=["ucb1", mine | {"enabled": False}], branches=branches)
    assert ([policy.name for policy in made.policies], made.branches) == (["ucb1"], ())
    with pytest.raises(InputError, match='"my-rule" is unknown'):
        experiment(policies=["ucb1", mine])


@pytest.mark.parametrize("seed", ["-3", '"x"', "0.5"])
def test_a_bad_seed_in_a_plan_only_file_gets_a_message(cli, tmp_path, seed):
    (path := tmp_path / "plan.toml").write_text(f"seed = {seed}\n[plan]\nrates = [0.1, 0.2]\n")
    assert "seed: must be a whole number from 0" in cli("plan", path, fails=True)
