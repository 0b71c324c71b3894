"""The weights that the chosen policy has learnt."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from core.charts.weights import MOST_ARMS, weights_chart
from core.live.session import Session
from core.live.track import Track
from core.live.weights import Contrasts
from core.policies.linear_model import LinearModel
from core.world.features import Features
from gui.live.player import Player
from gui.plots.card import ChartCard
from gui.widgets.controls import Select, column, label, styled

ALL_ARMS = "All arms"
MOST_AT_ONCE = 64  # Of the weights of all the arms together.


class WeightsPanel(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("weights")
        self.arm = Select("Arm whose weights to show", chosen=player.moved.emit)
        self.arm.setMinimumContentsLength(9)
        self.card = ChartCard("Weights")
        self.absent = label("Choose a policy that learns weights, such as linucb.", wrap=True)
        styled(self.absent, "muted").setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self.card, self.absent))
        self._contrasts: tuple[Features, Contrasts] | None = None

    def show_round(self, session: Session, track: Track) -> None:
        if not self.isVisible():
            return
        world, learns = session.world, issubclass(track.policy.kind, LinearModel)
        self.card.setVisible(learns)
        self.absent.setVisible(not learns)
        self.arm.setEnabled(learns)
        if not learns:
            return
        if not self._contrasts or self._contrasts[0] is not world.features:
            self._contrasts = world.features, Contrasts(world.features)
        contrasts, count = self._contrasts[1], len(world.arms)
        names = [f"Arm {name}" for name in world.names]
        choices = [[arm] for arm in range(count)]
        if count <= MOST_ARMS and count * len(contrasts.all) <= MOST_AT_ONCE:
            self.arm.set_options([ALL_ARMS, *names])
            choices.insert(0, list(range(count)))
        else:
            self.arm.set_options(names)
        why, arms = track.explain(session.cursor), choices[self.arm.currentIndex()]
        self.card.show_chart(weights_chart(why, contrasts, arms, session.show_truth))
