"""The numbers of the arms that a branch can change, one at a time."""

from dataclasses import dataclass
from typing import Any

from core.engine.schedule import parameter_slots
from core.live.track import Track
from core.maths.parameters import Number, Parameter, parameters_of
from core.world.weighted import WeightedSum
from core.world.world import World

WEIGHT = Number(0.0, "The feature's new weight")
MOST_WEIGHTS = 5000  # Of all the arms together. More would make a list that nobody could use.


@dataclass(frozen=True)
class ArmSetting:
    """A parameter of an arm; or, with a `column` of the context, one of its weights."""

    title: str
    arm: int
    key: str
    parameter: Parameter
    column: int | None = None

    def change(self, track: Track, round: int, value: Any) -> dict[str, Any]:
        """A branch's `change`. It gives all the weights, so the others stay as they then were."""
        world = track.world
        if self.column is None:
            return {"arm": world.names[self.arm], self.key: value}
        first = len(parameter_slots(world.arms[self.arm].kind))
        numbers = track.explain(round).parameters[self.arm, first:].tolist()
        numbers[self.column] = value
        weights: dict[str, Any] = {}
        for feature in world.features.all:
            own = numbers[world.features.columns[feature.name]]
            if any(own):
                by_value = dict(zip(feature.values, own, strict=False))
                weights[feature.name] = by_value or own[0]
        return {"arm": world.names[self.arm], self.key: weights}


def arm_settings(world: World) -> list[ArmSetting]:
    if not world.has_parameters:
        return []
    few = len(world.arms) * world.features.width <= MOST_WEIGHTS
    columns = world.features.column_names if few else []
    settings = []
    for index, arm in enumerate(world.arms):
        for key, parameter in parameters_of(arm.kind).items():
            if isinstance(parameter, WeightedSum):
                settings += [
                    ArmSetting(f"{arm.name}: weight of {name}", index, key, WEIGHT, column)
                    for column, name in enumerate(columns)
                ]
            else:
                settings.append(ArmSetting(f"{arm.name}: {key}", index, key, parameter))
    return settings
