"""Reads one table of a document against its shape, collecting its problems."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from core.basics.problems import InputError, Place, Problem, choices, nearest, one_line, suggestion
from core.basics.typed_numbers import AmbiguousNumberError
from core.experiment.model import Document
from core.experiment.schema import DOCUMENT
from core.experiment.shapes import ListOf, Shape, Texts, has_shape
from core.maths.parameters import Parameter

T = TypeVar("T")

# Typed at the end of a file, these land in its last section.
OFTEN_APPENDED = ("runs", "seed", "title", "notes")
LONGEST_SHOWN = 40


class Entry:
    """One table of a document. All the entries of a document share one list of `problems`."""

    def __init__(
        self, content: object, shape: Shape, place: Place, problems: list[Problem]
    ) -> None:
        self.shape, self.place, self.problems = shape, place, problems
        self._problems_before = len(problems)
        self.content: dict[str, Any] = content if isinstance(content, dict) else {}
        if not isinstance(content, dict):
            self.complain(f"must be a table of keys and values, not {_shown(content)}")

    @classmethod
    def top(cls, document: Document) -> "Entry":
        """The document itself, with no problems yet."""
        return cls(document, DOCUMENT, (), [])

    @property
    def sound(self) -> bool:
        """Whether nothing has been found wrong since this entry was opened."""
        return len(self.problems) == self._problems_before

    def complain(self, cause: str, *keys: str | int) -> None:
        self.problems.append(Problem((*self.place, *keys), cause))

    def check_keys(self, parameters: Iterable[str] = ()) -> None:
        """Complain of each key that is neither in the shape nor among a kind's `parameters`."""
        known = [*parameters, *self.shape.keys]
        for key in self.content:
            if key in known:
                continue
            if key in OFTEN_APPENDED:
                self.complain("belongs at the top of the file, above the first [section]", key)
            else:
                cause = f"unknown key. {suggestion(key, known)}"
                self.problems.append(Problem((*self.place, key), cause, unknown_key=True))

    def get(self, key: str) -> Any:
        """The clean value of one of the shape's fields, or else its default."""
        return self.value(key, self.shape.fields[key], required=key in self.shape.required)

    def read(self) -> dict[str, Any]:
        """Check the keys, and get all of the shape's fields."""
        self.check_keys()
        return {key: self.get(key) for key in self.shape.fields}

    def value(self, key: str, parameter: Parameter, *, required: bool = False) -> Any:
        """The clean value of any parameter, or else its default."""
        if key not in self.content:
            if required:
                self.complain(f"is missing. Give {parameter.allowed}", key)
            return parameter.default
        value = parameter.clean(self.content[key])
        if value is None:
            self.complain(objection(parameter, self.content[key]), key)
            return parameter.default
        return value

    def all_parameters(
        self, parameters: Mapping[str, Parameter], *, required: bool = False
    ) -> dict[str, Any]:
        """Check the keys, and get a value for each of a kind's parameters."""
        self.check_keys(parameters)
        return {
            key: self.value(key, parameter, required=required)
            for key, parameter in parameters.items()
        }

    def given_parameters(self, parameters: Mapping[str, Parameter]) -> dict[str, Any]:
        """Check the keys, and get those of a kind's parameters that the entry sets."""
        values = self.all_parameters(parameters)
        return {key: value for key, value in values.items() if key in self.content}

    def choose(self, key: str, options: Mapping[str, T], advice: str = "") -> T | None:
        """The option that the word under that key names, as written or else in lower case.

        `advice` takes the place of a list of all the options.
        """
        if key not in self.content:
            self.complain(f"is missing. {choices(list(options))}", key)
            return None
        word = one_line(str(self.content[key]).strip())
        for spelling in (word, word.lower()):
            if spelling in options:
                return options[spelling]
        sentences = [f"{_shown(self.content[key])} is unknown."]
        if not advice or nearest(word, list(options)):
            sentences.append(suggestion(word, options))
        if advice:
            sentences.append(advice)
        self.complain(" ".join(sentences), key)
        return None

    def table(self, key: str, shape: Shape | None = None) -> "Entry":
        """The table under that key. One that stands in for a kind's parameter needs its `shape`."""
        declared = shape or self.shape.keys[key]
        assert isinstance(declared, Shape)
        return Entry(self.content.get(key, {}), declared, (*self.place, key), self.problems)

    def tables(self, key: str) -> Iterator["Entry"]:
        """Each is opened only when its turn comes, so that `sound` speaks of it alone."""
        declared = self.shape.keys[key]
        assert isinstance(declared, ListOf)
        items = self.content.get(key, [])
        if not isinstance(items, list):
            self.complain(f"must be a list of tables, such as [[{key}]] makes", key)
        elif len(items) > declared.most:
            self.complain(f"there are {len(items):,}, and the limit is {declared.most:,}", key)
        else:
            for index, item in enumerate(items):
                yield Entry(item, declared.item, (*self.place, key, index), self.problems)

    def texts(self, key: str) -> tuple[str, ...]:
        declared = self.shape.keys[key]
        assert isinstance(declared, Texts)
        texts = self.content.get(key, [])
        if has_shape(texts, declared):
            return tuple(texts)
        self.complain(f'must be a list such as ["{declared.example}"]', key)
        return ()


def objection(parameter: Parameter, value: object) -> str:
    """Why the parameter cannot take this value."""
    if isinstance(value, str):  # A field keeps as text what it could not read.
        try:
            parameter.read(value)
        except AmbiguousNumberError as ambiguity:
            return str(ambiguity)
        except InputError:
            pass
    return f"must be {parameter.allowed}, not {_shown(value)}"


def _shown(value: object) -> str:
    """A value much as a file spells it, cut short if it is long."""
    if isinstance(value, float):
        return str(value)  # JSON would spell nan and inf in its own way.
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= LONGEST_SHOWN else text[: LONGEST_SHOWN - 3] + "..."
