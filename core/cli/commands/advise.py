"""banditscope advise"""

from typing import Annotated

from typer import Option

from core.cli.options import (
    ArmColumn,
    Data,
    FailuresColumn,
    Json,
    RewardColumn,
    SuccessesColumn,
    Table,
    TrialsColumn,
)

HELP_ORDER = 60


def command(
    data: Data,
    arm: ArmColumn = None,
    reward: RewardColumn = None,
    trials: TrialsColumn = None,
    successes: SuccessesColumn = None,
    failures: FailuresColumn = None,
    table: Table = False,
    final: Annotated[
        bool, Option("--final", help="The test ran its planned length, and this is the only look.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say which arm of your data is likely best, and what to do next."""
    from core.cli.advice import print_advice
    from core.cli.terminal import remark, say
    from core.data import columns
    from core.data.reader import observe
    from core.data.sheet import read_sheet
    from core.output.advice import advice_record
    from core.output.advice_sentences import advice_notes
    from core.output.records import to_json
    from core.studies.advice import advise

    named = {"arm": arm, "reward": reward}
    named |= {"trials": trials, "successes": successes, "failures": failures}
    sheet = read_sheet(data)
    reading = columns.choose(sheet, named, table)
    advice = advise(observe(sheet, reading), final)
    if as_json:
        remark(advice_notes(advice))
        say(to_json(advice_record(advice)))
    else:
        say(f"Read {data.name} as a {reading.shape} ({reading.options(sheet)}).\n")
        print_advice(advice)
