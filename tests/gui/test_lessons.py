import re
import tomllib

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QToolTip

from core.charts.compare import Plot
from core.course.glossary import look_up
from core.course.lesson_files import LESSONS, read_course, read_lesson
from core.course.lessons import Setting
from core.experiment.files import open_example
from core.studies import loading
from gui.course.parts import PANELS, VIEWS
from gui.course.prose import TERM
from tests.gui.conftest import User
from tests.gui.lesson_facts import Experiments, Facts

Key = Qt.Key
COURSE = read_course(VIEWS)
WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBER = re.compile(rf"(?<![\w.])(\d+(?:,\d{{3}})*(?:\.\d+)?%?|(?:{'|'.join(WORDS)})\b)")


def is_quoted_rightly(quoted, value):
    """Whether the value rounds to what the text says."""
    if quoted in WORDS:
        return value == WORDS.index(quoted) + 2
    if quoted.endswith("%"):
        value *= 100
    digits = quoted.removesuffix("%").replace(",", "")
    return f"{value:.{len(digits.partition('.')[2])}f}" == digits


def faults_in(text, declared, facts):
    faults = []
    for quoted in dict.fromkeys(NUMBER.findall(text.lower())):
        ways = declared.get(quoted)
        if ways is None:
            faults.append(f"{quoted} is not declared")
        elif ways != "given":
            for way in [ways] if isinstance(ways, str) else ways:
                if not is_quoted_rightly(quoted, value := facts.work_out(way)):
                    faults.append(f"{quoted} is really {value}")
    return faults


def as_learner(user):
    window = user.window.learning.lesson_window
    user.qtbot.waitUntil(window.isActiveWindow)
    learner = User(user.qtbot, window)
    learner.settle()
    return learner


def start(user, title):
    number = [lesson.title for lesson in COURSE].index(title) + 1
    user.choose(user.window.commands["lessons"], f"{number}. {title}")
    return as_learner(user)


def finished(user):
    menu = user.window.commands["lessons"].menu()
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions() if action.isChecked()]


def do_by_hand(learner, task):
    classroom = learner.window.classroom
    scene = classroom.scene
    if task.goal == "policy":
        names = [track.name for track in scene.player.session.tracks]
        learner.click_row(scene.live.inspector.policies, names.index(task.policy))
    elif task.goal == "round" and task.count - scene.player.session.cursor > 12:
        learner.press(Key.Key_End)
    else:
        for _ in range(task.count - scene.progress(task) if task.count <= 12 else 1):
            assert classroom.waiting
            if task.goal == "round":
                learner.press(Key.Key_Right)
            elif task.goal == "pulls":
                learner.click("Pull machine 2")
            else:
                learner.click("+1" if task.count <= 12 else "+10,000")


def check_the_screen(classroom, facts):
    """It shows the panels that the step asks for, of the very runs that the text speaks of."""
    scene, step = classroom.scene, classroom.step
    panels = PANELS[step.setting.view]
    assert {name for name in panels if panels[name](scene).isVisible()} == {*step.setting.panels}
    classroom.highlight.follow()
    assert classroom.highlight.isVisible() == bool(step.pointer)
    if step.setting.view == "live":
        session, track = scene.player.session, scene.player.track
        assert (session.cursor, track.name) == (facts.now, facts.policy)
        assert track.row(session.cursor)["regret"] == pytest.approx(facts.regret())
        assert session.show_truth == step.setting.truth
        if "map" in step.setting.panels:
            assert not scene.live.board.map.busy
    elif step.setting.view == "compare":
        shown = dict(scene.compare.summary.contents.grid.only(["policy", "regret_mean"]).rows)
        assert shown == pytest.approx({name: facts.mean_regret(name) for name in facts.policies})
    elif step.setting.view == "sweep":
        point = facts.points()[0]
        _, policy, _, regret, *_ = scene.sweep.display.grid.rows[0]
        rounds = point if scene.sweep.display.grid.header[0] == "rounds" else 1
        assert regret * rounds == pytest.approx(facts.swept(point, policy))


