"""Which item of a file's list each item of an edited list once was.

Values cannot tell: two arms may differ only in their comments. So a table or text in a list
carries its position in the file, its origin, through every edit. What an edit adds has none.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from core.basics.problems import Place


class _Table(dict[str, Any]):
    origin: int


class _Text(str):
    origin: int


class _Key(str):
    first: str


def renamed_key(old: str, new: str) -> str:
    """`new` as a key that takes the line, and so the comments, that `old` has in the file."""
    key = _Key(new)
    key.first = key_in_file(old)
    return key


def key_in_file(key: str) -> str:
    return key.first if isinstance(key, _Key) else key


def origin_of(item: object) -> int | None:
    return item.origin if isinstance(item, _Table | _Text) else None


def with_origin(item: Any, origin: int | None) -> Any:
    """An equal item with that origin. Numbers carry none, as there may be very many."""
    if not isinstance(item, dict | str):
        return item
    if origin is None:
        return dict(item) if isinstance(item, dict) else str(item)
    marked = _Table(item) if isinstance(item, dict) else _Text(item)
    marked.origin = origin
    return marked


def in_place_of(old: object, new: Any) -> Any:
    """`new` as the edited form of `old`, and so the heir to its comments."""
    return with_origin(new, origin_of(old))


def with_own_origins(document: dict[str, Any]) -> dict[str, Any]:
    """A document that has just been read, in which each item is still where the file has it."""
    marked: dict[str, Any] = with_origins(document, lambda place: place[-1])
    return marked


def with_origins(value: Any, origin_at: Callable[[Place], Any], place: Place = ()) -> Any:
    """A copy in which each table or text in a list has the origin given for its place."""
    if isinstance(value, dict):
        return {key: with_origins(item, origin_at, (*place, key)) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    items = list(value)
    for index, item in enumerate(value):
        if isinstance(item, dict | list | str):
            here = (*place, index)
            items[index] = with_origin(with_origins(item, origin_at, here), origin_at(here))
    return items


def all_origins(value: Any, place: Place = ()) -> Iterator[tuple[Place, int]]:
    """Each origin with its place, for keeping them where only plain data can go."""
    if (origin := origin_of(value)) is not None:
        yield place, origin
    if isinstance(value, dict):
        for key, item in value.items():
            yield from all_origins(item, (*place, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from all_origins(item, (*place, index))


def origins_in(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """For each new item, its position among the old ones, if it has one."""
    if all(isinstance(item, dict) or origin_of(item) is not None for item in new):
        known = [origin_of(item) for item in new]
        return [origin if origin is not None and origin < len(old) else None for origin in known]
    return guessed_origins(old, new)  # A list of numbers is typed again as a whole.


def guessed_origins(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """Match the unchanged ends, then items that look alike, then those changed where they stand."""
    origins: list[int | None] = [None] * len(new)
    start, old_stop, new_stop = 0, len(old), len(new)
    while start < min(old_stop, new_stop) and old[start] == new[start]:
        origins[start] = start
        start += 1
    while start < min(old_stop, new_stop) and old[old_stop - 1] == new[new_stop - 1]:
        old_stop, new_stop = old_stop - 1, new_stop - 1
        origins[new_stop] = old_stop

    unmatched: dict[str, deque[int]] = defaultdict(deque)
    for index in range(start, old_stop):
        unmatched[_look(old[index])].append(index)
    for index in range(start, new_stop):
        if alike := unmatched[_look(new[index])]:
            origins[index] = alike.popleft()

    if old_stop == new_stop:
        taken = set(origins)
        for index in range(start, new_stop):
            if origins[index] is None and index not in taken:
                origins[index] = index
    return origins


def with_guessed_origins(old: Any, new: Any) -> Any:
    """`new`, which has lost its origins, with those that a comparison with `old` suggests."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_guessed_origins(old.get(key), item) for key, item in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return [
            item if origin is None else with_origin(with_guessed_origins(old[origin], item), origin)
            for item, origin in zip(new, guessed_origins(old, new), strict=True)
        ]
    return new


def _look(item: Any) -> str:
    """What an item is recognised by: its name if it has one, or else all of it."""
    if isinstance(item, dict) and item.get("name"):
        return repr(item["name"])
    return repr(item)
