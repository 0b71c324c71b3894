"""What Compare and Sweep share: runs that stream in, and policies that may fail."""

from typing import Any

from core.basics.formatting import counted
from core.basics.problems import InputError
from core.experiment.model import Experiment
from core.output.verdicts import Verdict
from core.studies.batch import BatchStudy
from gui.studies.view import Display, StudyView


class BatchView(StudyView[BatchStudy[Any], Display]):
    def sound_experiment(self) -> Experiment:
        experiment = self.model.experiment
        if not (experiment and experiment.policies):
            raise InputError("The set-up needs sound arms and at least one policy.")
        return experiment

    def progress_words(self, study: BatchStudy[Any]) -> str:
        wanted = counted(study.runs_wanted, "run")
        if self.runner.running:
            return f"{study.runs_done:,} of {wanted}"
        if study.failures:
            return "A policy failed. Its message is in the set-up."
        return wanted if study.complete else f"Cancelled after {study.runs_done:,} of {wanted}"

    def show_state(self) -> None:
        super().show_state()
        # The failures of a view that is behind are of policies that may since have changed.
        is_behind = self.behind or self.model.catching_up
        if self.runner.study and not (self.runner.running or is_behind):
            self.model.report_failures(self.runner.study.failures)

    def withheld_verdict(self) -> Verdict | None:
        """A verdict that is watched as the runs come in would be wrong more often than it says."""
        if self.runner.running:
            return Verdict("The verdict comes when the runs are done.", awaited=True)
        if self.runner.study and self.runner.study.failures:
            return Verdict("No verdict: a policy failed. Put it right, or untick it.")
        return None

    def raise_runs(self, runs: int) -> None:
        if self.runner.study and runs <= self.runner.study.runs_wanted:
            self.request(forced=True)  # Enough runs were asked for, but they were cancelled.
        else:
            super().raise_runs(runs)
