"""Reads one parameter of an arm: a number, a draw, a formula or a table of weights."""

from contextlib import suppress
from typing import Any

from core.basics.problems import InputError
from core.basics.typed_numbers import AmbiguousNumberError
from core.experiment.entries import Entry
from core.experiment.schema import DRAW, DRAW_KINDS, WEIGHT
from core.experiment.shapes import Shape
from core.maths.parameters import Number, Parameter, Quantity, parameters_of
from core.world.distributions import Distribution
from core.world.features import Feature, Features
from core.world.formula import ArmFormula
from core.world.values import Draw, Weights
from core.world.weighted import WeightedSum


def is_draw(value: object) -> bool:
    """A category may have a value called "draw", but its weight is never a word."""
    return isinstance(value, dict) and isinstance(value.get("draw"), str)


def read_value(entry: Entry, key: str, parameter: Parameter, features: Features) -> Any:
    given = entry.content.get(key)
    if isinstance(parameter, WeightedSum):
        return _read_weights(entry, key, features)
    if isinstance(parameter, Number) and isinstance(given, dict):
        return _read_draw(entry.table(key, DRAW))
    if isinstance(parameter, Quantity) and isinstance(given, str):
        return _read_formula(entry, key, parameter, features)
    optional = parameter.default is None or parameter.optional
    return entry.value(key, parameter, required=not optional)


def preview_value(text: str, parameter: Quantity[Any], features: Features) -> Any:
    """The number or formula that the text would give if it were entered. May raise InputError."""
    given: Any = text
    with suppress(InputError):
        given = parameter.read(text)
    entry = Entry({"value": given}, Shape({}), (), [])
    value = read_value(entry, "value", parameter, features)
    if entry.problems:
        raise InputError(entry.problems[0].cause)
    return value


def read_new_values(entry: Entry, kind: type[Distribution], features: Features) -> dict[str, Any]:
    """What a change sets. It takes plain numbers, and weights that are plain numbers."""
    parameters = parameters_of(kind)
    values = entry.given_parameters(parameters)
    for key in values:
        if entry.sound and isinstance(parameters[key], WeightedSum):
            values[key] = weights = _read_weights(entry, key, features)
            if any(isinstance(weight, Draw) for weight in weights.columns):
                entry.complain("must be plain numbers in a change, not draws", key)
    return values


def _read_draw(entry: Entry) -> Draw | None:
    kind = entry.choose("draw", DRAW_KINDS)
    return read_distribution(entry, kind) if kind else None


def read_distribution(entry: Entry, kind: type[Distribution]) -> Draw:
    """Of a drawn parameter, or of a feature."""
    parameters = parameters_of(kind)
    entry.check_keys(parameters)
    values = {
        key: entry.value(key, parameter, required=parameter.default is not None)
        for key, parameter in parameters.items()
    }
    draw = Draw(kind, values)
    if entry.sound and (flaw := draw.distribution.flaw()):
        entry.complain(flaw)
    return draw


def _read_formula(entry: Entry, key: str, parameter: Quantity[Any], features: Features) -> Any:
    text = entry.content[key]
    try:
        parameter.read(text)
    except AmbiguousNumberError as ambiguity:
        entry.complain(str(ambiguity), key)
        return parameter.default
    except InputError:
        pass
    try:
        formula = ArmFormula.read(text, parameter, features)
    except InputError as error:
        entry.complain(f"must be {parameter.allowed}, or a formula. This formula {error}", key)
        return parameter.default
    if formula.names:
        return formula
    number = parameter.clean(formula.in_first_round)
    if number is None:
        entry.complain(f"must be {parameter.allowed}, not {formula.in_first_round:g}", key)
    return parameter.default if number is None else number


def _read_weights(entry: Entry, key: str, features: Features) -> Weights:
    table = entry.table(key, Shape({}))
    if "draw" in table.content:
        columns = [_read_draw(entry.table(key, DRAW)) or 0.0] * features.width
    else:
        if table.content and not features:
            table.complain("need features to weigh. Add [[features]] first")
        else:
            table.check_keys(name.lower() for name in features.by_name)
        columns = [weight for each in features.all for weight in _feature_weights(table, each)]
    return Weights(tuple(columns), tuple(features.average.tolist()))


def _feature_weights(weights: Entry, feature: Feature) -> list[float | Draw]:
    """One for each of the feature's columns."""
    key = feature.name.lower()
    given = weights.content.get(key)
    if given is None:
        return [0.0] * feature.width
    if not feature.values:
        return [_one_weight(weights, key)]
    if not isinstance(given, dict):
        example = f"{{ {feature.values[0]} = 0.5 }}"
        weights.complain(f"is a category, so it needs weights for its values: {example}", key)
        return [0.0] * feature.width
    keys = [value.lower() for value in feature.values]
    if is_draw(given):
        return [_one_weight(weights, key)] * feature.width
    by_value = weights.table(key, Shape({}))
    by_value.check_keys(keys)
    return [_one_weight(by_value, value) for value in keys]


def _one_weight(entry: Entry, key: str) -> float | Draw:
    if isinstance(entry.content.get(key), dict):
        return _read_draw(entry.table(key, DRAW)) or 0.0
    return float(entry.value(key, WEIGHT))
