"""banditscope advise"""

from typing import Annotated

from typer import Option

from core.cli.options import Json
from core.cli.reading import DataFiles, read_files, with_reading_options
from core.data.options import Options

HELP_ORDER = 60


@with_reading_options
def command(
    files: DataFiles,
    options: Options,
    final: Annotated[
        bool, Option("--final", help="The test ran its planned length, and this is the only look.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say which arm of your data is likely best, and what to do next."""
    from core.cli.advice import print_advice
    from core.cli.terminal import remark, say
    from core.output.advice import advice_record
    from core.output.advice_sentences import advice_notes
    from core.output.reading import reading_lines, reading_notes, reading_record
    from core.output.records import to_json
    from core.studies.advice import advise

    data, reading = read_files(
        files, options, ["advise", *map(str, files), *(["--final"] if final else [])]
    )
    advice = advise(data, final)
    if as_json:
        notes = reading_notes(reading) + advice_notes(advice)
        remark(notes)
        say(
            to_json({"reading": reading_record(reading)} | advice_record(advice) | {"notes": notes})
        )
    else:
        say("\n".join(reading_lines(reading)) + "\n")
        print_advice(advice)
