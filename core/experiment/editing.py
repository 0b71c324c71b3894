"""Edits to a document. Each gives a new one and leaves the old whole, which makes undo simple.

An edit that replaces an item of a list does so with `in_place_of`, or the item loses its comments.
"""

from collections.abc import Sequence
from typing import Any

from core.basics.problems import Place, one_line
from core.experiment.arm_entries import arm_names, drifting_parameter, group_names
from core.experiment.model import Document
from core.experiment.origins import in_place_of
from core.experiment.policy_entries import policy_names
from core.experiment.schema import DOCUMENT, FORMAT, FROM_ARMS, NAME, REWARD_SOURCES, ROUND
from core.experiment.shapes import ListOf, has_shape
from core.maths.parameters import LARGEST, Number, parameters_of
from core.world.distributions import ARM_KINDS, Distribution


def new_document() -> Document:
    arms = [{"kind": "bernoulli", "p": 0.4}, {"kind": "bernoulli", "p": 0.6}]
    return {"format": FORMAT, "rounds": 1000, "arms": arms, "policies": [{"kind": "ucb1"}]}


def value_at(document: Document, place: Place) -> Any:
    value: Any = document
    for step in place:
        value = value[step] if isinstance(step, int) else value.get(step)
        if value is None:
            break
    return value


def assign(document: Document, place: Place, value: Any) -> Document:
    """Set a value, or with None remove it. Branches and sweeps follow what they name."""
    edited: Document = _assigned(document, place, value)
    if place[0] not in ("arms", "policies") or len(place) < 2:
        return edited
    removed = place[1] if len(place) == 2 and value is None else None
    return _with_names_followed(document, edited, str(place[0]), removed, None)


def insert(
    document: Document, section: str, entries: Sequence[Document], at: int | None = None
) -> Document:
    old = document.get(section, [])
    at = len(old) if at is None else at
    edited = document | {
        section: [*old[:at], *map(dict, entries), *old[at:]]
    }  # Copies have no origin.
    if section == "branches":
        return edited
    return _with_names_followed(document, edited, section, None, range(at, at + len(entries)))


def duplicate(document: Document, section: str, index: int) -> Document:
    entry = dict(document[section][index])
    if name := entry.get("name"):
        taken = {other.get("name") for other in document[section]}
        copies = (f"{name} copy{f' {i}' if i > 1 else ''}" for i in range(1, len(taken) + 2))
        entry["name"] = next(copy for copy in copies if copy not in taken)
    return insert(document, section, [entry], index + 1)


def with_arms(document: Document, entries: list[Document]) -> Document:
    """All new arms, without what belonged to the old ones."""
    other_sources = [source.key for source in REWARD_SOURCES if source is not FROM_ARMS]
    dropped = ["branches", *other_sources]
    kept = {key: value for key, value in document.items() if key not in dropped}
    return {"rounds": 1000} | kept | {"arms": entries}


def split_arms(document: Document, index: int) -> Document:
    """Give each arm of an entry with a `count` an entry of its own."""
    entry = {key: value for key, value in document["arms"][index].items() if key != "count"}
    names = arm_names(document)[index]
    singles = [entry | {"name": name} if entry.get("name") else entry for name in names]
    singles[0] = in_place_of(document["arms"][index], singles[0])
    return document | {
        "arms": [*document["arms"][:index], *singles, *document["arms"][index + 1 :]]
    }


def arm_of_kind(kind: str, old: Document | None = None) -> Document:
    """An entry with the kind's defaults, and what still makes sense of the old entry."""
    old = old or {}
    parameters = parameters_of(ARM_KINDS[kind])
    entry = {"kind": kind} | {k: p.default for k, p in parameters.items() if p.default is not None}
    centre = drifting_parameter(ARM_KINDS[kind])
    if centre and (value := parameters[centre].clean(old.get("p", old.get("mean")))) is not None:
        entry[centre] = value
    return {key: old[key] for key in ("name", "count", "history") if key in old} | entry


