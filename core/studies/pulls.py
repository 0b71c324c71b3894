"""Writes every pull of an experiment's runs to a CSV file."""

from collections import Counter
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path

import numpy as np

from core.basics import limits
from core.basics.memory import check_memory
from core.basics.problems import InputError
from core.basics.storage import atomic_file
from core.batch.chunks import Job
from core.batch.pulls import pull_pieces
from core.engine.needed_kernels import kernels_for
from core.engine.sizes import run_needs
from core.experiment.model import Experiment
from core.native.kernels import Kernel
from core.output.pulls import HEADER, PullLines
from core.studies.study import Study


def check_export(experiment: Experiment) -> None:
    """Refuse one that is too large."""
    if (rows := _most_rows(experiment)) > limits.PER_ROUND_ROWS:
        raise InputError(
            f"A row for every pull makes {rows:,} rows, and the limit is "
            f"{limits.PER_ROUND_ROWS:,}. Use fewer runs, rounds or policies"
        )
    needs = (run_needs(job.world, job.policy, job.lanes) for job in _jobs(experiment))
    check_memory(sum(needs, Counter()))  # All the policies are in play at once.


def _jobs(experiment: Experiment) -> list[Job]:
    return [Job(experiment.world, policy, experiment.runs) for policy in experiment.policies]


def _most_rows(experiment: Experiment) -> int:
    return experiment.runs * len(experiment.policies) * experiment.world.rounds


class PullExport(Study[int]):
    """It plays the runs afresh, and finds the number of rows. Cancelling leaves the old file."""

    def __init__(self, experiment: Experiment, path: Path) -> None:
        check_export(experiment)
        self._experiment, self._path = experiment, path
        self._jobs, self._most_rows = _jobs(experiment), _most_rows(experiment)
        self._rows, self._complete = 0, False
        self._cancelled = np.zeros(1, np.int64)

    def kernels(self) -> list[type[Kernel]]:
        return kernels_for(self._experiment.world, self._experiment.policies)

    def run(self) -> None:
        world, policies = self._experiment.world, self._experiment.policies
        lines = PullLines([policy.name for policy in policies], world.names)
        with suppress(CancelledError), atomic_file(self._path) as file:
            file.write(HEADER)
            for rows in pull_pieces(self._jobs, self._cancelled):
                file.writelines(lines.texts(rows))
                self._rows += len(rows)
            if self._cancelled[0]:
                raise CancelledError  # So that the unfinished file is dropped.
        self._complete = not self._cancelled[0]

    def cancel(self) -> None:
        self._cancelled[0] = 1

    @property
    def progress(self) -> float:
        return self._rows / self._most_rows

    @property
    def complete(self) -> bool:
        return self._complete

    def findings(self) -> int | None:
        return self._rows if self._complete else None
