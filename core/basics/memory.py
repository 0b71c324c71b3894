"""Refuses work that would not fit in memory, before it starts."""

from collections.abc import Mapping

import psutil

from core.basics.problems import InputError


def check_memory(needs: Mapping[str, int]) -> None:
    """`needs` gives the bytes of each part, under the change that would shrink that part."""
    needed, free = sum(needs.values()), psutil.virtual_memory().available
    if needed > free:
        remedy = max(needs, key=lambda remedy: needs[remedy])
        raise InputError(
            f"This needs about {needed / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB "
            f"are free. Use {remedy}"
        )
