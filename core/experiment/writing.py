"""Writes a document as TOML, changing as little as possible of the text that it came from."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import tomlkit

from core.basics.problems import Place
from core.experiment.layout import HEADING, Item, Layout, Section, Value, read_layout
from core.experiment.model import Document
from core.experiment.origins import all_origins, key_in_file, origins_in

Keys = tuple[str, ...]

# A change of kind carries an arm's value from one of these keys to the other.
HEIRS = {"p": "mean", "mean": "p"}
AS_IT_WAS = "# The layout of this file could not be kept. It was as follows."


class Block(NamedTuple):
    """The text of one section, and its position in the old file if it was there."""

    position: int | None
    text: str


def rewrite(text: str, old: Document, new: Document) -> str:
    """`old` is what `text` holds, and `new` was made from it by edits."""
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    text = text.replace("\r\n", "\n")
    if text and not text.endswith("\n"):
        text += "\n"
    written = _Writer(read_layout(text)).write(old, new)
    if not _holds(written, new):  # No layout, however odd, may cost the content or the comments.
        as_comments = "".join(f"# {line}\n" for line in text.split("\n")[:-1])
        written = f"{_Writer(read_layout('')).write({}, new)}\n{AS_IT_WAS}\n{as_comments}"
    return written.replace("\n", newline)


def _holds(text: str, document: Document) -> bool:
    spell = partial(json.dumps, sort_keys=True, default=str)  # As text, NaN equals itself.
    try:
        return spell(tomllib.loads(text)) == spell(document)
    except tomllib.TOMLDecodeError:
        return False


class _Writer:
    """Throughout, `place` is where a table was in the old file, or None if it is new."""

    def __init__(self, layout: Layout) -> None:
        self.sections, self.ending = layout.sections, layout.ending
        # Where each table or list starts that has a heading, or has headings within it.
        self.starts: dict[Place, int] = {}
        for place, section in self.sections.items():
            for length in range(1, len(place) + 1):
                self.starts.setdefault(place[:length], section.position)

    def write(self, old: Document, new: Document) -> str:
        top, headed = self._section((), (), old, new)
        blocks: list[tuple[int, str]] = []
        for keys in headed:
            # A file may mix its [[arms]] and [[policies]]. A new one follows the last of its list.
            position = self.starts.get(keys, len(self.sections))
            for block in self._blocks(keys, keys, _at(old, keys), _at(new, keys)):
                position = max(position, block.position or 0)
                blocks.append((position, block.text))
        blocks.sort(key=lambda block: block[0])
        text = _one_after_another([top, *(text for _, text in blocks if text)]) + self.ending
        return text if top else text.lstrip("\n")

    def _blocks(self, path: Keys, place: Place | None, old: Any, new: Any) -> Iterator[Block]:
        """The sections of a table or a list of tables. `path` is what its heading says."""
        if type(new) is not type(old):
            place, old = None, None
        if isinstance(new, dict):
            yield from self._table_blocks(path, place, old, new, f"[{_dotted(path)}]\n")
            return
        first = self.sections.get((*place, 0)) if place else None
        if first:
            yield Block(first.position, first.preface)
        heading = f"[[{_dotted(path)}]]\n"
        origins = origins_in(old or [], new)
        for index, (table, origin) in enumerate(zip(new, origins, strict=True)):
            if place is None or origin is None:
                blocks = list(self._table_blocks(path, None, None, table, heading))
            else:
                blocks = list(
                    self._table_blocks(path, (*place, origin), old[origin], table, heading)
                )
            # The empty line above the first table is in the preface, which stays where it is.
            text = blocks[0].text
            if first and index == 0:
                text = text.lstrip("\n")
            elif first and origin == 0:
                text = "\n" + text
            yield from [blocks[0]._replace(text=text), *blocks[1:]]

    def _table_blocks(
        self, path: Keys, place: Place | None, old: Any, new: Document, heading: str
    ) -> Iterator[Block]:
        text, headed = self._section(path, place, old, new)
        if place in self.sections:
            yield Block(self.sections[place].position, text)
        else:
            yield Block(None, f"\n{heading}{text}")
        for keys in headed:
            once = _in_file(keys)
            inner = None if place is None else (*place, *once)
            yield from self._blocks((*path, *keys), inner, _at(old, once), _at(new, keys))

    def _section(
        self, path: Keys, place: Place | None, old: Any, new: Document
    ) -> tuple[str, list[Keys]]:
        """A table's own lines, and the keys of those values in it that go under headings."""
        section = self.sections[place] if place in self.sections else Section(0)
        items, added = _kept_and_added(section.items, old, new)
        indent = items[-1].indent if items else ""
        headed = []
        for keys in added:
            value = _at(new, keys)
            had_heading = place is not None and (*place, *_in_file(keys)) in self.starts
            at_top = not path and len(keys) == 1
            if (had_heading or at_top) and (isinstance(value, dict) or _is_tables(value)):
                headed.append(keys)
            else:
                items.append(replace(_new_item(keys, value), indent=indent, line_end="\n"))
        headed.sort(key=lambda keys: self.starts.get((*(place or ()), *keys), len(self.sections)))
        lines = (
            f"{item.above}{item.indent}{item.key}{item.value.text}{item.line_end}" for item in items
        )
        heading = section.heading
        if path != _in_file(path):
            heading = HEADING.sub(lambda _: f"[{_dotted(path)}]", heading, count=1)
        return section.above + heading + "".join(lines) + section.below, headed


