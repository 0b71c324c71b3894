"""Edits to the `[[features]]` of a document. Weights, formulas and the sweep follow them.

A name that would merge two features' weights, or break a formula, is refused with an InputError.
"""

import keyword
from collections.abc import Container, Mapping
from itertools import count
from typing import Any, NamedTuple

from core.basics.problems import InputError
from core.experiment import editing, feature_uses, formula_renaming
from core.experiment.arm_values import is_draw
from core.experiment.entries import objection
from core.experiment.feature_entries import category_values, feature_names, name_flaw
from core.experiment.model import Document
from core.experiment.origins import in_place_of
from core.experiment.schema import CATEGORY, CATEGORY_KIND, FEATURE, FEATURE_KINDS, NAME
from core.experiment.variations import WEIGHTS_STEP, feature_owner
from core.maths.parameters import Quantity, parameters_of
from core.world.features import Features


class Loss(NamedTuple):
    """How many weights and sweep settings an edit took with it."""

    weights: int
    swept: int


def loss_between(old: Document, new: Document) -> Loss:
    def swept(document: Document) -> int:
        return len(editing.value_at(document, editing.VARY) or [])

    def weights(document: Document) -> int:
        return sum(_count_weights(table) for _, table in feature_uses.weight_tables(document))

    return Loss(weights(old) - weights(new), swept(old) - swept(new))


def _count_weights(value: Any) -> int:
    if isinstance(value, dict) and not is_draw(value):
        return sum(map(_count_weights, value.values()))
    return 1


def add(document: Document, kind: str) -> Document:
    stem = "segment" if kind == CATEGORY_KIND else "x"
    entry = _of_kind(kind, {"name": _free_name(document, stem, 1)})
    return editing.insert(document, "features", [entry])


def duplicate(document: Document, index: int) -> Document:
    """No arm weighs the copy yet."""
    names = feature_names(document)[index]
    entry = document["features"][index]
    name = _free_name(document, f"{entry.get('name', 'x')}_copy", len(names))
    return editing.insert(document, "features", [entry | {"name": name}], index + 1)


def _free_name(document: Document, stem: str, how_many: int) -> str:
    taken = {name.lower() for names in feature_names(document) for name in names}
    taken |= {str(entry.get("name")).lower() for entry in document.get("features", [])}
    candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in candidates if _is_free(name, how_many, taken))


def _is_free(name: str, how_many: int, taken: Container[str]) -> bool:
    made = [name, *(f"{name}{number + 1}" for number in range(how_many) if how_many > 1)]
    return not any(each.lower() in taken for each in made)


def _of_kind(kind: str, old: Document) -> Document:
    entry = {key: old[key] for key in ("name", "count") if key in old} | {"kind": kind}
    if kind == CATEGORY_KIND:
        return entry | {"values": ["a", "b"]}
    return entry | editing.defaults(parameters_of(FEATURE_KINDS[kind]))


def remove(document: Document, index: int) -> Document:
    """Its weights go with it. A formula that uses it stays, and is then marked as a mistake."""
    gone = dict.fromkeys(feature_names(document)[index])
    edited = editing.assign(document, ("features", index), None)
    return _without_own_targets(_followed(edited, gone), document["features"][index])


def change_kind(document: Document, index: int, kind: str) -> Document:
    """A number's weights make no sense for a category, nor the reverse, so those go."""
    old = document["features"][index]
    edited = editing.assign(document, ("features", index), _of_kind(kind, old))
    if (kind == CATEGORY_KIND) != (category_values(old) is not None):
        edited = _followed(edited, dict.fromkeys(feature_names(document)[index]))
    return _without_own_targets(edited, old)


def _without_own_targets(document: Document, entry: Document) -> Document:
    owner = feature_owner(entry)
    return feature_uses.with_targets(
        document, lambda target: None if target.rpartition(".")[0] == owner else target
    )


def rename(document: Document, index: int, name: Any) -> Document:
    _check_text(name)
    edited = _with_members(document, index, "name", name)
    old_owner, new_owner = (feature_owner(each["features"][index]) for each in (document, edited))

    def new_target(target: str) -> str:
        owner, _, key = target.rpartition(".")
        return f"{new_owner}.{key}" if owner == old_owner else target

    return feature_uses.with_targets(edited, new_target)


def recount(document: Document, index: int, how_many: Any) -> Document:
    """`age` becomes `age1` when there come to be several, and the reverse."""
    parameter = FEATURE.fields["count"]
    if how_many is not None and parameter.clean(how_many) is None:
        raise InputError(f"The count {objection(parameter, how_many)}")
    return _with_members(document, index, "count", how_many)


def _check_text(name: Any) -> None:
    if not name:
        raise InputError("It needs a name, for weights and formulas to use")
    if NAME.clean(name) is None:
        raise InputError(f"A name must be {NAME.allowed}")


