"""Runs an experiment for the plot that the user names."""

import re

from core.basics.problems import InputError, choices
from core.charts.chart import Chart
from core.charts.compare import Options, Plot, all_charts, plots_for
from core.cli.terminal import perform, remark
from core.experiment.files import Source
from core.studies.batch import Execution
from core.studies.compare import compare_study
from core.studies.sweep import Sweep, sweep_study

SWEEP = "sweep"


def plot_of(source: Source, name: str | None, execution: Execution) -> Chart:
    """With no name, it is the plot that Compare shows first."""
    if name and _hyphenated(name) == SWEEP:
        return _sweep_plot(source, execution)
    experiment = source.experiment()
    study = compare_study(source, experiment, execution)
    plots = plots_for(study.jobs)
    names = [_hyphenated(plot.value) for plot in plots]
    offer = choices([*names, SWEEP] if experiment.sweep else names)
    wanted = plots[0] if name is None else _named(name)
    if wanted is None:
        raise InputError(f'--plot: "{name}" names no one plot. {offer}')
    if wanted not in plots:
        raise InputError(f'--plot: this experiment has no plot "{wanted.value}". {offer}')
    findings = perform(study)
    remark(findings.notes())
    return all_charts(findings.started, Options())[wanted]


def _sweep_plot(source: Source, execution: Execution) -> Chart:
    texts = source.experiment().sweep
    if not texts:
        raise InputError('--plot sweep needs a [sweep] in the file, such as vary = ["ucb1.c=1,2"]')
    sweep = Sweep.read(source, texts)
    baseline = sweep.saved_baseline()
    findings = perform(sweep_study(sweep, execution)).against(baseline)
    remark(findings.notes())
    return findings.chart(sweep.varied_policies(baseline)[0])


def _hyphenated(words: str) -> str:
    return "-".join(re.findall(r"\w+", words.lower()))


def _named(name: str) -> Plot | None:
    """The first whose title starts with those words or, failing that, the only one with them."""
    by_title = {_hyphenated(plot.value): plot for plot in Plot}
    words = _hyphenated(name)
    starting = [title for title in by_title if f"{title}-".startswith(f"{words}-")]
    holding = [title for title in by_title if f"-{words}-" in f"-{title}-"]
    if starting or len(holding) == 1:
        return by_title[(starting or holding)[0]]
    return None
