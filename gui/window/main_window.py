"""The main window: it holds the parts, and joins them up."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLayout, QMenu, QStackedWidget, QWidget

from core.course.lessons import Lesson
from core.experiment.editing import new_document
from core.experiment.files import Source
from gui.compare.point_menu import PointMenu
from gui.compare.sweep_view import SweepView
from gui.compare.view import CompareView
from gui.data.importer import Importer
from gui.data.plan_view import PlanView
from gui.live.game import GameView
from gui.live.view import LiveView
from gui.setup import settings
from gui.setup.panel import SetupPanel
from gui.shell.files import Files
from gui.shell.homework import Curtain, offer_homework
from gui.shell.policy_files import PolicyFiles
from gui.shell.preferences import forget_layout, preferences, restore_splitters
from gui.shell.recovery import Recovery
from gui.shell.table_watch import TableWatch
from gui.studies.view import StudyView
from gui.theme import theme
from gui.widgets.banner import Banner
from gui.widgets.controls import column, frame
from gui.widgets.splitter import Splitter
from gui.window import actions
from gui.window.keyboard import Keyboard
from gui.window.learning import Learning
from gui.window.playing_window import PlayingWindow
from gui.window.suite_tab import SuiteTab
from gui.window.text_zoom import TextZoom
from gui.window.toolbar import add_toolbar
from gui.window.view_tabs import ViewTabs

SIZE = QSize(1366, 768)
HINT = "Press Space to play, or → for one round. New to bandits?"
STUDIES_WAIT = "Compare, Sweep, Suite and Plan would give it away. Use Live, or Play yourself."


class MainWindow(PlayingWindow):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        if outline := self.layout():
            outline.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.installEventFilter(self)  # It sets the least size in the layout's place.
        self.banner = Banner()
        self.hint = Banner()  # Its own, as it goes when the view changes, and other messages stay.
        self.no_room = Banner()  # It goes when the text zoom changes.
        self.files: Files = Files(self, self.model, self.banner)
        self.policy_files: PolicyFiles = PolicyFiles(self, self.model, self.banner)
        self.importer: Importer = Importer(self, self.files, self.banner)
        self.recovery = Recovery(self, self.model, self.files)
        self.table_watch = TableWatch(self, self.model)
        self.commands = actions.make_actions(self)

        self.setup: SetupPanel = SetupPanel(self.model, self.player)
        self.live = LiveView(self.player, self.commands)
        self.suite: SuiteTab = SuiteTab(self)
        self.views = ViewTabs()
        self.views.add("Live", lambda: self.live)
        self.views.add("Compare", lambda: self.compare)
        self.views.add("Sweep", lambda: self.sweep)
        self.views.add("Plan", lambda: self.plan)
        self.views.add("Play yourself", lambda: self.game)
        self.pages = QStackedWidget()
        self.pages.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.pages.addWidget(self.live)
        self.curtain = Curtain(self.model, STUDIES_WAIT, "card")
        self.pages.addWidget(self.curtain)
        questions = self.recovery.banner, self.policy_files.question
        banners = *questions, self.banner, self.hint, self.no_room
        layout = column(*banners, self.pages, grow=self.pages)
        main = frame(layout)
        layout.setContentsMargins(8, 8, 8, 8)
        split = Splitter("main", {self.setup: 318, main: 1048}, steady=self.setup)
        split.setHandleWidth(0)
        theme.changed.connect(split.reset)  # So the set-up narrows again as the text shrinks.
        self.setCentralWidget(split)
        self.setup_folded = False
        self.text_zoom: TextZoom = TextZoom(self)
        self.keyboard = Keyboard(self, self._resting_place)
        self.learning: Learning = Learning(self)
        add_toolbar(self)
        self._connect()
        theme.dress(self)
        for splitter in self.findChildren(Splitter):  # Unstyled, their panes asked for more room.
            splitter.reset()
        self.resize(SIZE.boundedTo(self.screen().availableSize()))
        self.model.open(source)
        self.leave_field()

    @cached_property
    def compare(self) -> CompareView:
        view = CompareView(self.model)
        view.run_chosen.connect(self._open_run)
        view.offer_suite(self.suite.show)
        restore_splitters(view)
        self.pages.addWidget(view)
        return view

    @cached_property
    def sweep(self) -> SweepView:
        view = SweepView(self.model)
        PointMenu(view, self.commands["compare"].trigger)
        restore_splitters(view)
        self.pages.addWidget(view)
        return view

    @cached_property
    def plan(self) -> PlanView:
        view = PlanView(self.model)
        self.pages.addWidget(view)
        return view

    @cached_property
    def game(self) -> GameView:
        view = GameView(self.player)
        self.pages.addWidget(view)
        return view

    @property
    def _shows_game(self) -> bool:
        return isinstance(self.pages.currentWidget(), GameView)

    def _connect(self) -> None:
        self.views.currentChanged.connect(self._switch_view)
        self.importer.plan_wanted.connect(self.commands["plan"].trigger)
        self.model.opened.connect(self.hint.hide)
        self.model.opened.connect(self.leave_field)
        self.text_zoom.changed.connect(self.no_room.hide)
        self.live.stage.noted.connect(self.banner.say)
        self.model.failed.connect(self.banner.warn)
        self.model.edited.connect(self._show_document_state)
        self.model.typed.connect(self._show_document_state)
        self.model.history.changed.connect(self._show_document_state)
        self.model.edited.connect(self._guard_truth)
        self.importer.advised.connect(self._guard_truth)
        self.player.rebuilt.connect(self._enable_playback)

    def files_in_use(self) -> list[Path]:
        return [*self.model.source.inputs(), *self.policy_files.watch.paths, *self.suite.paths]

    def welcome(self, lesson: Lesson | None = None) -> None:
        self.live.fold_inspector_unless_wanted()
        is_first_launch = not self.recovery.offer() and not preferences().value("hinted")
        if lesson:
            self.learning.start(lesson)
        elif is_first_launch:
            preferences().setValue("hinted", True)
            self.hint.say(HINT, {"Start lesson 1": self.learning.continue_course})

    def start_new(self) -> None:
        if self.files.replace_with(Source(new_document())):
            self.views.setCurrentIndex(0)
            self.live.inspector.tabs.setCurrentWidget(self.live.inspector.why)

    def make_safe(self) -> None:
        self.recovery.keep()
        self.player.pause()

    def leave_field(self) -> None:
        self.keyboard.rest()

    def escape(self) -> None:
        """Leave the field or, from none, leave full screen."""
        if self.isFullScreen() and self._resting_place().hasFocus():
            self.toggle_full_screen()
        self.leave_field()

    def toggle_setup(self) -> None:
        self.setup_folded = not self.setup_folded
        self.text_zoom.allow_for_setup(shown=not self.setup_folded)
        self._show_setup()

    def offer_exports(self, menu: QMenu) -> None:
        """Those of the study in sight or, from any other view, Compare's."""
        page = self.pages.currentWidget()
        study = page if isinstance(page, StudyView) else self.compare
        study.offer_exports(menu)

    def offer_homework(self, menu: QMenu) -> None:
        offer_homework(self, self.model, self._set_homework, menu)

    def _set_homework(self) -> None:
        """Hide the truth, and ask for a task if there is none yet."""
        self.model.hide_truth()
        if self.model.value(("task",)):
            return
        if self.setup_folded:
            self.toggle_setup()
        self.setup.body.verticalScrollBar().setValue(0)
        self.setup.task.setFocus()

    def enlarge_text(self) -> None:
        if not self.text_zoom.enlarge():
            self.no_room.say(f"This screen has no room for text above {self.text_zoom.percent}%.")

    def reset_layout(self) -> None:
        forget_layout()  # Or a view that is yet to be built would take it up.
        if self.setup_folded:
            self.toggle_setup()
        self.live.inspector_folded = False
        self.live.refresh()
        self.showNormal()
        self.resize(SIZE.boundedTo(self.screen().availableSize()))
        for splitter in self.findChildren(Splitter):
            splitter.reset()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Not `event`, under which all painting would run. After an error there, PySide crashes."""
        if event.type() == QEvent.Type.LayoutRequest:
            # Left to Qt, a long message in any view would push the window off a small screen.
            room = self.screen().availableSize().expandedTo(self.size())
            self.setMinimumSize(self.minimumSizeHint().boundedTo(room))
        return False

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.files.offer_reload()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths[0].suffix.lower() == ".toml":
            self.files.open(paths[0])
        else:
            self.importer.open(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        self.learning.leave_lesson()
        self.table_watch.stop()
        self.stop_work()
        self.recovery.close()
        self.suite.close_cells()
        self.closed.emit()

    def _switch_view(self) -> None:
        self.player.pause()
        self.hint.hide()
        self.no_room.hide()
        self._show_page()
        self._show_setup()
        self._enable_commands()
        self._enable_playback()
        self.keyboard.rest_unless_tabbed_to(self.views)

    def _show_page(self) -> None:
        view = self.views.chosen_view()
        gives_truth_away = self.model.truth_hidden and isinstance(view, StudyView)
        self.pages.setCurrentWidget(self.curtain if gives_truth_away else view)

    def _guard_truth(self) -> None:
        self._show_page()
        self._show_setup()
        self._enable_commands()

    def _enable_commands(self) -> None:
        """In a game, an edit would go unseen, and would start the game again."""
        history = self.model.history
        allowed = dict.fromkeys([*actions.EDIT_THE_SET_UP, *actions.NEED_THE_TRUTH], True)
        allowed["undo"], allowed["redo"] = bool(history.done), bool(history.undone)
        allowed["advice"] = self.importer.advice is not None
        if self.model.truth_hidden:
            allowed |= dict.fromkeys(actions.NEED_THE_TRUTH, False)
        if self._shows_game:
            allowed |= dict.fromkeys(actions.EDIT_THE_SET_UP, False)
        for key, enabled in allowed.items():
            self.commands[key].setEnabled(enabled)

    def _show_setup(self) -> None:
        """The game goes without it, as it would show which arm is best."""
        playing = self._shows_game
        self.setup.setVisible(not (playing or self.setup_folded))
        self.setup.show_for(self._uses())
        self.commands["fold_setup"].setEnabled(not playing)
        self.commands["fold_why"].setEnabled(self.pages.currentWidget() is self.live)

    def _uses(self) -> settings.Uses:
        page = self.pages.currentWidget()
        if isinstance(page, PlanView):
            has_typed_rates = self.model.value(("plan", "rates"))
            return settings.PLAN_OF_TYPED_RATES if has_typed_rates else settings.PLAN
        if page is self.suite.view:
            return settings.SUITE
        return settings.MANY_RUNS if isinstance(page, StudyView) else settings.ONE_RUN

    def _resting_place(self) -> QWidget:
        """Where the focus is when no control has it. The game needs it for its number keys."""
        return self.game if self._shows_game else self.pages

    def _open_run(self, entry: int, run: int) -> None:
        self.views.setCurrentIndex(0)
        self.player.open_run(entry, run)

    def _show_document_state(self) -> None:
        history = self.model.history
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – Banditscope")
        self.setWindowModified(not history.is_saved or bool(self.model.half_typed))
        for key, verb, edits in ("undo", "&Undo", history.done), ("redo", "&Redo", history.undone):
            self.commands[key].setText(f"{verb} {edits[-1].text}" if edits else verb)
        self._enable_commands()

    def _enable_playback(self) -> None:
        for command in actions.PLAYBACK:
            self.commands[command.key].setEnabled(
                self.player.ready and self.pages.currentWidget() is self.live
            )
