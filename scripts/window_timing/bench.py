"""A real window, with ways to time it and to print the times."""

import gc
import math
import statistics
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QMenu

from core.experiment.files import Source
from gui.window import MainWindow
from gui.window.lesson_window import LessonWindow

STALL_MILLISECONDS = 100
QUIET_PASSES = 5  # Painting and nested layouts follow the last of the work.


def report(name: str, milliseconds: list[float], limit: float = math.inf) -> None:
    ordered = sorted(milliseconds)
    typical, high = statistics.median(ordered), ordered[math.ceil(0.95 * len(ordered)) - 1]
    times = f"median {typical:7.1f}   95th {high:7.1f}   worst {ordered[-1]:7.1f} ms"
    print(f"{name:<62} {times}{'   MISSED' if ordered[-1] > limit else ''}", flush=True)


def any_window_is_busy() -> bool:
    windows = QApplication.topLevelWidgets()
    return any(each.busy for each in windows if isinstance(each, MainWindow | LessonWindow))


def timed(act: Callable[[], object]) -> tuple[float, float]:
    """The milliseconds that it takes by the clock, and of this thread's CPU."""
    began, cpu_began = time.perf_counter(), time.thread_time()
    act()
    return 1000 * (time.perf_counter() - began), 1000 * (time.thread_time() - cpu_began)


def one_pass() -> None:
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # As a real event loop does.
    time.sleep(0.001)


def stall(name: str, *acts: Callable[[], object], most_seconds: float = math.inf) -> None:
    """Print the longest that the window is deaf, from each act until its work is done.

    A stall far above the thread's own CPU means a busy machine, or a thread that holds the GIL.
    """
    passes, began = [], time.perf_counter()
    for act in acts:
        passes.append(timed(act))
        quiet, end = 0, time.perf_counter() + most_seconds
        while quiet < QUIET_PASSES and time.perf_counter() < end:
            passes.append(timed(one_pass))
            quiet = 0 if any_window_is_busy() else quiet + 1
    total = 1000 * (time.perf_counter() - began)
    longest, most_cpu = max(clock for clock, _ in passes), max(cpu for _, cpu in passes)
    times = f"takes {total:8.0f}   CPU {most_cpu:8.1f}   stall {longest:7.1f} ms"
    print(f"{name:<62} {times}{'   MISSED' if longest > STALL_MILLISECONDS else ''}", flush=True)


def entries(menu: QMenu) -> list[Callable[[], object]]:
    """A click on each entry of that menu, and of its submenus."""
    menus = [menu, *menu.findChildren(QMenu)]
    return [action.trigger for each in menus for action in each.actions() if not action.menu()]


class Bench:
    def __init__(self, source: Source) -> None:
        self.window = MainWindow(source)
        self.window.resize(1366, 768)
        self.window.show()
        self.player, self.model = self.window.player, self.window.model
        self.settle()
        while not self.window.windowHandle().isExposed():
            self.settle()
        time.sleep(0.1)
        self.settle()

    def settle(self) -> None:
        QApplication.processEvents()
        while self.window.busy:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()

    def time(self, name: str, act: Callable[[int], object], repeats: int = 20) -> None:
        """From the action until its result is painted."""
        times = []
        for index in range(repeats):
            began = time.perf_counter()
            act(index)
            self.settle()
            times.append(1000 * (time.perf_counter() - began))
        report(name, times)

    def frames(self, name: str, start: int, speed: float | None, count: int = 200) -> None:
        """The engine's slice, the panels' refresh and the painting, for each tick."""
        self.player.seek(start)
        self.settle()
        self.player.set_speed(speed)
        self.player.toggle()
        # The loop takes the place of both timers, so that each frame is painted exactly once.
        stage, times = self.window.live.stage.view, []
        timers = [*self.player.findChildren(QTimer), *stage.findChildren(QTimer)]
        for timer in timers:
            timer.blockSignals(True)
        while len(times) < count and self.player.active:
            began = time.perf_counter()
            self.player.tick()
            if stage.moving:
                stage.tick()
            QApplication.processEvents()
            QApplication.processEvents()
            times.append(1000 * (time.perf_counter() - began))
            time.sleep(max(0, 0.016 - times[-1] / 1000))
        for timer in timers:
            timer.blockSignals(False)
        self.player.pause()
        report(name, times, STALL_MILLISECONDS)

    def command(self, key: str) -> Callable[[], object]:
        return self.window.commands[key].trigger

    def shut(self) -> None:
        self.model.history.mark_saved()
        self.window.close()

    def close(self) -> None:
        self.shut()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
