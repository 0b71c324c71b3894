"""How a table with features was read, in words."""

from core.basics.formatting import counted
from core.world.features import Features


def feature_counts(features: Features) -> str:
    categories = sum(bool(feature.values) for feature in features.all)
    numbers = len(features.all) - categories
    parts = [counted(numbers, "number")] if numbers else []
    if categories:
        parts.append(f"{categories:,} {'category' if categories == 1 else 'categories'}")
    return " and ".join(parts) or "none"
