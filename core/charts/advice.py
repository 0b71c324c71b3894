"""What the user's data says about each arm."""

import numpy as np

from core.charts.beliefs import density_marks, leading
from core.charts.chart import Chart, Dots, Key, categories
from core.maths.posteriors import Beliefs


def advice_chart(names: list[str], beliefs: Beliefs) -> Chart:
    """The posteriors of the arms that are likeliest to be best."""
    arms = leading(beliefs.p_best, -1)
    shown = beliefs.only(arms)
    y, marks = density_marks(shown, arms, shown.mean)
    marks.append(Dots(np.arange(len(arms)), shown.mean, "text", size=6))
    x = categories("Arm", [names[arm] for arm in arms])
    return Chart(
        "What each arm's true mean could be", x, y, marks, notes=[Key("expected", "text", "dot")]
    )
