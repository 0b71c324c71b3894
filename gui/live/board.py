"""What lies under the stage: the plots and, where there are features, the map and the weights."""

from PySide6.QtWidgets import QFrame, QTabBar, QWidget

from gui.live.decision_map import MapPanel
from gui.live.player import Player
from gui.live.weights import WeightsPanel
from gui.widgets.controls import column, frame, row

SHARE, SHARE_WITH_PLOTS = 0.54, 0.66
STAGE_HEIGHT = 15  # The least that it leaves the stage, in lines of text.


class Board(QFrame):
    def __init__(self, player: Player, plots: QWidget, stage: QWidget) -> None:
        """The `stage` lies outside the board, but has a tab when there is no room for both."""
        super().__init__()
        self.plots, self.map, self.weights = plots, MapPanel(player), WeightsPanel(player)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("What to show under the stage")
        self._pages: list[QWidget] = [self.map, self.weights, plots, stage]
        tips = {
            "Map": "Which arm it would choose for each visitor",
            "Weights": "What it has learnt of each feature",
            "Plots": "Reward, regret and pulls",
            "Stage": "This round, acted out",
        }
        for title, tip in tips.items():
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip)
        self.tabs.currentChanged.connect(player.moved)
        self.header = frame(row(self.tabs, None, self.map.controls, self.weights.arm))
        self.column = column(self.header, spacing=4)
        for page in (self.map, self.weights, plots):
            self.column.addWidget(page, 2 if page is plots else 3)
        self.setLayout(self.column)
        self.arrange(has_features=False, tall=False)

    def choose(self, page: QWidget) -> None:
        self.tabs.setCurrentIndex(self._pages.index(page))

    @property
    def page(self) -> QWidget:
        return self._pages[self.tabs.currentIndex()]

    def arrange(self, has_features: bool, tall: bool, low: bool = False) -> None:
        """A `tall` board keeps the plots under any page. A `low` one offers the stage."""
        stage_tab = len(self._pages) - 1
        if self.tabs.isTabVisible(stage_tab) != low:
            self.tabs.setTabVisible(stage_tab, low)
        page = self.page if has_features else self.plots
        self.header.setVisible(has_features)
        self.map.setVisible(page is self.map)
        self.map.controls.setVisible(page is self.map)
        self.weights.setVisible(page is self.weights)
        self.weights.arm.setVisible(page is self.weights)
        self.plots.setVisible(page is self.plots or tall)

    @property
    def shows_features(self) -> bool:
        return not (self.map.isHidden() and self.weights.isHidden())

    def make_room(self, shared_height: int) -> None:
        """Claim enough of the height that it shares with the stage. With 0, claim nothing."""
        share = SHARE if self.plots.isHidden() else SHARE_WITH_PLOTS
        most = shared_height - STAGE_HEIGHT * self.fontMetrics().height()
        self.setMinimumHeight(max(min(round(share * shared_height), most), 0))
