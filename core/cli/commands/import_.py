"""banditscope import"""

from pathlib import Path
from typing import Annotated

from typer import Option

from core.basics.problems import InputError
from core.cli.reading import DataFiles, read_files, with_reading_options
from core.data.options import Options

HELP_ORDER = 50


@with_reading_options
def command(
    files: DataFiles,
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="The experiment to write.")],
    options: Options,
    fixed: Annotated[bool, Option("--fixed", help="Take the observed rates as the truth.")] = False,
    history: Annotated[bool, Option("--history", help="Let policies start from the data.")] = False,
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Make an experiment whose arms behave like your data."""
    from core.basics.storage import check_writable
    from core.cli.advice import print_advice
    from core.cli.terminal import say
    from core.experiment.files import Source, save
    from core.output.reading import reading_lines
    from core.studies.advice import advise, experiment_from

    check_writable([out], files)
    if out.is_file() and out.stat().st_size and not force:
        raise InputError(f"{out} already exists. Choose another name, or add --force to replace it")
    flags = {"--fixed": fixed, "--history": history, "--force": force}
    typed = ["import", *map(str, files), "-o", str(out), *(flag for flag in flags if flags[flag])]
    data, reading = read_files(files, options, typed)
    advice = advise(data)
    source = Source(
        experiment_from(
            reading.name, data, advice, table=reading.table_file, fixed=fixed, history=history
        )
    )
    source.experiment()
    save(source, out)
    say("\n".join([*reading_lines(reading), f"Wrote {out}.\n"]))
    print_advice(advice)
