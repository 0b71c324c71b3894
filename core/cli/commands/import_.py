"""banditscope import"""

from pathlib import Path
from typing import Annotated

from typer import Option

from core.basics.problems import InputError
from core.cli.options import (
    ArmColumn,
    Data,
    FailuresColumn,
    RewardColumn,
    SuccessesColumn,
    Table,
    TrialsColumn,
)

HELP_ORDER = 50


def command(
    data: Data,
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="The experiment to write.")],
    arm: ArmColumn = None,
    reward: RewardColumn = None,
    trials: TrialsColumn = None,
    successes: SuccessesColumn = None,
    failures: FailuresColumn = None,
    table: Table = False,
    fixed: Annotated[bool, Option("--fixed", help="Take the observed rates as the truth.")] = False,
    history: Annotated[bool, Option("--history", help="Let policies start from the data.")] = False,
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Make an experiment whose arms behave like your data."""
    from core.basics.storage import check_writable
    from core.cli.advice import print_advice
    from core.cli.terminal import say
    from core.data import columns
    from core.data.reader import observe
    from core.data.sheet import read_sheet
    from core.experiment.files import Source, save
    from core.studies.advice import advise, experiment_from

    named = {"arm": arm, "reward": reward}
    named |= {"trials": trials, "successes": successes, "failures": failures}
    check_writable([out], [data])
    if out.is_file() and out.stat().st_size and not force:
        raise InputError(f"{out} already exists. Choose another name, or add --force to replace it")
    sheet = read_sheet(data)
    reading = columns.choose(sheet, named, table)
    observations = observe(sheet, reading)
    advice = advise(observations)
    file = data if reading.shape == "table" else None
    source = Source(
        experiment_from(data.name, observations, advice, table=file, fixed=fixed, history=history)
    )
    source.experiment()
    save(source, out)
    say(f"Read {data.name} as a {reading.shape} ({reading.options(sheet)}), and wrote {out}.\n")
    print_advice(advice)
