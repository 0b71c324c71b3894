"""When rewards reach a policy."""

from core.native.compiled import inlined


@inlined
def known_after(round: int, batch: int, delay: int) -> int:
    """How many rounds' rewards a policy has, once that round is over."""
    return max(0, round - round % batch - delay)