def _one_after_another(sections: list[str]) -> str:
    """A section's closing comment must not touch the next heading, or it would seem to be its."""
    pieces = sections[:1]
    for before, section in pairwise(sections):
        last_line = before.removesuffix("\n").rpartition("\n")[2]
        if last_line.lstrip().startswith("#") and section.partition("\n")[0].strip():
            pieces.append("\n")
        pieces.append(section)
    return "".join(pieces)


def _kept_and_added(items: list[Item], old: Any, new: Document) -> tuple[list[Item], list[Keys]]:
    """A table's old items with their new values, and the keys that have no item yet."""
    kept = []
    for item in items:
        was = _at(old, item.keys)
        if heir := _heir(item.keys, old, new):
            item = replace(item, key=f"{heir} = ", keys=(heir,))
        elif (renamed := _renamed(item.keys, new)) != item.keys:
            item = replace(item, key=f"{_dotted(renamed)} = ", keys=renamed)
        if (value := _at(new, item.keys)) is not None:
            kept.append(replace(item, value=Value(_edited(item.value, was, value))))
    written = {item.keys for item in kept}
    dotted = {keys[:length] for keys in written for length in range(1, len(keys))}

    def missing(table: Document, outer: Keys) -> Iterator[Keys]:
        for key, value in table.items():
            if (keys := (*outer, key)) in dotted:
                yield from missing(value, keys)
            elif keys not in written:
                yield keys

    return kept, list(missing(new, ()))


def _heir(keys: Keys, old: Any, new: Document) -> str | None:
    """The key that has taken this one's place, and so takes its line and comments."""
    if len(keys) > 1 or keys[0] in new:
        return None
    heir = HEIRS.get(keys[0])
    return heir if heir in new and heir not in old else None


def _in_file(keys: Keys) -> Keys:
    return tuple(map(key_in_file, keys))


def _renamed(keys: Keys, new: Any) -> Keys:
    """What the file's keys are called now."""
    if not keys or not isinstance(new, dict):
        return keys
    key = keys[0]
    if key not in new:
        key = next((each for each in new if key_in_file(each) == key), key)
    return (key, *_renamed(keys[1:], new.get(key)))


def _edited(written: Value, old: Any, new: Any) -> str:
    """The text of a value that was once `written`."""
    if _same(old, new):
        return written.text
    if written.items and isinstance(old, dict) and isinstance(new, dict):
        items, added = _kept_and_added(written.items, old, new)
        items += [_new_item(keys, _at(new, keys)) for keys in added]
        return "{" + _joined(items, written) + "}"
    if written.items and isinstance(old, list) and isinstance(new, list):
        items, last = [], written.items[-1]
        for value, origin in zip(new, origins_in(old, new), strict=True):
            if origin is None:
                line_end = "\n" if last.line_end else ""
                items.append(Item(Value(_spelt(value)), line_end=line_end))
            else:
                item = written.items[origin]
                items.append(replace(item, value=Value(_edited(item.value, old[origin], value))))
        return "[" + _joined(items, written) + "]"
    return _spelt(new)


def _joined(items: list[Item], written: Value) -> str:
    """What goes between the brackets. A comment must keep the line break that ends it."""
    line_indent = max((item.indent for item in written.items), key=len)
    pieces, at_line_start = [written.opening], bool(written.opening)
    for index, item in enumerate(items):
        if item.above and not at_line_start:
            pieces.append("\n")
        if item.above or at_line_start:
            indent = line_indent
        else:
            indent = " " if index else written.items[0].indent
        comma = "," if index < len(items) - 1 or written.last_comma else ""
        pieces.append(f"{item.above}{indent}{item.key}{item.value.text}{comma}{item.line_end}")
        at_line_start = bool(item.line_end)
    if written.items[-1].line_end and not at_line_start:
        pieces.append("\n")
    return "".join(pieces) + written.closing


def _new_item(keys: Keys, value: Any) -> Item:
    return Item(Value(_spelt(value)), f"{_dotted(keys)} = ", keys)


def _spelt(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{_dotted((key,))} = {_spelt(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_spelt, value)) + "]"
    if isinstance(value, str) and "\n" in value.strip() and "\r" not in value and value[0] != "\n":
        return tomlkit.string(value, multiline=True).as_string()
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"  # A formula's quotes need no backslashes in these.
    return str(tomlkit.item(value).as_string())


def _dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def _at(table: Any, keys: Keys) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _same(old: Any, new: Any) -> bool:
    """Stricter than ==, which takes true for 1 and ignores origins, and kinder to NaN."""
    return repr(old) == repr(new) and list(all_origins(old)) == list(all_origins(new))
