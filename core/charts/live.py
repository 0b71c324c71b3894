"""The plots of one run, as far as it has been played."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import number
from core.charts.chart import (
    Axis,
    Chart,
    Dots,
    Key,
    Line,
    Mark,
    Numbers,
    Readout,
    nearest,
    round_up,
    spanning,
    upright,
)
from core.charts.common import (
    CHANGE_KEY,
    change_marks,
    policy_key,
    pulls_chart,
    regret_caption,
    regret_title,
)
from core.charts.numbers import column_name
from core.charts.samples import (
    Samples,
    detailed_samples,
    detailed_truths,
    joined,
    overview_samples,
    replay_deadline,
)
from core.charts.zoom import refitted
from core.engine.recording import Rounds
from core.live.session import Session
from core.live.track import Track
from core.world.labelled import LabelledWorld
from core.world.world import World

POINTS, ALL_POINTS = 200, 1500  # In a curve, and in all the curves of a plot.
SINGLE_ROUNDS = 60  # Zoomed in to this many rounds, a plot marks each one.
BEYOND = 1 / 32  # Curves run this share past each edge of a zoomed plot, to be cut there.
MOST_TRUTHS = 24

Measure = Callable[[Rounds, Floats], Floats]


class Curves(NamedTuple):
    """What a plot of curves over the rounds shows."""

    title: str
    caption: str
    label: str
    measure: Measure
    guide: Measure | None = None


def track_key(track: Track) -> Key:
    """A branch has its policy's colour, and other dashes."""
    key = replace(policy_key(track.policy), name=track.name)
    if track.branch:
        return replace(key, look="dotted" if key.look == "dashed" else "dashed")
    return key


def time_axis(session: Session) -> Axis:
    end = min(session.world.rounds, round_up(max(session.played, 20), (1, 2, 5)))
    return Axis("Round", 0, end, whole=True, time=True, filled_to=session.played)


def round_at(session: Session, x: float) -> int:
    return nearest(x, session.played + 1)


def _reach(session: Session, part: Axis) -> tuple[float, float, float]:
    """The first and last rounds to fetch for a zoomed plot, and the plot's width."""
    width = part.high - part.low
    beyond = max(BEYOND * width, 1)
    return part.low - beyond, min(part.high + beyond, session.played), width


def track_samples(session: Session, track: Track, part: Axis | None, until: float) -> Samples:
    """Of all the rounds played, or in detail of a `part` of them."""
    if part is None:
        return overview_samples(track, 0, session.played)
    return detailed_samples(track, *_reach(session, part), until)


def _with_cursor(
    session: Session, track: Track, samples: Samples, x: Axis
) -> tuple[Floats, Rounds]:
    """The samples' rounds and rows, with round 0 and the cursor's own where those are in view."""
    rounds, rows = samples.rounds, samples.rows
    if samples.complete and x.low <= session.cursor <= x.high:
        at = int(np.searchsorted(rounds, session.cursor))
        rounds = np.concatenate([rounds[:at], [session.cursor], rounds[at:]])
        rows = joined(rows[:at], np.array([track.row(session.cursor)]), rows[at:])
    if x.low < samples.step:
        rounds = np.concatenate([[0], rounds])
        rows = joined(np.array([track.row(0)]), rows)
    return rounds, rows


def _guide_keys(world: World, shows_benchmark: bool) -> list[Key]:
    benchmark = world.benchmark
    if shows_benchmark:
        certain = benchmark.realised or isinstance(world, LabelledWorld)
        name = benchmark.name if certain else f"{benchmark.name}, expected"
        return [Key(name, "muted", "guide")]
    return [Key("arms change", "muted", "guide")] if world.change_rounds else []


def _track_lines(session: Session, track: Track, rounds: Floats, values: Floats) -> list[Line]:
    """Strong up to the cursor and faint beyond it. A branch starts where it left."""
    key = track_key(track)
    ink, stroke = key.ink, key.stroke
    if track.branch:
        start = max(0, int(np.searchsorted(rounds, track.branch.round)) - 1)
        return [Line(rounds[start:], values[start:], ink, stroke, track.name)]
    past = int(np.searchsorted(rounds, session.cursor, "right"))
    if past == len(rounds):
        return [Line(rounds, values, ink, stroke, track.name)]
    start = max(past - 1, 0)
    future = Line(rounds[start:], values[start:], ink, "faint", track.name)
    return [future, Line(rounds[:past], values[:past], ink, stroke)]


def _over_time(session: Session, chart: Chart, part: Axis | None) -> Chart:
    """Fit a zoomed chart to what is in view, then add the arms' changes and the cursor."""
    if part:
        chart = refitted(chart, part)
    changes = change_marks(session.world, chart.x, chart.y) if session.show_truth else []
    marks = [*changes, *chart.marks]
    if changes:
        chart = replace(chart, notes=[*chart.notes, CHANGE_KEY])
    if session.cursor:
        marks.append(upright(session.cursor, chart.y.low, chart.y.high, "text", "faint"))
    return replace(
        chart, marks=marks, cursor=session.cursor, pick=lambda at, _: round_at(session, at)
    )


