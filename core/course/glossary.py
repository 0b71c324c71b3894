"""The window's terms. Help lists these entries, and tooltips and lessons quote them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from core.basics.storage import RESOURCES


@dataclass(frozen=True)
class Definition:
    term: str
    meaning: str
    topic: str
    also: tuple[str, ...]  # The other ways in which the window or a lesson spells it.

    def __str__(self) -> str:
        return f"{self.term}: {self.meaning}"


@cache
def glossary() -> tuple[Definition, ...]:
    topics = tomllib.loads((RESOURCES / "glossary.toml").read_text("utf-8"))
    definitions = []
    for topic, entries in topics.items():
        for spellings, meaning in entries.items():
            term, *also = spellings.split(" | ")
            definitions.append(Definition(term, meaning, topic, tuple(also)))
    return tuple(definitions)


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").split())


@cache
def _by_spelling() -> dict[str, Definition]:
    return {_plain(word): each for each in glossary() for word in (each.term, *each.also)}


@cache
def _any_spelling() -> re.Pattern[str]:
    longest_first = sorted(_by_spelling(), key=len, reverse=True)
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)")


def look_up(term: str) -> Definition | None:
    return _by_spelling().get(_plain(term))


def meaning_of(term: str) -> str:
    """For a tooltip. It is empty if the glossary has no such term."""
    return str(look_up(term) or "")


def meanings_in(title: str) -> str:
    """A line for each term of a title such as "regret sd"."""
    found = [_by_spelling()[word] for word in _any_spelling().findall(_plain(title))]
    return "\n".join(map(str, dict.fromkeys(found)))
