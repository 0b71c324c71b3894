"""banditscope animate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from core.cli.options import File, PolicyFiles, open_source, whole_option
from gui.commands.screenshot import Theme

HELP_ORDER = 91


def command(
    file: File,
    out: Annotated[Path, Argument(metavar="OUT.gif")],
    first: Annotated[int, whole_option("--from", low=1, help="The first round.")] = 1,
    last: Annotated[int | None, whole_option("--to", low=1, help="By default, the last.")] = None,
    policy: Annotated[
        str | None, Option(metavar="NAME", help="The policy whose beliefs to show.")
    ] = None,
    size: Annotated[str, Option(metavar="WxH")] = "800x450",
    theme: Theme = Theme.light,
    policy_files: PolicyFiles = None,
) -> None:
    """Save a stretch of run 1, as the stage shows it, as an animated GIF."""
    from core.basics.problems import InputError
    from core.cli.terminal import compiling_progress, progress
    from core.experiment.schema import hides_truth
    from core.live.film import shots
    from core.live.session import Session
    from core.output.replacing import check_results
    from core.studies import loading
    from gui.launch import hidden_application, read_size

    source = open_source(file, policy_files)
    experiment = source.experiment()
    hidden = hides_truth(source.document)
    chosen = experiment.policy(policy) if policy else experiment.policies[0]
    if hidden and chosen.kind.sees_truth:
        raise InputError(f"{chosen.name} would give the hidden truth away. Choose another --policy")
    wanted = shots(first, last or experiment.world.rounds, experiment.world.rounds)
    width, height = read_size(size)
    check_results([out], source.inputs())
    hidden_application(theme)
    from PySide6.QtCore import QSize

    from gui.stage.film import Film

    with compiling_progress() as compiling:
        loading.load(experiment.world, experiment.policies, compiling)
    session = Session(experiment, show_truth=not hidden)
    if chosen.entry in session.failures:
        raise session.failures[chosen.entry]
    track = next(track for track in session.tracks if track.policy.entry == chosen.entry)
    film = Film(session, track, wanted, QSize(width, height))
    with progress("Filming") as show:
        while not film.done:
            film.work(0.1)
            show(film.progress)
    if track.failure and track.end < wanted[-1].round:
        raise track.failure
    film.reel.save(out)
