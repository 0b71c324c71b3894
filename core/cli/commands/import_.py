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
    from core.advice.advice import advise
    from core.basics.storage import check_writable
    from core.cli.terminal import print_grid, say
    from core.data import columns
    from core.data.reader import observe
    from core.data.sheet import read_sheet
    from core.data.tallies import tallies
    from core.experiment.files import Source, save
    from core.experiment.importing import imported
    from core.output.advice import advice_grid, advice_sentence

    named = {"arm": arm, "reward": reward}
    named |= {"trials": trials, "successes": successes, "failures": failures}
    check_writable([out], [data])
    if out.is_file() and out.stat().st_size and not force:
        raise InputError(f"{out} already exists. Choose another name, or add --force to replace it")
    sheet = read_sheet(data)
    reading = columns.choose(sheet, named, table)
    arms = tallies(observe(sheet, reading))
    file = data if reading.shape == "table" else None
    source = Source(imported(data.name, arms, table=file, fixed=fixed, history=history))
    source.experiment()
    save(source, out)
    say(f"Read {data.name} as a {reading.shape} ({reading.options(sheet)}), and wrote {out}.\n")
    advice = advise(arms)
    print_grid(advice_grid(advice))
    say(f"\n{advice_sentence(advice)}")
