"""Frames into an animated GIF."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from core.basics.storage import atomic_file
from core.charts.palette import blend

COLOURS = 255  # One more stands for "as in the frame before".
# Shares of an ink over a ground: first those that fill areas, then those of smoothed edges.
SHARES = (1, 0.8, 0.25, 0.12, 0.5, 0.38, 0.65)
NEAREST = 11  # Pillow matches colours in steps of 4 levels, so closer ones would be mixed up.


class Reel:
    """All frames share one palette, so that what stands still neither flickers nor takes room."""

    def __init__(self, grounds: Sequence[str], inks: Sequence[str]) -> None:
        """Colours are as #RRGGBB. The frames are made of the `inks`, laid over the `grounds`."""
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []
        self._palette = Image.new("P", (1, 1))
        self._palette.putpalette(b"".join(_colours(grounds, inks)))

    def __len__(self) -> int:
        return len(self._frames)

    def add(self, rgba: bytes, size: tuple[int, int], milliseconds: int) -> None:
        frame = Image.frombytes("RGBA", size, rgba).convert("RGB")
        self._frames.append(frame.quantize(palette=self._palette, dither=Image.Dither.NONE))
        self._milliseconds.append(milliseconds)

    def save(self, path: Path) -> None:
        first, *rest = self._frames
        with atomic_file(path) as file:
            first.save(
                file, "GIF", save_all=True, append_images=rest, duration=self._milliseconds, loop=0
            )


def _colours(grounds: Sequence[str], inks: Sequence[str]) -> list[bytes]:
    blends = [blend(ground, ink, share) for ground in grounds for share in SHARES for ink in inks]
    kept: list[bytes] = []
    for colour in dict.fromkeys([*grounds, *blends]):
        levels = bytes.fromhex(colour[1:])
        if len(kept) < COLOURS and all(math.dist(levels, other) >= NEAREST for other in kept):
            kept.append(levels)
    return kept
