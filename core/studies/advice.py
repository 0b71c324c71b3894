"""Advice on the user's data, and an experiment that imitates it."""

from core.advice.advice import Advice, advise
from core.data.observations import Observations
from core.data.reading import TableFile
from core.experiment.importing import imported
from core.experiment.model import Document

__all__ = ["Advice", "advise", "experiment_from"]


def experiment_from(
    name: str,
    data: Observations,
    advice: Advice,
    *,
    table: TableFile | None = None,
    fixed: bool = False,
    history: bool = False,
) -> Document:
    """Its arms follow the `advice` on the same data, so that the two never disagree."""
    return imported(name, data, advice.estimates, table=table, fixed=fixed, history=history)
