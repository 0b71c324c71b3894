"""Each feature's part in the predictions of one arm and of its closest rivals."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from core.basics.formatting import shortened
from core.live.explanation import Explanation
from core.output.visitors import has_parts, parts_grid, parts_heading, rivals
from gui.widgets.controls import column, label
from gui.widgets.table import Table

NAMES_WIDTH, ARM_WIDTH = 8.5, 4.2  # In lines of text.
FEWEST_ARMS = 2


class PartsPanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("feature-parts")
        self.heading = label(role="heading")
        self.table = Table("Each feature’s part")
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)  # Never a number's first digits.
        self.table.setToolTip(
            "A part is the feature’s weight, times how far this visitor is from the average one"
        )
        self.setLayout(column(self.heading, self.table))

    def show_arm(self, why: Explanation, arm: int) -> None:
        """It takes no room for a policy that has no weights."""
        self.setVisible(has_parts(why))
        if not has_parts(why):
            return
        room = self.width() / self.fontMetrics().height() - NAMES_WIDTH
        count = max(int(room / ARM_WIDTH), FEWEST_ARMS)
        arms = sorted(rivals(why, arm if arm >= 0 else why.before.arm, count))
        grid, sum_row = parts_grid(why, arms)
        titles = ["", *(shortened(why.world.names[each], 9) for each in arms)]
        self.heading.setText(parts_heading(why))
        self.table.show_grid(grid, marked=sum_row, titles=titles)
        self.table.fit_height(len(grid.rows))
