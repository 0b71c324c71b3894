"""What the forms need of the world, even while a mistake elsewhere leaves no experiment."""

from core.experiment.entries import Entry
from core.experiment.feature_entries import read_features
from core.world.features import Features
from gui.model import Model


def features_of(model: Model) -> Features:
    experiment = model.resolution.experiment
    return experiment.world.features if experiment else read_features(Entry.top(model.document))


def rounds_of(model: Model) -> int:
    experiment = model.resolution.experiment
    return experiment.world.rounds if experiment else int(Entry.top(model.document).get("rounds"))
