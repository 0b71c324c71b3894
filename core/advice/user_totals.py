"""Users are compared by the mean of their rows. Their totals can say otherwise."""

from dataclasses import replace

import numpy as np

from core.advice.cells import Cells
from core.advice.leads import Leads
from core.advice.units import Units
from core.advice.verdict import Outcome, Verdict
from core.basics.arrays import Floats
from core.data.observations import Observations

CLEAR_Z = 3.3  # One chance in a thousand.


def checked_by_totals(
    verdicts: list[Verdict], users: Units, rows: Floats, data: Observations
) -> list[Verdict]:
    """`rows` has each user's trials. All the verdicts have the same leader."""
    leader = verdicts[0].leader

    def leads_in(values: Floats) -> Leads:
        cells = Cells.of(replace(users, total=values), by_day=True)
        return Leads.by_cell(cells, leader, data).summed(cells.by_arm)

    is_ahead_in_total = leads_in(users.total * rows).score < 0
    if not is_ahead_in_total.any():
        return verdicts
    rows_differ = np.abs(leads_in(rows).z) > CLEAR_Z

    def checked(verdict: Verdict) -> Verdict:
        # Short of a choice, close arms often swap places by chance, which is not worth a word.
        is_choice = verdict.outcome is Outcome.CHOOSE
        rivals = np.flatnonzero(is_ahead_in_total if is_choice else is_ahead_in_total & rows_differ)
        if not len(rivals) or verdict.outcome is Outcome.NOT_SIDE_BY_SIDE:
            return verdict
        return Verdict(Outcome.TOTALS_DISAGREE, leader, rivals.tolist())

    return [checked(verdict) for verdict in verdicts]
