"""The places that name a feature: weights, formulas and the sweep. They follow its edits."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from core.basics.problems import Place
from core.experiment import editing
from core.experiment.arm_entries import arm_kind
from core.experiment.arm_values import is_draw
from core.experiment.model import Document
from core.experiment.origins import in_place_of, renamed_key
from core.experiment.variations import VariationText
from core.maths.parameters import Quantity, parameters_of


def formula_keys(entry: Document) -> list[str]:
    """The numeric parameters of an arm that are given as text, whether or not it makes sense."""
    kind = arm_kind(entry)
    parameters = parameters_of(kind).items() if kind else ()
    numeric = (key for key, parameter in parameters if isinstance(parameter, Quantity))
    return [key for key in numeric if isinstance(entry.get(key), str)]


def formulas(document: Document) -> Iterator[tuple[Place, str]]:
    for index, entry in enumerate(document.get("arms", [])):
        for key in formula_keys(entry):
            yield ("arms", index, key), entry[key]


def with_formulas(document: Document, edit: Callable[[str], str]) -> Document:
    for place, text in list(formulas(document)):
        if (edited := edit(text)) != text:
            document = editing.assigned(document, place, edited)
    return document


def weight_tables(document: Document) -> Iterator[tuple[Place, Document]]:
    """Those of arms, of their changes and of branches, where they name features."""
    holders: list[Place] = []
    for index, entry in enumerate(document.get("arms", [])):
        holders.append(("arms", index))
        holders += [("arms", index, "changes", n) for n in range(len(entry.get("changes", [])))]
    holders += [("branches", index, "change") for index in range(len(document.get("branches", [])))]
    for holder in holders:
        weights = editing.value_at(document, (*holder, "weights"))
        if isinstance(weights, dict) and not is_draw(weights):
            yield (*holder, "weights"), weights


def with_weights(document: Document, edit: Callable[[Document], Document]) -> Document:
    for place, weights in list(weight_tables(document)):
        edited = edit(weights)
        if edited == weights:
            continue
        if edited or (len(place) == 3 and place[0] == "arms"):
            document = editing.assigned(document, place, edited)
        else:  # A change with no weights left sets them all to 0. With no key it would keep them.
            holder = editing.value_at(document, place[:-1])
            document = editing.assigned(document, place[:-1], holder | {"weights": {}})
    return document


def with_keys(table: Document, new_names: Mapping[str, str | None]) -> Document:
    """The table with keys renamed where they stand, or dropped for None. Keys are lower case."""
    new_keys = {old.lower(): new and new.lower() for old, new in new_names.items()}
    edited: dict[str, Any] = {}
    for key, value in table.items():
        if key not in new_keys:
            edited.setdefault(key, value)
        elif new_key := new_keys[key]:
            edited[renamed_key(key, new_key)] = value
    return edited


def with_targets(document: Document, rename: Callable[[str], str | None]) -> Document:
    """`rename` gives the new name of a sweep's target, or None if it is gone."""
    kept = []
    for text in editing.value_at(document, editing.VARY) or []:
        target = VariationText.split(text).target
        if (new := rename(target)) is not None:
            kept.append(in_place_of(text, text.replace(target, new, 1)))
    edited: Document = editing.assigned(document, editing.VARY, kept)
    return edited
