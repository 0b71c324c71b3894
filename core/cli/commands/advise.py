"""banditscope advise"""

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
    as_json: Json = False,
) -> None:
    """Say which arm of your data is likely best, and what to do next."""
    from core.advice.advice import advise
    from core.cli.terminal import print_grid, say
    from core.data import columns
    from core.data.reader import observe
    from core.data.sheet import read_sheet
    from core.data.tallies import tallies
    from core.output.advice import advice_grid, advice_records, advice_sentence
    from core.output.records import to_json

    named = {"arm": arm, "reward": reward}
    named |= {"trials": trials, "successes": successes, "failures": failures}
    sheet = read_sheet(data)
    reading = columns.choose(sheet, named, table)
    advice = advise(tallies(observe(sheet, reading)))
    if as_json:
        say(to_json({"arms": advice_records(advice), "advice": advice_sentence(advice)}))
    else:
        say(f"Read {data.name} as a {reading.shape} ({reading.options(sheet)}).\n")
        print_grid(advice_grid(advice))
        say(f"\n{advice_sentence(advice)}")
