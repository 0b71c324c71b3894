"""Edits to a document. Each gives a new one and leaves the old whole, which makes undo simple.

An edit that replaces an item of a list does so with `in_place_of`, or the item loses its comments.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from core.basics.problems import Place
from core.experiment.arm_entries import (
    DRIFTING_KEYS,
    arm_kind,
    arm_names,
    drifting_parameter,
    group_names,
)
from core.experiment.model import Document
from core.experiment.origins import in_place_of
from core.experiment.policy_entries import policy_names
from core.experiment.schema import (
    DOCUMENT,
    DRIFT_KINDS,
    FORMAT,
    FROM_ARMS,
    NAME,
    REWARD_SOURCES,
    ROUND,
)
from core.experiment.shapes import ListOf, has_shape
from core.experiment.variations import arm_owner, with_owner_renamed
from core.experiment.weights import without_draws
from core.maths.parameters import LARGEST, Number, Parameter, parameters_of
from core.world.distributions import ARM_KINDS, Distribution
from core.world.weighted import Weighted

NewNames = dict[str, str | None]  # For each old name. None means that its bearer is gone.

VARY = ("sweep", "vary")
BASELINE = ("sweep", "baseline")
NAMED_IN_A_BRANCH: dict[str, list[Place]] = {
    "arms": [("arm",), ("change", "arm")],
    "policies": [("policy",)],
}


def new_document() -> Document:
    arms = [{"kind": "bernoulli", "p": p} for p in (0.3, 0.5, 0.7)]
    return {"format": FORMAT, "rounds": 1000, "arms": arms, "policies": [{"kind": "ucb1"}]}


def value_at(document: Document, place: Place) -> Any:
    value: Any = document
    for step in place:
        if isinstance(step, int):
            value = value[step]
        else:  # A mistake may have put a number where a table belongs.
            value = value.get(step) if isinstance(value, dict) else None
        if value is None:
            break
    return value


def assign(document: Document, place: Place, value: Any) -> Document:
    """Set a value, or with None remove it. Branches and sweeps follow what they name."""
    edited: Document = assigned(document, place, value)
    section = str(place[0])
    if section not in NAMED_IN_A_BRANCH or len(place) == 1:
        return edited
    removes_an_entry = len(place) == 2 and value is None
    removed = [int(place[1])] if removes_an_entry else []
    return _with_names_followed(document, edited, section, removed=removed, added=[])


def switched_off(document: Document, policy_entries: Iterable[int]) -> Document:
    for entry in policy_entries:
        document = assign(document, ("policies", entry, "enabled"), False)
    return document


def insert(
    document: Document, section: str, entries: Sequence[Document], at: int | None = None
) -> Document:
    """Add entries to a list, by default at its end."""
    old = document.get(section, [])
    at = len(old) if at is None else at
    copies = [dict(entry) for entry in entries]  # A copy has no origin, and so no comments.
    edited = document | {section: [*old[:at], *copies, *old[at:]]}
    if section not in NAMED_IN_A_BRANCH:
        return edited
    added = range(at, at + len(entries))
    return _with_names_followed(document, edited, section, removed=[], added=added)


def duplicate(document: Document, section: str, index: int) -> Document:
    entry = dict(document[section][index])
    if name := entry.get("name"):
        taken = [other.get("name") for other in document[section]]
        entry["name"] = _name_of_copy(name, taken)
    return insert(document, section, [entry], index + 1)


def _name_of_copy(name: str, taken: Container[str]) -> str:
    free, number = f"{name} copy", 1
    while free in taken:
        number += 1
        free = f"{name} copy {number}"
    return free


def with_arms(document: Document, entries: list[Document]) -> Document:
    """All new arms, without what belonged to the old ones."""
    other_sources = [source.key for source in REWARD_SOURCES if source is not FROM_ARMS]
    dropped = ["branches", *other_sources]
    kept = {key: value for key, value in document.items() if key not in dropped}
    return {"rounds": 1000} | kept | {"arms": entries}


def split_arms(document: Document, index: int) -> Document:
    """Give each arm of an entry with a `count` an entry of its own."""
    arms = document["arms"]
    entry = {key: value for key, value in arms[index].items() if key != "count"}
    names = arm_names(document)[index]
    singles = [entry | {"name": name} if entry.get("name") else entry for name in names]
    singles[0] = in_place_of(arms[index], singles[0])
    return document | {"arms": [*arms[:index], *singles, *arms[index + 1 :]]}


def arm_of_kind(kind: str, old: Document | None = None) -> Document:
    """An entry with the kind's defaults, and what still makes sense of the old entry."""
    old = old or {}
    parameters = parameters_of(ARM_KINDS[kind])
    entry: Document = {key: old[key] for key in ("name", "count", "history") if key in old}
    entry |= {"kind": kind} | defaults(parameters)
    centre = drifting_parameter(ARM_KINDS[kind])
    if centre:
        old_centre = next((old[key] for key in DRIFTING_KEYS if key in old), None)
        carried = parameters[centre].clean(old_centre)
        if carried is not None:
            entry[centre] = carried
        elif isinstance(old_centre, str):  # A formula.
            entry[centre] = old_centre
    if issubclass(ARM_KINDS[kind], Weighted):
        entry |= {
            key: old[key] for key in parameters_of(Weighted) if _is_weighted(old) and key in old
        }
    return entry