def _with_members(document: Document, index: int, key: str, value: Any) -> Document:
    """Set a key that decides what the entry's features are called."""
    edited = editing.assign(document, ("features", index, key), value)
    all_names = feature_names(document)
    before, after = all_names.pop(index), feature_names(edited)[index]
    taken = {name.lower() for names in all_names for name in names}
    for name in after:
        if flaw := name_flaw(name, taken):
            raise InputError(f"Not changed: {flaw}")
    new_names: dict[str, str | None] = dict.fromkeys(before)
    new_names.update(zip(before, after, strict=False))
    for _, text in feature_uses.formulas(document):
        for used in formula_renaming.names_in(text):
            if (new := new_names.get(used)) and not fits_a_formula(new):
                raise InputError(
                    f"A formula uses {used}, so its name must be one word, like my_age"
                )
    # A name that another entry shares is a mistake being mended. Its uses stay with the other.
    return _followed(edited, {k: v for k, v in new_names.items() if k.lower() not in taken})


def fits_a_formula(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def first_formula(given: Any, parameter: Quantity[Any], features: Features) -> str:
    """A formula to start from. It comes to the present value, so nothing changes yet."""
    value = parameter.clean(given)
    if value is None:
        value = parameter.default or 0
    usable = [each for each in features.all if fits_a_formula(each.name)]
    if not usable:
        condition = "round <= T / 2"
    elif usable[0].values:
        condition = f"{usable[0].name} == {formula_renaming.quoted(usable[0].values[0])}"
    else:
        condition = f"{usable[0].name} < {usable[0].mean:g}"
    return f"{value:.15g} if {condition} else {value:.15g}"


def _followed(document: Document, new_names: Mapping[str, str | None]) -> Document:
    renamed = {old: new for old, new in new_names.items() if new}
    document = feature_uses.with_formulas(
        document, lambda text: formula_renaming.with_names(text, renamed)
    )
    document = feature_uses.with_weights(
        document, lambda weights: feature_uses.with_keys(weights, new_names)
    )
    return _with_weight_targets(document, new_names)


def _with_weight_targets(document: Document, new_names: Mapping[str, str | None]) -> Document:
    """The names are of features, or of values as in `device.phone`."""

    def new_target(target: str) -> str | None:
        arm, _, weight = target.partition(WEIGHTS_STEP)
        for old, new in new_names.items():
            if weight and (weight == old or weight.startswith(f"{old}.")):
                return new and f"{arm}{WEIGHTS_STEP}{new}{weight.removeprefix(old)}"
        return target

    return feature_uses.with_targets(document, new_target)


def add_value(document: Document, index: int) -> Document:
    """It is as common as the others are on average."""
    entry = document["features"][index]
    values = category_values(entry) or []
    taken = [value.lower() for value in values]
    names = (f"value {number}" for number in count(len(values) + 1))
    new = {
        "values": [*(entry["values"] if values else []), next(n for n in names if n not in taken)]
    }
    if shares := CATEGORY["weights"].clean(entry.get("weights")):
        new["weights"] = [*shares, float(f"{sum(shares) / len(shares):.3g}")]
    return editing.assign(document, ("features", index), entry | new)


def set_share(document: Document, index: int, position: int, share: Any) -> Document:
    entry = document["features"][index]
    if CATEGORY["weights"].clean([share]) is None:
        raise InputError("A share must be a number, 0 or more")
    shares = shares_of(entry)
    shares[position] = share
    return editing.assign(document, ("features", index, "weights"), shares)


def shares_of(entry: Document) -> list[float]:
    """One for each value, as typed: they need not add up to 1."""
    how_many = len(category_values(entry) or [])
    given = CATEGORY["weights"].clean(entry.get("weights")) or []
    return [*given, *[float(f"{1 / max(how_many, 1):.3g}")] * how_many][:how_many]


def rename_value(document: Document, index: int, position: int, name: Any) -> Document:
    _check_text(name)
    entry = document["features"][index]
    values = category_values(entry) or []
    old = values.pop(position)
    if name.lower() in (value.lower() for value in values):
        raise InputError(f'Not changed: another value is already named "{name}"')
    features = feature_names(document)[index]
    written = in_place_of(entry["values"][position], name)
    edited = editing.assign(document, ("features", index, "values", position), written)
    edited = feature_uses.with_formulas(
        edited, lambda text: formula_renaming.with_value(text, features, old, name)
    )
    return _value_followed(edited, features, old, name)


def remove_value(document: Document, index: int, position: int) -> Document:
    entry = document["features"][index]
    values = category_values(entry) or []
    if len(values) == 1:
        raise InputError("A category needs at least one value")
    edited = editing.assign(document, ("features", index, "values", position), None)
    if "weights" in entry:
        shares = shares_of(entry)
        del shares[position]
        edited = editing.assign(edited, ("features", index, "weights"), shares)
    return _value_followed(edited, feature_names(document)[index], values[position], None)


def _value_followed(document: Document, features: list[str], old: str, new: str | None) -> Document:
    keys = {name.lower() for name in features}

    def follow(weights: Document) -> Document:
        edited = {}
        for key, given in weights.items():
            if key in keys and isinstance(given, dict) and not is_draw(given):
                given = feature_uses.with_keys(given, {old: new})
            if given != {}:
                edited[key] = given
        return edited

    new_names = {f"{name}.{old}": new and f"{name}.{new}" for name in features}
    return _with_weight_targets(feature_uses.with_weights(document, follow), new_names)
