"""The window that says what the user's data means."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from core.charts.advice import advice_chart
from core.charts.chart import Key
from core.output.advice import advice_grid
from core.output.advice_sentences import advice_sentence
from core.studies.advice import Advice
from gui.plots.card import ChartCard
from gui.shell import dialogs
from gui.widgets.controls import button, column, frame, label
from gui.widgets.table import Table

TERMS = (
    "Expected loss is what choosing that arm for good is expected to cost in each trial. "
    "Next share is the traffic that Thompson sampling would give it now."
)


def show_advice(window: QWidget, advice: Advice, plan_wanted: Callable[[], None]) -> None:
    names, table = advice.names, Table("Advice", sortable=True)
    keys = [Key("", ("arm", arm), "box") for arm in range(len(names))]
    table.show_grid(advice_grid(advice), {0: keys})
    table.fit_height(8)
    body = column(
        label(advice_sentence(advice), "notice", wrap=True),
        frame(column(table, margin=4), "card"),
        label(TERMS, "muted", wrap=True),
        spacing=8,
    )
    if advice.beliefs:
        body.insertWidget(1, card := ChartCard("Posteriors"), 1)
        card.show_chart(advice_chart(names, advice.beliefs))
    plan = button(
        "Plan a test",
        "Would a bandit serve you better than an even split?",
        plan_wanted,
        "primary",
    )
    plan.setEnabled(advice.is_rate)
    dialog = dialogs.present(window, "Advice", body, plan)
    plan.clicked.connect(dialog.close)
    dialog.resize(820, 560)