def _is_weighted(entry: Document) -> bool:
    kind = arm_kind(entry)
    return kind is not None and issubclass(kind, Weighted)


def drift_of_kind(kind: str) -> Document:
    return {"kind": kind} | defaults(DRIFT_KINDS[kind])


def defaults(parameters: Mapping[str, Parameter]) -> Document:
    return {key: each.default for key, each in parameters.items() if each.default is not None}


def with_another_change(entry: Document, kind: type[Distribution], rounds: int) -> list[Document]:
    """The arm's changes, and a new one halfway from the last to the end."""
    changes = entry.get("changes", [])
    last = max((ROUND.clean(change.get("round")) or 0 for change in changes), default=0)
    halfway = max(last, (last + rounds) // 2) + 1
    if issubclass(kind, Weighted):  # A change replaces all the weights, so it starts from them.
        latest = [each["weights"] for each in (entry, *changes) if "weights" in each]
        weights = without_draws(latest[-1]) if latest else {}
        return [*changes, {"round": halfway} | ({"weights": weights} if weights else {"bias": 0})]
    parameters = parameters_of(kind)
    key = drifting_parameter(kind) or next(iter(parameters))
    return [*changes, {"round": halfway, key: parameters[key].default}]


def draws_for(parameter: Number) -> dict[str, Document]:
    """A starting point for each way of drawing the parameter that stays within its bounds."""
    low, high = parameter.slider
    draws: dict[str, Document] = {"uniform": {"draw": "uniform", "low": low, "high": high}}
    if parameter.low == -LARGEST:
        draws["normal"] = {"draw": "normal", "mean": 0, "sd": 1}
    if parameter.low <= 0:
        draws["beta"] = {"draw": "beta", "a": 2, "b": 2}
    return draws


def assigned(container: Any, place: Place, value: Any) -> Any:
    """A copy with the value at that place. None removes it, and any table or list left empty."""
    step, rest = place[0], place[1:]
    if isinstance(step, int):
        new = assigned(container[step], rest, value) if rest else value
        kept = [] if new is None else [in_place_of(container[step], new)]
        return [*container[:step], *kept, *container[step + 1 :]]
    table = dict(container) if isinstance(container, dict) else {}
    table[step] = assigned(table.get(step), rest, value) if rest else value
    if table[step] in (None, {}, []):
        del table[step]
    return table


def _with_names_followed(
    old: Document, new: Document, section: str, removed: Container[int], added: Container[int]
) -> Document:
    """`new`, with its branches and sweep naming the same arms or policies as they did in `old`.

    Default names shift as entries change. `removed` are positions in `old`, and `added` in `new`.
    """
    if not (new.get("branches") or new.get("sweep")):
        return new
    new_names = _new_names(_names(old, section), _names(new, section), removed, added)
    branches = _renamed_branches(new.get("branches", []), section, new_names)
    vary = _renamed_sweep(value_at(new, VARY) or [], section, new_names)
    with_branches = assigned(new, ("branches",), branches)
    with_sweep: Document = assigned(with_branches, VARY, vary)
    baseline = NAME.clean(value_at(new, BASELINE))
    if section == "policies" and baseline in new_names:
        with_sweep = assigned(with_sweep, BASELINE, new_names[baseline])
    return with_sweep


def _names(document: Document, section: str) -> list[list[str]]:
    """All that each entry can be called. A sweep may name an entry's arms together."""
    if section == "policies":
        return [[name] for name in policy_names(document)]
    named = zip(group_names(document), arm_names(document), strict=True)
    return [[group, *names] for group, names in named]


def _new_names(
    before: list[list[str]], after: list[list[str]], removed: Container[int], added: Container[int]
) -> NewNames:
    new_names: NewNames = {name: None for names in before for name in names}
    kept_before = [names for index, names in enumerate(before) if index not in removed]
    kept_after = [names for index, names in enumerate(after) if index not in added]
    for names_before, names_after in zip(kept_before, kept_after, strict=False):
        # Where an entry's count has fallen, its last arms get no new name.
        new_names.update(zip(names_before, names_after, strict=False))
    return new_names


def _renamed_branches(
    branches: list[Document], section: str, new_names: NewNames
) -> list[Document]:
    """A branch goes when something that it names is gone."""
    kept = []
    for branch in branches:
        renames = {}
        for place in NAMED_IN_A_BRANCH[section]:
            name = NAME.clean(value_at(branch, place))
            if name in new_names:
                renames[place] = new_names[name]
        if None in renames.values():
            continue
        for place, new_name in renames.items():
            branch = in_place_of(branch, assigned(branch, place, new_name))
        kept.append(branch)
    return kept


def _renamed_sweep(vary: list[str], section: str, new_names: NewNames) -> list[str]:
    new_owners = new_names
    if section == "arms":
        new_owners = {
            arm_owner(old): None if new is None else arm_owner(new)
            for old, new in new_names.items()
        }
    kept = []
    for text in vary:
        renamed = with_owner_renamed(text, new_owners)
        if renamed is not None:
            kept.append(in_place_of(text, renamed))
    return kept


def is_editable(document: Document) -> bool:
    """Whether the forms can show it, whatever is wrong with its values."""
    if document.get("format", FORMAT) != FORMAT or not has_shape(document, DOCUMENT):
        return False
    return all(
        len(document.get(key, [])) <= section.most
        for key, section in DOCUMENT.keys.items()
        if isinstance(section, ListOf)
    )
