"""Files that the first release saved open whole. They must never be edited or saved again."""

import json
import shutil
from pathlib import Path

import pytest

from core.experiment.files import open_experiment, save
from core.live.session import Session
from core.plan.model import read_plan
from core.policies.own import file
from tests.released.cases import fingerprint, pinned, recorded

SAVED = Path(__file__).parent / "format1"
POLICY = SAVED / "lucky_streak.py"
ANSWERS = recorded("format1/answers.json")


@pytest.mark.parametrize("name", ["study", "table"])
def test_each_policy_and_branch_plays_as_it_did(name):
    file.load(POLICY)
    tracks = Session(open_experiment(SAVED / f"{name}.toml").experiment()).tracks
    assert [track.name for track in tracks] == list(ANSWERS[name]["tracks"])
    for track in tracks:
        assert fingerprint(track) == pinned(ANSWERS[name]["tracks"][track.name])


def test_the_policy_file_plays_the_same_uncompiled(tmp_path):
    path = tmp_path / POLICY.name
    path.write_text(POLICY.read_text().replace("compiled = True", "compiled = False"))
    file.load(path)
    track = Session(open_experiment(SAVED / "study.toml").experiment()).tracks[3]
    assert fingerprint(track) == pinned(ANSWERS["study"]["tracks"][track.name])


@pytest.mark.parametrize(("name", "options"), [("study", ["--policy-file", POLICY]), ("table", [])])
def test_batches_give_what_they_gave(cli, name, options):
    out = json.loads(cli("run", SAVED / f"{name}.toml", *options, "--json"))
    regrets = {policy["name"]: policy["regret"]["mean"] for policy in out["policies"]}
    assert regrets == pytest.approx(ANSWERS[name]["regrets"], rel=1e-10)


def test_the_sweep_gives_what_it_gave(cli):
    out = json.loads(
        cli("sweep", SAVED / "study.toml", "--policy-file", POLICY, "--json", quiet=False)
    )
    for point, answer in zip(out["points"], ANSWERS["sweep"], strict=True):
        assert point["values"] == answer["values"]
        regrets = [policy["regret"]["mean"] for policy in point["policies"]]
        assert regrets == pytest.approx(answer["regrets"], rel=1e-10)


def test_the_notes_and_the_plan_are_all_there():
    file.load(POLICY)
    source = open_experiment(SAVED / "study.toml")
    made = source.experiment()
    assert made.title == "Everything that format 1 holds"
    assert made.notes == "Two lines of notes,\nwith “quotes” and 日本語."
    plan = read_plan(source.document, made.world)
    assert (plan.rates, plan.visitors, plan.days, plan.runs) == ((0.03, 0.033, 0.04), 800, 6, 200)
    assert (plan.update_every, plan.delay, plan.test_days, plan.seed) == (2, 1, 2, 2026)
    assert (plan.least_share, plan.weekly_swing) == (0.05, 0.1)


@pytest.mark.parametrize("name", ["study.toml", "table.toml"])
def test_saving_again_loses_nothing(name, tmp_path):
    path = shutil.copytree(SAVED, tmp_path / "copy") / name
    source = open_experiment(path)
    save(source, path)
    assert open_experiment(path).document == source.document
