"""How long some jobs will take on this machine."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from time import perf_counter

from core.batch.chunks import Job
from core.engine.failures import RuleError
from core.engine.replay import simulation_of

TRIAL_SECONDS = 0.003
FEWEST_STRETCHES = 3


def estimate_seconds(jobs: Sequence[Job], workers: int) -> float:
    """From a short trial of each kind of policy."""
    paces = {}
    for job in jobs:
        if job.policy.kind not in paces:
            paces[job.policy.kind] = _pace(job)
    seconds = sum(job.runs * job.run_work * paces[job.policy.kind] for job in jobs)
    blocks = sum(ceil(job.runs / job.lanes) for job in jobs)
    return seconds / min(workers, max(1, blocks))


def _pace(job: Job) -> float:
    """Seconds for each unit of work, timed over stretches of rounds that double in length."""
    lanes, rounds = min(job.lanes, job.runs), job.world.rounds
    paces: list[float] = []
    with suppress(RuleError):
        trial = simulation_of(job.world, job.policy, range(1, lanes + 1))
        deadline = perf_counter() + TRIAL_SECONDS
        while trial.played < trial.end:
            if len(paces) >= FEWEST_STRETCHES and perf_counter() >= deadline:
                break
            played_before, began = trial.played, perf_counter()
            trial.play(min(rounds, 2 * played_before + 8))
            work = lanes * job.run_work * (trial.played - played_before) / rounds
            if work:  # There is none if a log has just run out.
                paces.append((perf_counter() - began) / work)
    # Another thread may have interrupted one of the two longest, but seldom both.
    return min(paces[-2:], default=0.0)
