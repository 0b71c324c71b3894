"""The right-hand side of Live: this round for every policy, and panels on the chosen one."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QTabWidget

from core.charts.chart import Key
from core.charts.live import track_key
from core.live.explanation import Explanation
from core.live.session import Session
from core.output.explanations import reason_word
from core.output.tables import Cell, Grid
from gui.live.history import HistoryPanel
from gui.live.matching import MatchingPanel
from gui.live.player import Player
from gui.live.stops import StopsPanel
from gui.live.what_if import WhatIfPanel
from gui.live.why import WhyPanel
from gui.widgets.controls import column, label, styled
from gui.widgets.table import Table


class Inspector(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        styled(self, "card").setMinimumWidth(330)
        self.player = player
        self.title = label("This round", "title")
        self.title.setContentsMargins(5, 0, 0, 0)
        self.policies = Table("This round, for each policy")
        self.policies.setToolTip("Click a policy to see why it chose as it did")
        self.policies.chosen.connect(self.choose)
        self.why = WhyPanel(player)
        self.matching = MatchingPanel()
        self.history = HistoryPanel(player)
        self.stops = StopsPanel(player, actions)
        self.what_if = WhatIfPanel(player)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.tabBar().setAccessibleName("Panels")
        panels = {
            "Why": (self.why, "Why did it pull this arm?"),
            "Matching": (
                self.matching,
                "Why Thompson sampling pulls each arm with its chance of being best",
            ),
            "History": (self.history, "The rounds so far"),
            "Stop when": (self.stops, "Breakpoints"),
            "What if": (self.what_if, "Try something else from this round"),
        }
        for title, (panel, tip) in panels.items():
            self.tabs.setTabToolTip(self.tabs.addTab(panel, title), tip)
        self.tabs.currentChanged.connect(player.moved)
        self.setLayout(
            column(
                column(self.title, self.policies, spacing=2, margin=6),
                self.tabs,
                spacing=0,
                margin=1,
                grow=self.tabs,
            )
        )

    def choose(self, index: int) -> None:
        """In fast play, the row of a policy that was removed can stay for a few frames."""
        if (session := self.player.session) and index < len(session.tracks):
            self.player.choose(session.tracks[index])

    def show_round(self, session: Session) -> None:
        rows: list[list[Cell]] = []
        arms = []
        for track in session.tracks:
            row = track.row(session.cursor)
            arm = int(row["arm"])
            reason = reason_word(track.policy.kind, row) if session.cursor else ""
            if arm < 0:
                rows.append([track.name, "", reason, row["reward"] if session.cursor else ""])
                arms.append(Key("", "line", "box"))
            else:
                rows.append([track.name, session.world.names[arm], reason, row["reward"]])
                arms.append(Key("", ("arm", arm), "box"))
        chosen = session.tracks.index(self.player.track) if self.player.track else -1
        keys = {0: [track_key(track) for track in session.tracks], 1: arms}
        self.policies.show_grid(Grid(["policy", "arm", "why", "paid"], rows), keys, chosen)
        self.policies.fit_height(7)
        self.title.setText(f"Round {session.cursor:,}" if session.cursor else "Before round 1")

    def show_explanation(self, why: Explanation) -> None:
        panel = self.tabs.currentWidget()
        if isinstance(panel, WhyPanel | MatchingPanel | HistoryPanel | WhatIfPanel):
            panel.show_explanation(why)
