"""A run is a function of the experiment, the seed and the run's number, and of nothing else."""

import ast
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from core.batch.chunks import Job
from core.engine.simulation import Simulation
from core.live.track import Track
from tests.helpers import experiment, log, result, results

ROOT = Path(__file__).parents[2]
THREE = ("epsilon-greedy", "ucb1", "thompson")


def same(one, other):
    pairs = [(one.totals, other.totals), (one.pulls, other.pulls)]
    pairs += [(one.curves.mean, other.curves.mean), (one.curves.squares, other.curves.squares)]
    return all(np.array_equal(*pair) for pair in pairs)


def test_threads_change_nothing():
    made = experiment(policies=THREE, runs=2500)
    alone = results(made, 1)
    for workers in (2, 7):
        assert all(map(same, alone, results(made, workers)))


def test_more_runs_leave_the_first_ones_alone():
    few, many = result(policy="thompson", runs=7), result(policy="thompson", runs=200)
    assert np.array_equal(few.totals, many.totals[:, :7])


def test_other_policies_their_names_and_order_change_nothing():
    first = results(experiment(policies=THREE))
    renamed = {"kind": "thompson", "name": "T"}
    second = results(experiment(policies=[renamed, {"kind": "ucb1", "c": 1}, "epsilon-greedy"]))
    assert same(first[2], second[0])
    assert same(first[0], second[2])


@pytest.mark.parametrize("policy", THREE)
def test_a_step_at_a_time_equals_the_batch(policy):
    made = experiment(policies=[policy], rounds=300, runs=70)
    [batch] = results(made)
    for run in (1, 33, 70):
        stepped = Simulation(made.world, made.policies[0], range(run, run + 1))
        rows = [stepped.record(round).log[0] for round in range(1, 301)]
        assert (rows[-1]["earned"], rows[-1]["regret"]) == tuple(batch.totals[:2, run - 1])


def test_an_arms_nth_pull_pays_the_same_under_every_policy():
    arms = [{"kind": "gaussian", "mean": mean, "sd": 1} for mean in (0, 0.1, 0.2)]
    one, other = log(arms, "ucb1"), log(arms, {"kind": "epsilon-greedy", "epsilon": 1})
    for arm in range(3):
        paid = [each["reward"][each["arm"] == arm] for each in (one, other)]
        shared = min(map(len, paid))
        assert shared > 20
        assert np.array_equal(paid[0][:shared], paid[1][:shared])


def test_curves_are_the_mean_and_sd_of_the_runs():
    made = experiment(rounds=2500, runs=150)
    [batch] = results(made)
    marks = batch.job.marks()
    logs = np.array([Track(made.world, made.policies[0], n).rows(1, 2500) for n in range(1, 151)])
    assert len(marks) <= 1000
    assert marks[-1] == 2500
    for measure, field in (("reward", "earned"), ("regret", "regret")):
        mean, sd = batch.curve(measure)
        assert mean == pytest.approx(logs[field][:, marks - 1].mean(axis=0))
        assert sd == pytest.approx(logs[field][:, marks - 1].std(axis=0, ddof=1))
    assert batch.curve("best")[0] == pytest.approx((logs["arm"] == 4).cumsum(1).mean(0)[marks - 1])


def test_memory_does_not_grow_with_the_rounds():
    peaks = []
    for rounds in (2000, 400_000):
        tracemalloc.start()
        result(rounds=rounds, runs=16)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield path, (getattr(node, "module", None) or node.names[0].name).split(".")[0]


def test_core_knows_no_qt_and_gui_no_mathematics():
    assert not {name for _, name in imports("core")} & {"PySide6", "pyqtgraph", "gui"}
    assert not {name for _, name in imports("gui")} & {"scipy", "numba", "llvmlite"}
    assert {path.parent.name for path, name in imports("gui") if name == "pyqtgraph"} <= {"plots"}


def test_a_cached_run_loads_neither_qt_nor_numba():
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", "run", "five-slots"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "llvmlite" in ran.stderr
    assert "numba" not in ran.stderr
    assert "PySide6" not in ran.stderr


def test_a_few_long_runs_can_each_have_a_core():
    made = experiment(rounds=10**7, runs=3)
    assert Job(made.world, made.policies[0], 3).chunks() == [range(1, 2), range(2, 3), range(3, 4)]


def test_more_runs_than_there_are_lanes_are_refused():
    made = experiment()
    with pytest.raises(ValueError, match="At most 64 runs"):
        Simulation(made.world, made.policies[0], range(1, 66))
