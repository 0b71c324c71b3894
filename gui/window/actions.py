"""One table of actions makes the menus, the toolbar, the shortcuts and the list in Help."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from core.output.tables import Grid
from gui.shell import dialogs
from gui.shell.theme_menu import offer_themes
from gui.theme import icon
from gui.widgets.controls import refilled

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

LONGER_STEPS = "With Shift the key moves 10 rounds, and with Ctrl 100."


@dataclass(frozen=True)
class Command:
    """A menu's entry or a key: either it `does` something, or it `fills` a submenu."""

    key: str
    text: str
    does: Callable[[MainWindow], object] | None = None
    keys: str = ""
    icon: str = ""
    short: str = ""
    tip: str = ""  # What its button's tooltip adds to its name.
    in_menu: bool = True  # Otherwise it is only a key, which Help lists.
    toolbar: bool = False
    parted: bool = False  # Whether a line parts it from the entry above.
    fills: Callable[[MainWindow, QMenu], object] | None = None

    @property
    def title(self) -> str:
        return self.text.replace("&", "").removesuffix("…")


def _view(index: int) -> Callable[[MainWindow], object]:
    return lambda window: window.views.setCurrentIndex(index)


# fmt: off
MENUS = {
    "&File": [
        Command("new", "&New", lambda w: w.start_new(), "Ctrl+N", "new", toolbar=True),
        Command("open", "&Open…", lambda w: w.files.ask_to_open(), "Ctrl+O", "open", toolbar=True),
        Command("recent", "Open &Recent", fills=lambda w, menu: w.files.offer_recent(menu)),
        Command("save", "&Save", lambda w: w.files.save(), "Ctrl+S", "save", toolbar=True),
        Command("save_as", "Save &As…", lambda w: w.files.save_as(), "Ctrl+Shift+S"),
        Command("import", "&Import Data…", lambda w: w.importer.ask(), "Ctrl+I", "import",
                toolbar=True, parted=True),
        Command("advice", "Show A&dvice", lambda w: w.importer.show_advice()),
        Command("export", "&Export Results", fills=lambda w, menu: w.offer_exports(menu)),
        Command("quit", "&Quit", lambda w: w.close(), "Ctrl+Q", parted=True),
    ],
    "&Edit": [
        Command("undo", "&Undo", lambda w: w.model.undo(), "Ctrl+Z", "undo", toolbar=True),
        Command("redo", "&Redo", lambda w: w.model.redo(), "Ctrl+Shift+Z; Ctrl+Y", "redo",
                toolbar=True),
        Command("paste", "Pa&ste Data…", lambda w: w.importer.paste(), "Ctrl+V", parted=True),
        Command("add_arm", "Add &Arm", lambda w: w.setup.add_arm(), "Ctrl+Shift+A", parted=True),
        Command("many_arms", "Make &Many Arms…", lambda w: w.setup.make_many_arms()),
        Command("add_policy", "Add &Policy…", lambda w: w.setup.pick_policy(), "Ctrl+Shift+P",
                parted=True),
        Command("rename_policy", "Rename the Chosen Policy",
                lambda w: w.setup.rename_chosen_policy(), "F2", in_menu=False),
        Command("policy_file", "Add Policy &File…", lambda w: w.policy_files.ask_to_add()),
        Command("new_policy_file", "&New Policy File…", lambda w: w.policy_files.make_new()),
        Command("homework", "&Homework", fills=lambda w, menu: w.offer_homework(menu),
                parted=True),
    ],
    "&Simulation": [
        Command("play", "&Play or Pause", lambda w: w.player.toggle(), "Space", "play", "Play"),
        Command("step", "&Step", lambda w: w.player.step(1), "Right", "step", parted=True,
                tip=LONGER_STEPS),
        Command("step_10", "Step 10", lambda w: w.player.step(10), "Shift+Right", in_menu=False),
        Command("step_100", "Step 100", lambda w: w.player.step(100), "Ctrl+Right",
                in_menu=False),
        Command("back", "Step &Back", lambda w: w.player.step(-1), "Left", "back",
                tip=LONGER_STEPS),
        Command("back_10", "Step Back 10", lambda w: w.player.step(-10), "Shift+Left",
                in_menu=False),
        Command("back_100", "Step Back 100", lambda w: w.player.step(-100), "Ctrl+Left",
                in_menu=False),
        Command("end", "Go to the &End", lambda w: w.player.to_end(), "End", "end", parted=True),
        Command("start", "Go to the S&tart", lambda w: w.player.seek(0), "Home"),
        Command("reset", "&Reset", lambda w: w.player.reset(), "Ctrl+R", "reset"),
        Command("run_on", "Next Brea&kpoint", lambda w: w.player.run_to_stop(True), "F8",
                parted=True),
        Command("run_back", "Pre&vious Breakpoint", lambda w: w.player.run_to_stop(False),
                "Shift+F8"),
        Command("next_policy", "Explain the &Next Policy", lambda w: w.player.choose_next(), "F6"),
        Command("copy_why", "&Copy Why as a Picture", lambda w: w.live.copy_why(), parted=True),
        Command("animation", "Save an &Animation…", lambda w: w.live.stage.save_animation()),
    ],
    "&Learn": [
        Command("course", "&Continue the Course", lambda w: w.learning.continue_course(), "Ctrl+L"),
        Command("lessons", "&Lessons", fills=lambda w, menu: w.learning.offer_lessons(menu)),
        Command("gallery", "&Examples…", lambda w: w.learning.show_gallery(), "Ctrl+E",
                parted=True),
    ],
    "&View": [
        Command("live", "&Live", _view(0), "Ctrl+1"),
        Command("compare", "&Compare", _view(1), "Ctrl+2"),
        Command("sweep", "&Sweep", _view(2), "Ctrl+3"),
        Command("plan", "&Plan", _view(3), "Ctrl+4"),
        Command("game", "Play &Yourself", _view(4), "Ctrl+5"),
        Command("suite", "Su&ite", lambda w: w.suite.show(), "Ctrl+6"),
        Command("fold_setup", "Fold or Unfold the Set-&up", lambda w: w.toggle_setup(), "Ctrl+B",
                "left-panel", parted=True),
        Command("fold_why", "Fold or Unfold &Why", lambda w: w.live.toggle_inspector(),
                "Ctrl+Shift+B", "right-panel"),
        Command("full_screen", "Full Scree&n", lambda w: w.toggle_full_screen(),
                "F11; Ctrl+Shift+F", "full-screen"),
        Command("larger", "L&arger Text", lambda w: w.enlarge_text(), "Ctrl++; Ctrl+=",
                parted=True),
        Command("smaller", "S&maller Text", lambda w: w.text_zoom.reduce(), "Ctrl+-"),
        Command("usual_size", "Usual Te&xt Size", lambda w: w.text_zoom.reset(), "Ctrl+0"),
        Command("leave", "Leave the &Field", lambda w: w.escape(), "Esc", in_menu=False),
        Command("theme", "&Theme", fills=lambda w, menu: offer_themes(menu), parted=True),
        Command("reset_layout", "&Reset Layout", lambda w: w.reset_layout()),
    ],
    "&Help": [
        Command("shortcuts", "Glossary and &Keys", lambda w: w.learning.show_help(), "F1"),
        Command("about", "&About Banditscope", lambda w: dialogs.show_about(w), parted=True),
    ],
}
# fmt: on
COMMANDS = [command for commands in MENUS.values() for command in commands]
PLAYBACK = MENUS["&Simulation"]
NEED_THE_TRUTH = ("export", "advice", "add_arm", "many_arms")
# Pasting makes a new experiment, and asks first.
EDIT_THE_SET_UP = [command.key for command in MENUS["&Edit"] if command.key != "paste"]


