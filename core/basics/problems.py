"""Bad input, named by place and cause."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

Place = tuple[str | int, ...]

# Names come from files, and must not be able to steer a terminal.
CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")
ESCAPES = {
    code: chr(code).encode("unicode_escape").decode()
    for code in [*range(32), *range(127, 160), 0x2028, 0x2029]
}
SINGULAR = {"arms": "arm", "policies": "policy", "branches": "branch", "changes": "change"}


@dataclass(frozen=True)
class Problem:
    """`place` leads to the field in the experiment's document, such as ("arms", 0, "p")."""

    place: Place
    cause: str

    def __str__(self) -> str:
        words: list[str] = []
        for step in self.place:
            if isinstance(step, int):
                words[-1] = f"{SINGULAR.get(words[-1], words[-1])} {step + 1}"
            else:
                words.append(step)
        return f"{', '.join(words)}: {self.cause}" if words else self.cause


class InputError(Exception):
    """Something that the user can put right. Its message is all that they are shown."""


def explain(error: InputError | OSError) -> str:
    named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
    return (named or str(error)).translate(CONTROLS)


def one_line(name: str) -> str:
    """Line breaks and other controls as escapes. Unlike spaces, these keep two names distinct."""
    return name.translate(ESCAPES)


def suggestion(word: str, known: Iterable[str], *, listing: bool = True) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    options = list(known)
    by_lower = {option.lower(): option for option in reversed(options)}
    if nearest := get_close_matches(word.lower(), by_lower, n=1, cutoff=0.5):
        return f'Did you mean "{by_lower[nearest[0]]}"?'
    return f"Choose from: {', '.join(options[:40])}{' ...' if options[40:] else '.'}" * listing
