"""Which lessons have been finished, remembered between launches."""

from core.course.lessons import Lesson
from gui.shell.preferences import preferences


def is_finished(lesson: Lesson) -> bool:
    return bool(preferences().value(f"finished/{lesson.name}", False, bool))


def mark_finished(lesson: Lesson) -> None:
    preferences().setValue(f"finished/{lesson.name}", True)
