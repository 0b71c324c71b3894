"""The plots of one run, as far as it has been played."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import number
from core.charts.chart import (
    Axis,
    Cells,
    Chart,
    Key,
    Line,
    Mark,
    Readout,
    categories,
    nearest,
    round_up,
    spanning,
    upright,
)
from core.charts.common import change_marks, policy_key, pulls_chart, regret_title
from core.charts.palette import Ink
from core.engine.simulation import Log
from core.live.session import Session
from core.live.track import Track
from core.world.world import World

POINTS, ALL_POINTS = 200, 1500  # In a curve, and in all the curves of a plot.
STRIP_COLUMNS = 480
LANE_ROWS = 14
MOST_LANES = 8
MOST_TRUTHS = 24

Measure = Callable[[Log, Floats], Floats]


def track_key(track: Track) -> Key:
    return Key(track.name, policy_key(track.policy).ink, "dashed" if track.branch else "solid")


def _time_axis(session: Session) -> Axis:
    end = min(session.world.rounds, round_up(max(session.played, 20), (1, 2, 5)))
    return Axis("Round", 0, end, whole=True)


def _round_at(session: Session, x: float) -> int:
    return nearest(x, session.played + 1)


def _cursor(session: Session, y: Axis) -> list[Mark]:
    return [upright(session.cursor, y.low, y.high, "text", "faint")] if session.cursor else []


def _samples(session: Session, track: Track, x: Axis) -> tuple[Floats, Log]:
    """About a row for every other pixel, and the cursor's own."""
    points = min(POINTS, ALL_POINTS / len(session.tracks))
    step = max(1, math.ceil(x.high / points / track.stride))
    rows = track.overview[: session.played // track.stride][step - 1 :: step]
    rounds = np.arange(1, len(rows) + 1) * float(step * track.stride)
    at = int(np.searchsorted(rounds, session.cursor))
    # Concatenating plain bytes is ten times faster than concatenating records.
    pieces = np.array([track.row(0)]), rows[:at], np.array([track.row(session.cursor)]), rows[at:]
    joined = np.frombuffer(b"".join(piece.tobytes() for piece in pieces), rows.dtype)
    return np.concatenate([[0], rounds[:at], [session.cursor], rounds[at:]]), joined


def _guide_keys(world: World, shows_benchmark: bool) -> list[Key]:
    benchmark = world.benchmark
    if shows_benchmark:
        name = benchmark.name if benchmark.realised else f"{benchmark.name}, expected"
        return [Key(name, "muted", "guide")]
    return [Key("arms change", "muted", "guide")] if world.change_rounds else []


def _curves(
    session: Session, title: str, label: str, measure: Measure, guide: Measure | None
) -> Chart:
    x = _time_axis(session)
    lines: list[Line] = []
    longest = max(session.tracks, key=lambda track: track.end, default=None)
    for track in session.tracks:
        rounds, rows = _samples(session, track, x)
        if guide and track is longest:
            lines.insert(0, Line(rounds, guide(rows, rounds), "muted", "guide"))
        values, key = measure(rows, rounds), track_key(track)
        if track.branch:
            after = slice(max(0, np.searchsorted(rounds, track.branch.round) - 1), None)
            lines.append(Line(rounds[after], values[after], key.ink, "dashed"))
            continue
        past = np.searchsorted(rounds, session.cursor, "right")
        if session.cursor < session.played:
            lines.append(Line(rounds[past - 1 :], values[past - 1 :], key.ink, "faint"))
        lines.append(Line(rounds[:past], values[:past], key.ink))
    y = spanning(label, *(line.y for line in lines))

    def describe(at: float, _: float) -> Readout:
        round = _round_at(session, at)
        readout: Readout = [(None, f"Round {round:,}")]
        for track in session.tracks:
            [value] = measure(track.rows(round, round), np.array([float(round)]))
            readout.append((track_key(track).ink, f"{track.name}: {number(value)}"))
        return readout

    return Chart(
        title,
        x,
        y,
        [*change_marks(session.world, x, y), *lines, *_cursor(session, y)],
        [track_key(track) for track in session.tracks],
        _guide_keys(session.world, shows_benchmark=guide is not None),
        describe,
        lambda at, _: _round_at(session, at),
    )


def reward_chart(session: Session, average: bool, show_truth: bool) -> Chart:
    def measure(field: str) -> Measure:
        if average:
            return lambda rows, rounds: rows[field] / np.where(rounds > 0, rounds, np.nan)
        return lambda rows, rounds: np.asarray(rows[field], float)

    label = "Reward per round" if average else "Total reward"
    return _curves(
        session, "Reward", label, measure("earned"), measure("ideal") if show_truth else None
    )


def regret_chart(session: Session) -> Chart:
    title = regret_title(session.world)
    return _curves(
        session, title, "Total regret", lambda rows, _: np.asarray(rows["regret"], float), None
    )


def live_pulls_chart(session: Session) -> Chart:
    names, keys = session.world.names, [track_key(track) for track in session.tracks]
    pulls = np.reshape([track.pulls(session.cursor) for track in session.tracks], (-1, len(names)))
    return pulls_chart("Pulls per arm", names, keys, pulls)


def truth_chart(session: Session, track: Track) -> Chart:
    """The true means over the rounds. Of many arms, those that come nearest to being best."""
    track, names, x = session.original(track), session.world.names, _time_axis(session)
    rounds, means = track.truths()
    if not len(rounds):
        rounds, means = np.array([0, x.high]), np.tile(track.truth(session.cursor), (2, 1))
    shown = rounds <= max(session.played, rounds[0]) if session.world.moves else rounds >= 0
    rounds, means = rounds[shown], means[shown]
    arms = np.sort(np.argsort(-means.max(axis=0), kind="stable")[:MOST_TRUTHS]).tolist()
    y = spanning("True mean", means[:, arms])
    lines = [Line(rounds, means[:, arm], ("arm", arm)) for arm in arms]

    def describe(at: float, _: float) -> Readout:
        truth = track.truth(round := _round_at(session, at))
        lines = [(("arm", arm), f"{names[arm]}: {number(truth[arm])}") for arm in arms]
        return [(None, f"Round {round:,}"), *lines]

    return Chart(
        "True means" if len(arms) == len(names) else f"True means of the top {len(arms)} arms",
        x,
        y,
        [*change_marks(session.world, x, y), *lines, *_cursor(session, y)],
        [Key(names[arm], ("arm", arm)) for arm in arms],
        describe=describe,
        pick=lambda at, _: _round_at(session, at),
    )


@lru_cache(maxsize=1)
def _arm_keys(names: tuple[str, ...]) -> tuple[Key, ...]:
    """Kept between frames, since there can be a thousand."""
    return tuple(Key(name, ("arm", arm), "box") for arm, name in enumerate(names))


def choices_chart(session: Session, chosen: Track | None) -> Chart:
    """A lane for each policy. Where a column covers many rounds, it stacks their arms' shares."""
    tracks = session.tracks[:MOST_LANES]
    if chosen and chosen not in tracks:
        tracks[-1] = chosen
    tracks, names, x = tracks[::-1], session.world.names, _time_axis(session)
    columns = int(min(x.high, STRIP_COLUMNS))
    within = (np.arange(LANE_ROWS - 2)[:, None] + 0.5) / (LANE_ROWS - 2)
    rounds = ((np.arange(columns) + within) * (x.high / columns)).astype(int)
    played = int(np.searchsorted(rounds[0], session.played))
    grid = np.full((max(len(tracks), 1), LANE_ROWS, columns), -1)
    for lane, track in zip(grid, tracks, strict=False):
        if len(arms := track.overview["arm"][: max(1, session.played // track.stride)]):
            sampled = arms[np.minimum(rounds[:, :played] // track.stride, len(arms) - 1)]
            sampled[rounds[:, :played] >= track.end] = -1
            lane[1:-1, :played] = np.sort(sampled, axis=0)
    y = categories("", [track.name for track in tracks])

    def describe(at: float, height: float) -> Readout:
        round = _round_at(session, at + 0.5)
        if not (round and tracks):
            return []
        track = tracks[nearest(height, len(tracks))]
        arm = int(track.row(round)["arm"])
        if round > track.end:
            return [(None, f"Round {round:,}"), (None, f"{track.name} had stopped")]
        return [(None, f"Round {round:,}"), (("arm", arm), f"{track.name} pulled {names[arm]}")]

    inks: list[Ink] = [("arm", arm) for arm in range(len(names))]
    cursor = [
        replace(mark, stroke="solid") for mark in _cursor(session, y) if isinstance(mark, Line)
    ]
    return Chart(
        "Choices",
        x,
        y,
        [Cells(grid.reshape(-1, columns), inks), *change_marks(session.world, x, y), *cursor],
        notes=_arm_keys(tuple(names)),
        describe=describe,
        pick=lambda at, _: _round_at(session, at + 0.5),
    )
