"""Reads the `[[features]]` of a document."""

from core.basics import limits
from core.experiment.entries import Entry
from core.experiment.schema import CATEGORY, CATEGORY_KIND, FEATURE_KINDS
from core.maths.parameters import parameters_of
from core.world.features import Feature, Features
from core.world.formula import RESERVED_NAMES
from core.world.values import Draw


def read_features(top: Entry) -> Features:
    """The sound ones."""
    features: list[Feature] = []
    taken: set[str] = set()
    width = 0
    for entry in top.tables("features"):
        made = _read_entry(entry)
        for feature in made:
            _check_name(entry, feature.name, taken)
            taken.add(feature.name.lower())
            width += feature.width
        if width > limits.FEATURE_COLUMNS:
            top.complain(
                f"there are more than the limit of {limits.FEATURE_COLUMNS:,}, counting each "
                "value of a category as one",
                "features",
            )
            break
        if entry.sound:
            features += made
    return Features(tuple(features))


def _read_entry(entry: Entry) -> list[Feature]:
    if not entry.sound:  # It is no table, and that has been said.
        return []
    name, count = entry.get("name"), entry.get("count")
    if entry.sound and not name:
        entry.complain("is empty. Weights and formulas need it", "name")
    names = [name] if count == 1 else [f"{name}{number + 1}" for number in range(count)]
    kind = entry.choose("kind", {word: word for word in (*FEATURE_KINDS, CATEGORY_KIND)})
    if kind == CATEGORY_KIND:
        values, weights = _read_category(entry)
        return [Feature.category(each, values, weights) for each in names] if entry.sound else []
    if not kind:
        return []
    draw = _read_distribution(entry, kind)
    return [Feature.drawn(each, draw) for each in names] if entry.sound else []


def _read_distribution(entry: Entry, kind: str) -> Draw:
    parameters = parameters_of(FEATURE_KINDS[kind])
    entry.check_keys(parameters)
    values = {
        key: entry.value(key, parameter, required=parameter.default is not None)
        for key, parameter in parameters.items()
    }
    draw = Draw(FEATURE_KINDS[kind], values)
    if entry.sound and (flaw := draw.distribution.flaw()):
        entry.complain(flaw)
    return draw


def _read_category(entry: Entry) -> tuple[list[str], list[float] | None]:
    entry.check_keys(CATEGORY)
    values = entry.value("values", CATEGORY["values"], required=True)
    weights = entry.value("weights", CATEGORY["weights"])
    if entry.sound and weights and len(weights) != len(values):
        entry.complain(f"there are {len(weights)} for {len(values)} values", "weights")
    if entry.sound and weights and not sum(weights):
        entry.complain("are all 0, so no value could ever come", "weights")
    return values, weights


def _check_name(entry: Entry, name: str, taken: set[str]) -> None:
    """Keys ignore letter case, and a feature's name is a key among an arm's weights."""
    if not entry.sound:
        return
    if name in RESERVED_NAMES or name.lower() == "draw":
        entry.complain(f'"{name}" has a meaning of its own in formulas and weights', "name")
    elif name.lower() in taken:
        entry.complain(f'another feature is already named "{name}"', "name")