@pytest.mark.parametrize("lesson", COURSE, ids=lambda lesson: lesson.name)
def test_a_lesson_can_be_walked_and_all_that_it_says_is_true(user, lesson):
    file = tomllib.loads((LESSONS / f"{lesson.name}.toml").read_text("utf-8"))
    learner = start(user, lesson.title)
    learner.window.resize(960, 540)
    classroom, experiments = learner.window.classroom, Experiments(lesson)
    pane, faults = classroom.pane, []
    for index, (step, written) in enumerate(zip(lesson.steps, file["steps"], strict=True)):
        assert pane.title.text() == step.title
        assert pane.next_button.isEnabled() == (not (step.task or step.prediction))
        assert not pane.after.isVisible()
        assert classroom.at_last_step or not finished(user)
        said = [pane.title.text(), pane.text.source, pane.instruction.text(), pane.question.text()]
        if step.task:
            do_by_hand(learner, step.task)
        if step.prediction:
            learner.click(pane.answers[0])
            said += [f"{answer.text} {answer.reply}" for answer in step.prediction.answers]
        assert pane.after.source.endswith(step.after)
        text, facts = " ".join([*said, pane.after.source]), Facts(experiments, index)
        check_the_screen(classroom, facts)
        assert learner.window.size().toTuple() == (960, 540)

        wrong = faults_in(text, file.get("numbers", {}) | written.get("numbers", {}), facts)
        wrong += [claim for claim in written.get("claims", []) if not facts.work_out(claim)]
        wrong += [
            f"[{term}] is not in the glossary" for term in TERM.findall(text) if not look_up(term)
        ]
        faults += [f"{step.title}: {fault}" for fault in wrong]
        if not classroom.at_last_step:
            learner.click(pane.next_button)
    assert not faults, "\n".join(faults)
    assert finished(user) == [f"{COURSE.index(lesson) + 1}. {lesson.title}"]


def test_a_wrong_or_undeclared_number_would_be_caught():
    [lesson] = [each for each in COURSE if each.name == "ucb"]
    declared = {"0.68": "bonus('A')", "0.67": "bonus('A')", "four": "len(arms)"}
    faults = faults_in("UCB1: 0.68, 0.67, 12% and four.", declared, Facts(Experiments(lesson), 0))
    assert [fault.split()[0] for fault in faults] == ["0.67", "12%", "four"]


def test_the_lesson_in_the_docs_is_sound(tmp_path):
    page = (LESSONS.parents[1] / "docs/course.md").read_text("utf-8")
    [text] = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    (tmp_path / "first.toml").write_text(text, "utf-8")
    lesson = read_lesson(tmp_path / "first.toml", VIEWS)
    first, second = tomllib.loads(text)["steps"]
    facts = Facts(Experiments(lesson), 0)
    assert not faults_in(first["task"] + first["after"], first["numbers"], facts)
    assert facts.work_out(second["claims"][0])


def test_a_lesson_leaves_the_users_work_as_it_was(user, window):
    user.type("p of arm 1", "0.11")
    user.do("step_10")
    document, session = window.model.document, window.player.session
    learner = start(user, "UCB1 by hand")
    learner.press(Key.Key_1)
    learner.press(Key.Key_Return)
    learner.press(Key.Key_Right)
    learner.qtbot.keyClick(learner.window.focusWidget(), Key.Key_Escape)
    user.settle()
    assert window.learning.lesson_window is None
    assert window.model.document is document
    assert window.player.session is session
    assert (session.cursor, window.player.show_truth, finished(user)) == (10, True, [])
    user.do("undo")
    assert window.model.value(("arms", 0, "p")) == 0.3


def test_a_wrong_answer_is_explained_and_cannot_be_taken_back(user):
    learner = start(user, "UCB1 by hand")
    pane = learner.window.classroom.pane
    learner.press(Key.Key_Return)
    assert pane.title.text() == "Three records"
    learner.press(Key.Key_2)
    learner.click(pane.answers[0])
    assert pane.after.source.startswith("**Not quite.** C has the longest record")
    assert [each.mark.text() for each in pane.answers if each.isVisible()] == ["✓", "✗"]


def test_play_stops_at_the_round_that_the_text_speaks_of_and_back_sets_the_task_again(user):
    learner = start(user, "Epsilon-greedy")
    classroom, player = learner.window.classroom, learner.window.player
    player.set_speed(1000)
    learner.press(Key.Key_Space)
    assert (player.session.cursor, classroom.waiting) == (5, False)
    learner.press(Key.Key_Return)
    learner.click("Do it for me")
    assert (player.session.cursor, classroom.waiting) == (6, False)
    learner.press(Key.Key_Backspace)
    assert (player.session.cursor, classroom.waiting) == (0, True)


def test_a_lesson_that_had_to_wait_for_the_compiler_still_sets_its_scene(user, monkeypatch):
    monkeypatch.setattr(loading, "is_ready", lambda world, policies: False)
    scene = start(user, "Greedy gets stuck").window.classroom.scene
    assert scene.live.stage.isVisible()
    assert scene.player.run == 7