def make_actions(window: MainWindow) -> dict[str, QAction]:
    actions = {command.key: _action(window, command) for command in COMMANDS}
    for title, commands in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for command in commands:
            if command.parted:
                menu.addSeparator()
            holder = menu if command.in_menu else window
            holder.addAction(actions[command.key])
    return actions


def _action(window: MainWindow, command: Command) -> QAction:
    does, fills = command.does, command.fills
    if fills:
        return refilled(QMenu(command.text, window), lambda menu: fills(window, menu)).menuAction()
    assert does
    action = QAction(command.text, window)
    action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
    action.setToolTip(f"{command.title} ({_keys(command)})" if command.keys else command.title)
    action.setStatusTip(action.toolTip())
    if command.tip:
        action.setToolTip(f"{action.toolTip()}\n{command.tip}")
    action.setIconText(command.short)
    action.setIconVisibleInMenu(False)
    if command.icon:
        action.setIcon(icon(command.icon))
    action.triggered.connect(lambda: window.files.commit_typing())
    action.triggered.connect(lambda: does(window))
    return action


def _keys(command: Command) -> str:
    return QKeySequence(command.keys.split(";")[0]).toString(QKeySequence.SequenceFormat.NativeText)


def shortcuts_grid() -> Grid:
    return Grid(["action", "keys"], [[c.title, _keys(c)] for c in COMMANDS if c.keys])
