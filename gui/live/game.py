"""Play yourself: the user pulls the arms against the policies, on the same luck."""

import random
from dataclasses import astuple
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton

from core.basics.formatting import counted, number, shortened
from core.charts.chart import Key
from core.charts.game import game_chart
from core.experiment.resolve import resolve
from core.live.game import CARRIER, PLAYER, Game
from core.live.session import Session
from core.output.tables import Grid
from core.studies import loading
from gui.background import Background
from gui.model import Model
from gui.plots.card import ChartCard
from gui.widgets.controls import (
    Select,
    button,
    column,
    described,
    discard,
    frame,
    label,
    row,
    styled,
)
from gui.widgets.legend import Legend
from gui.widgets.table import Table

LENGTHS = (20, 50, 100, 200)
MOST_ARMS = 50
ACROSS = 10


class GameView(QFrame):
    """The arms are shuffled, since the user has just seen their means in the set-up."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.game: Game | None = None
        self.session: Session | None = None
        self.order: list[int] = []
        self.machines: list[QPushButton] = []
        self.status = label(role="notice", wrap=True)
        self.length = Select("Length of a game", [f"{n} rounds" for n in LENGTHS], self.start)
        self.length.setCurrentIndex(1)
        self.finish_button = button("Give up", "Stop here, and see the truth", self.finish)
        again = button(
            "New game", "Shuffle the arms and start the next run", self.next_game, "primary"
        )
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        self.card, self.legend = ChartCard("Reward"), Legend(lines=2, ink="text")
        self.ranking = Table("Ranking", flexible=1)
        scores = frame(column(label("Ranking", "title"), self.ranking, margin=10), "card")
        scores.setFixedWidth(380)
        top = row(self.status, self.length, self.finish_button, again, grow=self.status)
        bottom = row(column(self.legend, self.card, grow=self.card), scores, spacing=8)
        self.setLayout(column(top, self._grid, bottom, spacing=8, grow=bottom))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.run = 1
        self.loader = Background(self)
        self._started_for: object = None
        model.settled.connect(self._start_if_stale)

    def showEvent(self, event: QShowEvent) -> None:
        self._start_if_stale()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isascii() and event.text().isdigit():
            self.pull((int(event.text()) - 1) % 10)
        else:
            super().keyPressEvent(event)

    def next_game(self) -> None:
        self.run += 1
        self.start()

    def start(self) -> None:
        self._started_for, self.game = self.model.experiment, None
        for machine in self.machines:
            discard(machine)
        self.machines = []
        experiment = self.model.experiment
        if experiment:
            rounds = min(LENGTHS[self.length.currentIndex()], experiment.world.rounds)
            document = self.model.document | {"rounds": rounds, "branches": []}
            experiment = resolve(document, self.model.source.folder).experiment
        self.finish_button.setEnabled(False)
        if not (experiment and experiment.policies and len(experiment.world.arms) <= MOST_ARMS):
            self.status.setText(
                f"A game needs a sound set-up with a policy, and at most {MOST_ARMS} arms."
            )
            return
        players = [*experiment.policies, CARRIER]
        if not loading.is_loaded(experiment.world, players):
            self.status.setText("Getting the game ready…")
            self.loader.start(
                partial(loading.load, experiment.world, players), lambda _: self.start()
            )
            return
        self.session = Session(experiment, self.run)
        self.game = Game(experiment.world, self.run)
        self.order = random.sample(range(len(experiment.world.arms)), len(experiment.world.arms))
        for slot in range(len(self.order)):
            machine = styled(button("", "", partial(self.pull, slot)), "machine")
            self.machines.append(described(machine, f"Pull machine {slot + 1}"))
            self._grid.addWidget(machine, *divmod(slot, ACROSS))
        self._show()

    def pull(self, slot: int) -> None:
        if self.game and self.session and not self.game.over and slot < len(self.order):
            self.game.pull(self.order[slot])
            self.session.go(self.game.round)
            self.session.work(float("inf"))
            self._show()

    def finish(self) -> None:
        if self.game:
            self.game.over = True
        self._show()

    def _start_if_stale(self) -> None:
        if self.isVisible() and (self._started_for != self.model.experiment or not self.game):
            self.start()

    def _show(self) -> None:
        game, session = self.game, self.session
        if not (game and session):
            return
        counts, means = game.seen()
        truth = game.truth()
        for slot, (machine, arm) in enumerate(zip(self.machines, self.order, strict=True)):
            lines = [
                str(slot + 1),
                f"{counted(int(counts[arm]), 'pull')}, mean {number(means[arm], 3)}",
            ]
            if game.over:
                name = shortened(game.world.names[arm], 12).replace("&", "&&")
                star = "★ " if truth[arm] == truth.max() else ""
                lines.append(f"{star}{name}: truly {number(truth[arm], 3)}")
            machine.setText("\n".join(lines))
        standings = game.ranking(session)
        header = ["place", "player", "reward"]
        if game.over:
            header.append("regret")
        rows = [astuple(standing)[: len(header)] for standing in standings]
        chart = game_chart(game, session)
        inks = {key.name: key for key in chart.keys}
        mine = next(index for index, standing in enumerate(standings) if standing.mine)
        keys = [Key(PLAYER, "text") if s.mine else inks[s.name] for s in standings]
        self.ranking.show_grid(Grid(header, rows), {1: keys}, mine)
        self.card.show_chart(chart)
        self.legend.show_keys(chart.keys)
        self.finish_button.setEnabled(not game.over)
        self.status.setText(self._status(game, standings[mine].place, len(standings)))

    def _status(self, game: Game, place: int, players: int) -> str:
        if game.over:
            earned = number(sum(game.rewards))
            return f"You earned {earned}: place {place} of {players}. The machines show the truth."
        if not game.round:
            return "The arms are shuffled and hidden. Click a machine, or press its number."
        paid = "will pay later" if game.world.late else f"paid {number(game.rewards[-1])}"
        machine = self.order.index(game.arms[-1]) + 1
        return f"Round {game.round} of {game.world.rounds}: machine {machine} {paid}."
