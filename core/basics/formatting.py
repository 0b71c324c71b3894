"""Numbers as people like to read them."""

import math
from collections.abc import Sequence
from decimal import Decimal

THIN_SPACE = "\N{NARROW NO-BREAK SPACE}"


def number(value: float, digits: int = 4, separator: str = ",") -> str:
    """At least `digits` significant digits, with no exponent unless the size calls for one.

    The `separator` stands between the thousands.
    """
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(value)
    if 10 ** (digits - 1) <= size < 1e15:
        text = f"{size:,.0f}"
    else:
        text = f"{size:,.{digits}g}"
    sign = "−" if value < 0 else ""
    return sign + text.replace(",", separator)


def in_full(value: float, digits: int = 3) -> str:
    """For a sentence: 0.0000321, where `number` has an exponent. Tinier values keep theirs."""
    text = number(value, digits)
    if not 1e-9 <= abs(value) < 1:
        return text
    return f"{Decimal(text.replace('−', '-')):f}".replace("-", "−")


def aligned(values: list[float], digits: int = 4, fewest_places: int = 0) -> list[str]:
    """The numbers with a common count of decimals, for a column."""
    finite = [float(value) for value in values if math.isfinite(value)]
    size = max(map(abs, finite), default=0) or 1
    if not 1e-5 <= size < 1e15:
        return [number(value, digits) for value in values]
    places = max(fewest_places, digits - 1 - math.floor(math.log10(size)))
    while places > fewest_places and all(round(v, places) == round(v, places - 1) for v in finite):
        places -= 1
    return [
        f"{v:z,.{places}f}".replace("-", "−") if math.isfinite(v) else number(v) for v in values
    ]


def aligned_rates(rates: list[float]) -> list[str]:
    """In per cent, for a column. Rare clicks need more digits than `percent` gives."""
    texts = aligned([100 * rate for rate in rates], digits=3, fewest_places=2)
    pairs = zip(rates, texts, strict=True)
    return [f"{text}%" if math.isfinite(rate) else text for rate, text in pairs]


def percent(share: float) -> str:
    """Never rounds a doubt away: 0.9996 is not 100%."""
    if math.isnan(share):
        return "–"
    if 0.999 < share < 1:
        return "> 99.9%"
    if 0 < share < 0.001:
        return "< 0.1%"
    return f"{share:z.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: list[str], most: int = 5, conjunction: str = "and") -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} others"]
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def more(count: int) -> str:
    """Stands for the items that had no room."""
    return f"+{count:,} more"


def duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(max(1, round(seconds)), "second")


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def spelled(setting: str | float, digits: int = 15) -> str:
    """A setting's value: a number, a word, true or false."""
    return str(setting).lower() if isinstance(setting, str | bool) else number(setting, digits)


def unique_name(stem: str, taken: Sequence[str]) -> str:
    """The stem or, if that is taken, "stem #2" and so on."""
    name, copies = stem, 1
    while name in taken:
        copies += 1
        name = f"{stem} #{copies}"
    return name
