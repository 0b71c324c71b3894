"""The frames of an animation: like Play, it starts slowly and gathers pace."""

from dataclasses import dataclass

import numpy as np

from core.basics.problems import InputError
from core.live.pace import gathering_speed

SHORT_STRETCH = 12  # Every round of it is acted out.
OPENING_ROUNDS = 6  # Of a longer stretch. The rest passes as a summary.
FASTEST_ACTING = 0.8  # Rounds a second.
SUMMARY_FRAMES = 50
# In milliseconds. A GIF counts in tens.
ACTED_FRAME, REST, SUMMARY_FRAME, LAST_FRAME = 50, 350, 120, 2500


@dataclass(frozen=True)
class Shot:
    """`progress` is how far through the round it is, from 0 to 1."""

    round: int
    progress: float
    in_detail: bool
    milliseconds: int


def shots(first: int, last: int, rounds: int) -> list[Shot]:
    """For the stretch from `first` to `last`, both included, of a run of that many rounds."""
    for round in (first, last):
        if not 1 <= round <= rounds:
            raise InputError(f"There is no round {round:,}: they go from 1 to {rounds:,}")
    if first > last:
        raise InputError(f"The first round, {first:,}, comes after the last, {last:,}")
    length = last - first + 1
    acted = length if length <= SHORT_STRETCH else OPENING_ROUNDS
    made = []
    for played in range(acted):
        milliseconds = 1000 / min(gathering_speed(played), FASTEST_ACTING)
        frames = int(milliseconds / ACTED_FRAME)
        made += [
            Shot(first + played, step / frames, True, ACTED_FRAME) for step in range(1, frames)
        ]
        made.append(Shot(first + played, 1.0, True, REST))
    if acted < length:
        counts = np.unique(np.geomspace(acted + 1, length, SUMMARY_FRAMES).round().astype(np.int64))
        made += [Shot(first + count - 1, 1.0, False, SUMMARY_FRAME) for count in counts.tolist()]
    made[-1] = Shot(last, 1.0, made[-1].in_detail, LAST_FRAME)
    return made
