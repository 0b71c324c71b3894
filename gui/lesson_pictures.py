"""Plays a lesson without showing it, and saves a picture of each step."""

from pathlib import Path

from core.basics.storage import check_writable, write_atomically
from gui.launch import hidden_application, read_size, settle


def save_lesson_pictures(name: str, folder: Path, size: str, look: str) -> None:
    """Each picture is of the step's end, with its task done or its question answered."""
    width, height = read_size(size)
    app = hidden_application(look)
    from PySide6.QtCore import Qt

    from core.course.lesson_files import lesson_named
    from core.experiment.files import FIRST_EXAMPLE, open_example
    from gui.plots.export import png_bytes
    from gui.shell.threads import put_window_first
    from gui.window import MainWindow
    from gui.window.lesson_window import LessonWindow

    put_window_first(app)
    main = MainWindow(open_example(FIRST_EXAMPLE))
    lesson = lesson_named(main.learning.course, name)
    paths = [folder / f"{lesson.name}-{index + 1}.png" for index in range(len(lesson.steps))]
    check_writable(paths, [])
    window = LessonWindow(main.learning.course, main.commands)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.player.animated = False
    window.resize(width, height)
    window.show()
    classroom = window.classroom
    classroom.begin(lesson)
    for step, path in zip(lesson.steps, paths, strict=True):
        settle(lambda: window.busy)
        classroom.do_task()
        if step.prediction:
            classroom.answer([answer.right for answer in step.prediction.answers].index(True))
        settle(lambda: window.busy)
        if classroom.waiting:
            raise RuntimeError(f'The task of "{step.title}" could not be done')
        classroom.highlight.follow()
        write_atomically(path, png_bytes(window.grab().toImage()))
        print(path)
        if not classroom.at_last_step:
            classroom.go_on()
    for each in (window, main):
        each.close()
        each.deleteLater()
