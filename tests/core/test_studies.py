"""The interface that the command line and the window share."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.experiment.files import Source
from core.plan.model import read_plan
from core.studies.compare import compare_study
from core.studies.plan import PlanStudy
from tests.helpers import document


def comparing(policies=("ucb1",), **settings):
    source = Source(document([0, 1], list(policies), **settings))
    return compare_study(source, source.experiment())


def planning(**settings):
    plan = {"rates": [0.1, 0.3], "visitors": 1000, "days": 4, "runs": 100} | settings
    return PlanStudy(read_plan({"plan": plan}, None))


def finished(study):
    study.prepare()
    study.run()
    return study


@pytest.mark.parametrize("make", [comparing, planning])
def test_a_study_goes_from_nothing_to_its_findings(make):
    study = make()
    assert (study.progress, study.complete, study.findings()) == (0, False, None)
    assert study.expense() is None
    finished(study)
    assert (study.progress, study.complete) == (1, True)
    assert study.findings().record()["runs"] == 100


@pytest.mark.parametrize("make", [comparing, planning])
def test_a_study_that_is_cancelled_before_it_starts_does_nothing(make):
    study = make()
    study.cancel()
    assert finished(study).findings() is None


@pytest.mark.parametrize(
    "make",
    [lambda: comparing(rounds=100_000, runs=1_000_000), lambda: planning(runs=20_000, days=300)],
)
def test_a_costly_study_says_so_and_can_be_cancelled_from_another_thread(make):
    study = make()
    assert study.expense()
    study.prepare()
    with ThreadPoolExecutor(1) as thread:
        work = thread.submit(study.run)
        while not (study.progress or work.done()):
            time.sleep(0.005)
        study.cancel()
        work.result()
    assert not study.complete
    assert (study.findings() is not None) == study.streams


def test_finished_policies_are_reused_under_their_new_names():
    earlier = finished(comparing(["oracle", "ucb1"]))
    study = comparing([{"kind": "ucb1", "name": "Mine"}, "uniform"])
    assert not earlier.adopt(study)
    study.reuse(earlier)
    mine, uniform = study.findings().results
    assert (mine.job.policy.name, mine.runs, uniform.runs) == ("Mine", 100, 0)
    alone = finished(comparing(["uniform"])).findings().results[0]
    assert np.array_equal(finished(study).findings().results[1].regret, alone.regret)


def test_a_renamed_policy_keeps_its_study():
    study = finished(comparing(["oracle", "uniform"]))
    assert study.adopt(comparing([{"kind": "oracle", "name": "Seer"}, "uniform"]))
    assert study.findings().comparison.winner == "Seer"


def test_a_plan_that_is_returned_to_is_not_run_again():
    first, detour, back = finished(planning()), planning(days=5), planning()
    detour.reuse(first)
    back.reuse(detour)
    assert detour.findings() is None
    assert back.findings() is first.findings()