def test_a_dot_opens_its_run_and_a_button_leads_back(user):
    learner = start(user, "Greedy gets stuck")
    classroom, scene = learner.window.classroom, learner.window.classroom.scene
    while not classroom.at_last_step:
        classroom.do_task()
        classroom.answer(0)
        learner.settle()
        learner.click(classroom.pane.next_button)
    assert not any("Robbins" in note.name for note in scene.compare.cards[Plot.REGRET].chart.notes)
    learner.click_plot(scene.compare.cards[Plot.FINAL_REGRET], 39.8, 0)
    assert scene.live.stage.isVisible()
    assert scene.player.track.row(200)["regret"] > 35
    learner.click("Back to all the runs")
    assert scene.compare.isVisible()


def test_a_step_can_show_the_decision_map_and_a_stage_alone_fills_the_view(user):
    learner = start(user, "Greedy gets stuck")
    live = (scene := learner.window.classroom.scene).live
    assert live.stage.height() > 0.8 * live.height()
    scene.set_up(Setting(open_example("three-offers"), round=20, panels=("map",)))
    learner.settle()
    assert [part.isVisible() for part in (live.board.map, live.plots, live.stage)] == [
        True,
        False,
        False,
    ]


def test_the_ring_surrounds_the_machine_that_is_spoken_of(user):
    learner = start(user, "Why the draws match")
    classroom = learner.window.classroom
    classroom.highlight.follow()
    stage = classroom.scene.live.stage.view
    ring = classroom.highlight.target.translated(-stage.mapTo(classroom, QPoint()))
    layout = stage.arrangement(stage.scene)
    assert [ring.contains(layout.machine(arm).toRect()) for arm in range(3)] == [False, False, True]


def test_one_lesson_leads_to_the_next_and_the_course_resumes_there(user):
    user.do("course")
    learner = as_learner(user)
    classroom = learner.window.classroom
    while classroom.lesson.name == "play":
        learner.press(Key.Key_1 if classroom.waiting else Key.Key_Return)
    assert classroom.lesson.name == "greedy"
    user.window.learning.leave_lesson()
    user.do("course")
    assert as_learner(user).window.classroom.lesson.name == "greedy"


def test_the_first_launch_offers_the_first_lesson_without_a_dialog(user, window):
    window.welcome()
    user.settle()
    assert not window.findChildren(QDialog)
    user.click("Start lesson 1")
    assert as_learner(user).window.classroom.lesson.name == "play"


def test_the_command_saves_a_picture_of_each_step(cli, tmp_path):
    cli("lesson", "4", "--pictures", tmp_path, "--size", "960x540")
    assert len({path.read_bytes() for path in tmp_path.glob("ucb-*.png")}) == 6
    assert 'Did you mean "greedy"?' in cli("lesson", "gredy", "--pictures", tmp_path, fails=True)


def test_escape_closes_a_definition_before_it_leaves_the_lesson(user, qtbot):
    learner = start(user, "Greedy gets stuck")
    learner.window.classroom.pane.text.linkActivated.emit("greedy")
    assert QToolTip.isVisible()
    learner.press(Key.Key_Escape)
    qtbot.waitUntil(lambda: not QToolTip.isVisible(), timeout=2000)
    assert user.window.learning.lesson_window is learner.window
    learner.press(Key.Key_Escape, wait=False)
    assert user.window.learning.lesson_window is None


def test_the_game_takes_pulls_only_while_a_step_asks_for_them(user):
    learner = start(user, "Play ten pulls")
    classroom = learner.window.classroom
    game = classroom.scene.game
    for key in "1231":
        learner.press(key)
    assert game.game.round == 3
    learner.press(Key.Key_Return)
    learner.click(game.machines[0])
    for key in "322":
        learner.press(key)
    assert (game.game.round, classroom.waiting) == (3, False)
    learner.press(Key.Key_Return)
    learner.click(game.machines[0])
    assert game.game.round == 4


def test_the_ring_passes_behind_the_reward(user, qtbot):
    learner = start(user, "Play ten pulls")
    classroom = learner.window.classroom
    ring, stage = classroom.highlight, classroom.scene.game.stage
    learner.press(Key.Key_2)
    qtbot.waitUntil(lambda: not stage.moving)
    ring.follow()
    badge = stage.resting_reward().translated(stage.mapTo(classroom, QPoint()))
    assert badge.top() < ring.target.top() < badge.bottom()
    on_ring = QPoint(badge.center().x(), ring.target.top()) - ring.pos()
    assert not ring.mask().contains(on_ring)
    assert ring.mask().contains(on_ring + QPoint(badge.width(), 0))


def test_a_lesson_shows_its_run_and_no_box_for_the_true_means(user, window):
    lesson_window = window.learning.start(window.learning.course[1])
    user.qtbot.waitUntil(lambda: lesson_window.classroom.scene.ready, timeout=60_000)
    transport = lesson_window.classroom.scene.live.transport
    assert (transport.run.isVisible(), transport.run.text()) == (True, "7")
    assert not transport.truth.isVisible()