def kept_numbers(
    session: Session, column: str, values: Callable[[Rounds, Floats], Iterable[str | float]]
) -> Numbers:
    """A value for every round that each track keeps. They are copied, since the runs go on."""
    kept = []
    for track in session.tracks:
        samples = overview_samples(track, 0, session.played)
        kept.append((track.name, samples.rounds, joined(samples.rows)))

    def lines() -> Numbers:
        yield ["round", "policy", column]
        for name, rounds, rows in kept:
            for round, value in zip(rounds, values(rows, rounds), strict=True):
                yield [int(round), name, value]

    return lines()


def _curves_chart(session: Session, curves: Curves, part: Axis | None = None) -> Chart:
    x = part or time_axis(session)
    points = min(POINTS, ALL_POINTS / max(len(session.tracks), 1))
    longest = max(session.tracks, key=lambda track: track.end, default=None)
    lines: list[Line] = []
    dots: list[Mark] = []
    until, complete = replay_deadline(), True
    for track in session.tracks:
        samples = track_samples(session, track, part, until)
        if not x.log:  # A figure's log axis needs all the early rounds that there are.
            samples = samples.thinned((x.high - x.low) / points)
        complete &= samples.complete
        rounds, rows = _with_cursor(session, track, samples, x)
        if curves.guide and track is longest:
            lines.insert(0, Line(rounds, curves.guide(rows, rounds), "muted", "guide"))
        values = curves.measure(rows, rounds)
        lines += _track_lines(session, track, rounds, values)
        if part and x.high - x.low <= SINGLE_ROUNDS and not track.branch:
            dots.append(Dots(rounds, values, track_key(track).ink, size=5))

    def describe(at: float, _: float) -> Readout:
        round = round_at(session, at)
        readout: Readout = [(None, f"Round {round:,}")]
        for track in session.tracks:
            [value] = curves.measure(track.rows(round, round), np.array([float(round)]))
            readout.append((track_key(track).ink, f"{track.name}: {number(value)}"))
        return readout

    chart = Chart(
        curves.title,
        x,
        spanning(curves.label, *(line.y for line in lines)),
        [*lines, *dots],
        [track_key(track) for track in session.tracks],
        _guide_keys(session.world, curves.guide is not None) if session.show_truth else [],
        describe,
        caption=curves.caption,
        detail=partial(_curves_chart, session, curves),
        numbers=partial(kept_numbers, session, column_name(curves.label), curves.measure),
        complete=complete,
    )
    return _over_time(session, chart, part)


def _total(field: str) -> Measure:
    return lambda rows, rounds: np.asarray(rows[field], float)


def _average(field: str) -> Measure:
    return lambda rows, rounds: rows[field] / np.where(rounds > 0, rounds, np.nan)


def reward_chart(session: Session, average: bool, show_truth: bool) -> Chart:
    if average:
        measure, label, caption = _average, "Reward per round", "What a pull pays on average"
    else:
        measure, label, caption = _total, "Total reward", "What each policy has won"
    # Where pulls change the arms, each policy has a best arm of its own, so none is drawn.
    guide = measure("ideal") if show_truth and not session.world.judged_by_reward else None
    return _curves_chart(session, Curves("Reward", caption, label, measure("earned"), guide))


def regret_chart(session: Session) -> Chart:
    world = session.world
    curves = Curves(regret_title(world), regret_caption(world), "Total regret", _total("regret"))
    return _curves_chart(session, curves)


def live_pulls_chart(session: Session) -> Chart:
    names, keys = session.world.names, [track_key(track) for track in session.tracks]
    pulls = np.reshape([track.pulls(session.cursor) for track in session.tracks], (-1, len(names)))
    return pulls_chart("Pulls per arm", "Where the pulls have gone", names, keys, pulls)


def _true_means(session: Session, track: Track, x: Axis) -> tuple[Floats, Floats]:
    """Some of the rounds played, and a row of the arms' true means for each."""
    rounds, means = track.truths()
    if not len(rounds):  # The arms never change.
        return np.array([0, x.high]), np.tile(track.truth(session.cursor), (2, 1))
    played = rounds <= max(session.played, rounds[0])
    return rounds[played], means[played]


def truth_chart(session: Session, track: Track, part: Axis | None = None) -> Chart:
    """The true means over the rounds. Of many arms, those that come nearest to being best."""
    track, names = session.original(track), session.world.names
    caption = "What each arm pays on average"
    if session.world.judged_by_reward:
        caption = f"As the pulls of {track.name} leave them"
    x = part or time_axis(session)
    rounds, means = _true_means(session, track, x)
    arms = sorted(np.argsort(-means.max(axis=0), kind="stable")[:MOST_TRUTHS].tolist())
    complete = True
    if part and session.world.moves:
        truths, complete = detailed_truths(track, *_reach(session, part), replay_deadline())
        if truths and complete:
            rounds, means = np.array(list(truths), float), np.array(list(truths.values()))

    def describe(at: float, _: float) -> Readout:
        round = round_at(session, at)
        truth = track.truth(round)
        lines = [(("arm", arm), f"{names[arm]}: {number(truth[arm])}") for arm in arms]
        return [(None, f"Round {round:,}"), *lines]

    chart = Chart(
        "True means" if len(arms) == len(names) else f"True means of the top {len(arms)} arms",
        x,
        spanning("True mean", means[:, arms]),
        [Line(rounds, means[:, arm], ("arm", arm), name=names[arm]) for arm in arms],
        [Key(names[arm], ("arm", arm)) for arm in arms],
        describe=describe,
        caption=caption,
        detail=partial(truth_chart, session, track),
        complete=complete,
    )
    return _over_time(session, chart, part)
