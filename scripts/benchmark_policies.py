"""Million pulls a second for each policy, on one core with ten arms, early and late in a run."""

import sys
import time

import numpy as np

from core.batch.chunks import Job
from core.engine.needed_kernels import kernels_for
from core.engine.recording import AtMarks
from core.engine.simulation import Simulation
from core.experiment.files import Source
from core.native import kernels
from core.policies import POLICY_KINDS

ARMS = [{"kind": "bernoulli", "p": p} for p in np.linspace(0.1, 0.9, 10).tolist()]


def job(kind: str, rounds: int) -> Job:
    arms, rounds = (ARMS[2:6:3], 100) if kind == "bayes-optimal" else (ARMS, rounds)
    experiment = Source({"rounds": rounds, "arms": arms, "policies": [{"kind": kind}]}).experiment()
    return Job(experiment.world, experiment.policies[0], 64)


def batch_speed(kind: str) -> float:
    """Blocks of 10,000 rounds, with curves recorded, as a batch plays them."""
    made = job(kind, 10_000)
    runs = range(1, (9 if kind in ("bayes-ucb", "gittins", "information-directed") else 65))
    simulation, marks, pulls = Simulation(made.world, made.policy, runs), made.marks(), 0
    began = time.perf_counter()
    while time.perf_counter() < began + 0.5:
        simulation.restart(runs)
        simulation.play(made.world.rounds, AtMarks(marks))
        pulls += len(runs) * made.world.rounds
    return pulls / (time.perf_counter() - began) / 1e6


def slowdown(kind: str) -> float:
    """What the 1,000 rounds after round 1,000,000 cost, against those after round 1,000."""
    made = job(kind, 1_001_000)
    simulation, seconds = Simulation(made.world, made.policy, range(1, 2)), []
    for start in (1000, 1_000_000):
        simulation.play(start)
        state, trials = simulation.save(), []
        for _ in range(5):
            began = time.perf_counter()
            simulation.play(start + 1000)
            trials.append(time.perf_counter() - began)
            simulation.restore(state)
        seconds.append(min(trials))
    return seconds[1] / seconds[0]


if __name__ == "__main__":
    kinds = sys.argv[1:] or list(POLICY_KINDS)
    jobs = [job(kind, 100) for kind in kinds]
    kernels.load(kernel for each in jobs for kernel in kernels_for(each.world, [each.policy]))
    print(
        "| Policy | Million pulls a second | Cost at round 1,000,000 against 1,000 |\n|---|--:|--:|"
    )
    for kind in kinds:
        late = "–" if kind == "bayes-optimal" else f"{slowdown(kind):.1f}"
        print(f"| `{kind}` | {batch_speed(kind):.3g} | {late} |", flush=True)