def with_another_change(entry: Document, kind: type[Distribution], rounds: int) -> list[Document]:
    """The arm's changes, and a new one halfway from the last to the end."""
    changes = entry.get("changes", [])
    last = max((ROUND.clean(change.get("round")) or 0 for change in changes), default=0)
    key = drifting_parameter(kind) or next(iter(parameters_of(kind)))
    return [
        *changes,
        {"round": max(last, (last + rounds) // 2) + 1, key: parameters_of(kind)[key].default},
    ]


def draws_for(parameter: Number) -> dict[str, Document]:
    """A starting point for each way of drawing the parameter that stays within its bounds."""
    draws: dict[str, Document] = {
        "uniform": dict(zip(("low", "high"), parameter.slider, strict=True))
    }
    if parameter.low == -LARGEST:
        draws["normal"] = {"mean": 0, "sd": 1}
    if parameter.low <= 0:
        draws["beta"] = {"a": 2, "b": 2}
    return {name: {"draw": name} | values for name, values in draws.items()}


def _assigned(container: Any, place: Place, value: Any) -> Any:
    step, *rest = place
    if isinstance(step, int):
        new = _assigned(container[step], tuple(rest), value) if rest else value
        kept = [] if new is None else [in_place_of(container[step], new)]
        return [*container[:step], *kept, *container[step + 1 :]]
    table = dict(container) if isinstance(container, dict) else {}
    table[step] = _assigned(table.get(step), tuple(rest), value) if rest else value
    if table[step] in (None, {}, []):
        del table[step]
    return table


def _with_names_followed(
    old: Document, new: Document, section: str, removed: str | int | None, added: range | None
) -> Document:
    """Default names shift as entries change, so rename them where they are used."""
    if not (new.get("branches") or new.get("sweep")):
        return new
    before, after = (
        arm_names(each) if section == "arms" else [[name] for name in policy_names(each)]
        for each in (old, new)
    )
    if section == "arms":  # A sweep may name an entry's arms all together.
        before, after = (
            [[group, *names] for group, names in zip(group_names(each), named, strict=True)]
            for each, named in ((old, before), (new, after))
        )
    after = [names for index, names in enumerate(after) if index not in (added or ())]
    renamed: dict[str, str | None] = {name: None for names in before for name in names}
    kept = [names for index, names in enumerate(before) if index != removed]
    for old_names, new_names in zip(kept, after, strict=False):
        renamed |= zip(old_names, new_names, strict=False)
    places: list[Place] = [("arm",), ("change", "arm")] if section == "arms" else [("policy",)]
    branches = []
    for branch in new.get("branches", []):
        named = {
            place: name
            for place in places
            if (name := NAME.clean(value_at(branch, place))) in renamed
        }
        if all(renamed[name] for name in named.values()):
            for place, name in named.items():
                branch = in_place_of(branch, _assigned(branch, place, renamed[name]))
            branches.append(branch)
    prefix, vary = "arms." if section == "arms" else "", []
    owners = {prefix + was: now and prefix + now for was, now in renamed.items()}
    for text in value_at(new, ("sweep", "vary")) or []:
        owner = text.rpartition("=")[0].rpartition(".")[0]
        if (now := owners.get(one_line(owner), owner)) is not None:
            vary.append(in_place_of(text, now + text[len(owner) :]))
    result: Document = _assigned(_assigned(new, ("branches",), branches), ("sweep", "vary"), vary)
    return result


def is_editable(document: Document) -> bool:
    """Whether the forms can show it, whatever is wrong with its values."""
    if document.get("format", FORMAT) != FORMAT or not has_shape(document, DOCUMENT):
        return False
    return all(
        len(document.get(key, [])) <= section.most
        for key, section in DOCUMENT.keys.items()
        if isinstance(section, ListOf)
    )
