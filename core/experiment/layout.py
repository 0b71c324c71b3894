"""Cuts valid TOML into pieces, so that each comment is held by what it describes.

tomlkit cannot do this: it gives the comment above a [heading] to the table before.
"""

import re
import tomllib
from dataclasses import dataclass, field

from core.basics.problems import Place

ONE_LINE_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*\'"""
LONG_STRING = r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*"{3,5}' + r"|'''[\s\S]*?'{3,5}"
SCALAR = re.compile(rf"{LONG_STRING}|{ONE_LINE_STRING}|[^,\]}}#\n]*[^,\]}}#\s]")
KEY_PART = re.compile(rf"[\w-]+|{ONE_LINE_STRING}")
KEY = re.compile(rf"(?:{KEY_PART.pattern}|[ \t.])+=[ \t]*")
HEADING = re.compile(rf"[ \t]*\[\[?(?:{KEY_PART.pattern}|[ \t.])+\]\]?")
SPACE = re.compile(r"[ \t]*")
LINE_END = re.compile(r"(?:[ \t]*(?:#.*)?\n)?")
EMPTY_LINES = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")
COMMENTS_BEFORE_A_GAP = re.compile(r"(?:[ \t]*#.*\n)+(?=[ \t]*\n)")
UP_TO_THE_LAST_GAP = re.compile(r"(?:(?:.*\n)*[ \t]*\n)?")
UP_TO_A_COMMA = re.compile(r"(?:(?:[ \t\n]|#.*\n)*,)?")


@dataclass(frozen=True)
class Item:
    """A `key = value`, or a value in a list. `key` is as written, up to the value."""

    value: "Value"
    key: str = ""
    keys: tuple[str, ...] = ()
    above: str = ""
    indent: str = ""
    line_end: str = ""


@dataclass(frozen=True)
class Value:
    """A value's text and, for a list or an inline table, its parts.

    `opening` is what follows the bracket on its line, and `closing` what precedes the other one.
    """

    text: str
    items: list[Item] = field(default_factory=list)
    opening: str = ""
    closing: str = ""
    last_comma: bool = False


@dataclass
class Section:
    """A table under a heading. The top of the file is a section with no heading.

    `preface` is what lies above the first of several [[tables]], set apart by an empty line.
    It is about them all. `heading` includes the comments between it and the first key.
    """

    position: int
    preface: str = ""
    above: str = ""
    heading: str = ""
    items: list[Item] = field(default_factory=list)
    below: str = ""


@dataclass(frozen=True)
class Layout:
    """`sections` are found by their place in the document, and `ending` follows the last."""

    sections: dict[Place, Section]
    ending: str


def read_layout(text: str) -> Layout:
    """Every line of `text` must end in a plain newline.

    Keys are put in lower case, as a document has them: an [[arms]] cannot join an [[Arms]].
    """
    scanner = _Scanner(text)
    section = Section(0)
    sections: dict[Place, Section] = {(): section}
    lengths: dict[Place, int] = {}
    while True:
        above = scanner.take(EMPTY_LINES)
        heading = scanner.take(HEADING).lower()
        if not heading and not scanner.finished:
            if not section.items:
                section.heading += above
                above = ""
            section.items.append(scanner.line(above))
            continue
        # Comments that follow straight on belong to this section, unless they touch the next.
        below = _start(COMMENTS_BEFORE_A_GAP, above if heading else above + "\n")
        above = above.removeprefix(below)
        if section.items:
            section.below = below
        else:
            section.heading += below
        if not heading:
            return Layout(sections, above)
        place = _place_of(heading, lengths)
        preface = _start(UP_TO_THE_LAST_GAP, above) if place[-1] == 0 else ""
        heading += scanner.take(LINE_END)
        section = Section(len(sections), preface, above.removeprefix(preface), heading)
        sections[place] = section


def _start(pattern: re.Pattern[str], text: str) -> str:
    return _Scanner(text).take(pattern)


def _place_of(heading: str, lengths: dict[Place, int]) -> Place:
    """`lengths` counts the [[tables]] so far in each list, as a heading means the latest."""
    *outer, last = _keys(heading)
    place: Place = ()
    for key in outer:
        place = (*place, key)
        if place in lengths:
            place = (*place, lengths[place] - 1)
    place = (*place, last)
    if not heading.endswith("]]"):
        return place
    lengths[place] = lengths.get(place, 0) + 1
    return (*place, lengths[place] - 1)


def _keys(text: str) -> tuple[str, ...]:
    """The parts of a dotted key as a document has them: unquoted, and in lower case."""
    return tuple(
        (tomllib.loads(f"key = {part}")["key"] if part[0] in "\"'" else part).lower()
        for part in KEY_PART.findall(text)
    )


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    @property
    def finished(self) -> bool:
        return self.at == len(self.text)

    def take(self, pattern: re.Pattern[str]) -> str:
        """Move past the pattern, if it comes next, and give the text that it matched."""
        match = pattern.match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[0]

    def line(self, above: str) -> Item:
        indent, key = self.take(SPACE), self.take(KEY).lower()
        return Item(self._value(), key, _keys(key), above, indent, self.take(LINE_END))

    def _value(self) -> Value:
        start, bracket = self.at, self.text[self.at]
        if bracket not in "[{":
            return Value(self.take(SCALAR))
        self.at += 1
        opening, comma = self.take(LINE_END), ""
        items: list[Item] = []
        while True:
            above, indent = self.take(EMPTY_LINES), self.take(SPACE)
            if self.text[self.at] in "]}":
                self.at += 1
                return Value(
                    self.text[start : self.at], items, opening, above + indent, bool(comma)
                )
            key = self.take(KEY).lower() if bracket == "{" else ""
            value, comma = self._value(), self.take(UP_TO_A_COMMA)
            # Some put the comma on the next line, after this item's comment.
            line_end = _start(EMPTY_LINES, comma) + self.take(LINE_END)
            items.append(Item(value, key, _keys(key), above, indent, line_end))
