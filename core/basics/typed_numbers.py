"""Reads the numbers that people type, in a field of the window or on the command line.

A comma may mark decimals, group thousands or separate a list. Where it could mean two things,
the text is refused: a guess would give a wrong answer that looks right.
"""

import math
import re
from decimal import Decimal
from itertools import pairwise

from core.basics.problems import InputError

# Unicode's own normalisation would go too far, and read 10² as 102.
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
PLAIN = FULL_WIDTH | str.maketrans("−。、’", "-.,'")

NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[\d.,'_ ]+)(?P<power>e[-+]?\d{1,3})?(?P<percent>%?)"
)
UNGROUPED = re.compile(r"\d+[.,]?\d*|[.,]\d+")
ONE_MARK_BEFORE_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,'_ ])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d*)?")


class AmbiguousNumberError(InputError):
    """The text could mean either of two things. The message says how to write each."""


def read_number(text: str, *, whole: bool = False) -> int | float:
    """Read 0.25, 0,25, 25%, 1e6 or 1,000,000. A `whole` number comes back as an exact int."""
    refusal = InputError(f'"{text.strip()}" is not a {"whole number" if whole else "number"}')
    match = NUMBER.fullmatch(_plain(text))
    if not match or not (digits := _without_grouping(match["digits"], whole)):
        raise refusal
    value = Decimal(match["sign"] + digits + (match["power"] or ""))
    if not math.isfinite(value):
        raise refusal
    if match["percent"]:
        value /= 100
    if whole and value != int(value):
        raise refusal
    written_as_whole = digits.isdecimal() and not match["power"] and not match["percent"]
    return int(value) if whole or written_as_whole else float(value)


def read_numbers(text: str, *, whole: bool = False) -> list[int | float]:
    """Read numbers that are separated by semicolons, commas or spaces."""
    items = [item for item in _items(_plain(text).strip("[], ")) if item.strip()]
    if not items:
        raise InputError(f'"{text.strip()}" holds no numbers')
    return [read_number(item, whole=whole) for item in items]


def _plain(text: str) -> str:
    return " ".join(text.translate(PLAIN).lower().split()).replace(" %", "%")


def _without_grouping(digits: str, whole: bool) -> str | None:
    """The digits with at most a decimal point, or None if they are not those of a number."""
    if ONE_MARK_BEFORE_THREE_DIGITS.fullmatch(digits):
        thousands, decimal = re.sub("[.,]", "", digits), digits.replace(",", ".")
        if whole:  # Nobody gives a count three decimal places.
            return thousands
        if "," in digits:
            raise AmbiguousNumberError(
                f'"{digits}" is ambiguous: the comma may group thousands or mark decimals. '
                f"Write {thousands} or {decimal}"
            )
        return decimal
    if grouped := GROUPED.fullmatch(digits):
        return digits.replace(grouped["mark"], "").replace(",", ".")
    return digits.replace(",", ".") if UNGROUPED.fullmatch(digits) else None


def _items(text: str) -> list[str]:
    """Split a list at the clearest separator that it has."""
    if ";" in text:
        return text.split(";")
    spaced = text.replace(" ,", ", ")
    separator = next((each for each in (", ", " ") if each in spaced), ",")
    items = [item.strip() for item in spaced.split(separator)]
    if _may_be_split_wrongly(items):
        raise AmbiguousNumberError(
            f'"{text}" is ambiguous: a comma or space may separate two numbers or be part of one. '
            "Put semicolons between the numbers, as in 0,5%; 0,6% or 1000; 2500"
        )
    return items


def _may_be_split_wrongly(items: list[str]) -> bool:
    with_commas = ["," in item for item in items]
    if any(with_commas):  # "0,5, 0,6" is clear, but "1,2, 3" may only lack a space.
        return not all(with_commas)
    # The second half of "1,000" starts with a zero, and that of "0,5%" has the only percent sign.
    return any(
        (re.search(r"\d$", first) and re.fullmatch(r"0\d[\d.]*%?", second))
        or (re.fullmatch(r"[-+]?\d+", first) and re.fullmatch(r"\d+%", second))
        for first, second in pairwise(items)
    )
