"""Short sentences about features and arms, for the forms that edit them."""

from core.basics.formatting import counted, listed, number, shortened
from core.charts.formula import FormulaPicture
from core.experiment.feature_editing import Loss
from core.maths.parameters import LARGEST, Parameter
from core.world.arm import Arm
from core.world.drift import Motion
from core.world.features import Feature

MOTIONS = {Motion.WALK: "at random", Motion.LINEAR: "in a line", Motion.SINE: "in waves"}
CLOCK_MEANINGS = {
    "round": "The round, from 1",
    "T": "The rounds in the whole run",
    "pulls": "This arm's earlier pulls",
    "idle": "The rounds since this arm's last pull",
}


def feature_summary(feature: Feature) -> str:
    if feature.values:
        return ", ".join(feature.values[:20])
    if feature.draw and feature.sd and not feature.zero_or_one:
        low, high = feature.draw.distribution.support()
        if low > -LARGEST and high < LARGEST:
            return span_text(low, high, 3)
        return f"{number(feature.mean, 3)} ± {number(feature.sd, 2)}"
    return f"mean {number(feature.mean, 3)}"


def span_text(low: float, high: float, digits: int = 2) -> str:
    """With more digits where the two ends need them to differ."""
    for shown in (digits, digits + 2):
        if number(low, shown) != number(high, shown):
            return f"{number(low, shown)} to {number(high, shown)}"
    return f"≈ {number(low, 3)}"


def movement(arm: Arm) -> str:
    """How the arm moves within a run. Empty if it does not."""
    ways = []
    if len(arm.changes) == 1:
        ways.append(f"changes at round {arm.changes[0].round:,}")
    elif arm.changes:
        ways.append(f"changes {len(arm.changes):,} times")
    if arm.drift:
        ways.append(f"drifts {MOTIONS[arm.drift.motion]}")
    used = {name for formula in arm.formulas.values() for name in formula.names}
    if clocks := sorted(used & {"round", "pulls", "idle"}):
        ways.append(f"moves with {listed(clocks)}")
    return ", ".join(ways).capitalize()


def held_text(picture: FormulaPicture) -> str:
    held = [
        f"{name} = {shortened(value, 20) if isinstance(value, str) else number(value, 3)}"
        for name, value in picture.held.items()
    ]
    return f"At {listed(held)}" if held else ""


def refusal_text(picture: FormulaPicture, key: str, parameter: Parameter) -> str:
    if picture.refused is None:
        return ""
    undefined = picture.refused != picture.refused
    what = "be undefined" if undefined else f"reach {number(picture.refused, 3)}"
    return f"{key} can {what}, which would stop the run. It must be {parameter.allowed}."


def loss_text(loss: Loss) -> str:
    """Empty if nothing was lost."""
    counts = {"weight": loss.weights, "swept setting": loss.swept}
    lost = [counted(count, noun) for noun, count in counts.items() if count > 0]
    return f"That also removed {listed(lost)}." if lost else ""
