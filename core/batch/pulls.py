"""Every pull of some jobs, a piece at a time, so that memory stays flat."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.basics.arrays import Rows
from core.batch.chunks import Job
from core.engine.recording import Keep
from core.engine.records import Pull
from core.engine.replay import simulation_of
from core.engine.simulation import Flag, Simulation

PIECE_ROWS = 2**17
ROW = np.dtype([("run", np.int64), ("job", np.int64), ("round", np.int64), *Pull.dtype.descr])


def pull_pieces(jobs: Sequence[Job], cancelled: Flag) -> Iterator[Rows]:
    """Arrays of `ROW`, in order of run, job and round. The jobs share their world and runs."""
    runs = range(1, jobs[0].runs + 1)
    runs_in_a_piece = PIECE_ROWS // (len(jobs) * jobs[0].world.rounds)
    lanes = max(1, min(runs_in_a_piece, *(job.lanes for job in jobs)))
    simulations = [simulation_of(job.world, job.policy, runs[:lanes]) for job in jobs]
    for simulation in simulations:
        simulation.cancel_by(cancelled)
    for start in range(0, len(runs), lanes):
        pieces = _pieces_of_block(simulations, runs[start : start + lanes])
        if runs_in_a_piece:  # Runs that advance together must be sorted out again.
            rows = np.concatenate(list(pieces))
            yield rows[np.argsort(rows["run"], kind="stable")]
        else:
            yield from pieces
        if cancelled[0]:
            return


def _pieces_of_block(simulations: Sequence[Simulation], block: range) -> Iterator[Rows]:
    for job, simulation in enumerate(simulations):
        rounds = simulation.world.rounds
        simulation.restart(block)
        for played in range(0, rounds, PIECE_ROWS):
            until = min(rounds, played + PIECE_ROWS)
            pulls = simulation.record(until, Keep.PULLS).pulls
            rows = np.empty(pulls.shape, ROW)
            rows["run"], rows["job"] = np.array(block)[:, None], job
            rows["round"] = np.arange(played, simulation.played) + 1
            rows[["arm", "reward", "regret"]] = pulls
            yield rows.ravel()
            if simulation.played < until:  # It was cancelled, or has nothing left to play.
                break
