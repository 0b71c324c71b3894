"""Reads one table of a document against declared parameters, collecting its problems."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from core.basics.problems import InputError, Place, Problem, nearest, one_line, suggestion
from core.basics.typed_numbers import AmbiguousNumberError
from core.maths.parameters import Parameter

T = TypeVar("T")
OFTEN_APPENDED = ("runs", "seed", "title", "notes")


class Entry:
    def __init__(self, content: object, place: Place, problems: list[Problem]) -> None:
        self.place, self.problems = place, problems
        self._problems_before = len(problems)
        self.content: dict[str, Any] = content if isinstance(content, dict) else {}
        if not isinstance(content, dict):
            self.complain(f"must be a table of keys and values, not {_shown(content)}")

    @property
    def sound(self) -> bool:
        """Whether nothing has been found wrong since this entry was opened."""
        return len(self.problems) == self._problems_before

    def complain(self, cause: str, *keys: str | int) -> None:
        self.problems.append(Problem((*self.place, *keys), cause))

    def allow(self, known: Iterable[str]) -> None:
        known = list(known)
        for key in self.content:
            if key not in known and key in OFTEN_APPENDED:
                self.complain("belongs at the top of the file, above the first [section]", key)
            elif key not in known:
                cause = f"unknown key. {suggestion(key, known)}"
                self.problems.append(Problem((*self.place, key), cause, unknown_key=True))

    def get(self, key: str, parameter: Parameter, *, required: bool = False) -> Any:
        """The clean value, or else the default."""
        if key not in self.content:
            if required:
                self.complain(f"is missing. Give {parameter.allowed}", key)
            return parameter.default
        value = parameter.clean(self.content[key])
        if value is None:
            self.complain(objection(parameter, self.content[key]), key)
            return parameter.default
        return value

    def read(
        self,
        parameters: Mapping[str, Parameter],
        *,
        required: Iterable[str] = (),
        also: Iterable[str] = (),
    ) -> dict[str, Any]:
        """All the parameters. Any key that is neither among them nor in `also` is a problem."""
        self.allow([*parameters, *also])
        return {key: self.get(key, p, required=key in required) for key, p in parameters.items()}

    def given(
        self, parameters: Mapping[str, Parameter], *, also: Iterable[str] = ()
    ) -> dict[str, Any]:
        """Only those parameters that the entry sets."""
        values = self.read(parameters, also=also)
        return {key: value for key, value in values.items() if key in self.content}

    def choose(self, key: str, options: Mapping[str, T], advice: str = "") -> T | None:
        """What the word under that key names. Letter case matters only where it must."""
        if key not in self.content:
            self.complain(f"is missing. {suggestion('', options)}", key)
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

    def table(self, key: str) -> "Entry":
        return Entry(self.content.get(key, {}), (*self.place, key), self.problems)

    def tables(self, key: str, most: int) -> Iterable["Entry"]:
        items = self.content.get(key, [])
        if not isinstance(items, list):
            self.complain(f"must be a list of tables, such as [[{key}]] makes", key)
        elif len(items) > most:
            self.complain(f"there are {len(items):,}, and the limit is {most:,}", key)
        else:
            for index, item in enumerate(items):
                yield Entry(item, (*self.place, key, index), self.problems)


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
    text = (
        str(value)
        if isinstance(value, float)
        else json.dumps(value, default=str, ensure_ascii=False)
    )
    return text if len(text) <= 40 else text[:37] + "..."
