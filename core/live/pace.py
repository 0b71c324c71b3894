"""How fast Play goes, in rounds a second."""

OPENING_SPEED = 0.6
GROWTH_SECONDS = 4.0  # Once it has gathered pace, the speed grows e-fold in this time.
WATCHABLE_SPEED = 3.0  # Any faster, and single rounds blur: the stage shows a summary.


def gathering_speed(played: int) -> float:
    """The speed after that many rounds of unbroken play. Early rounds teach the most."""
    return max(OPENING_SPEED, played / GROWTH_SECONDS)
