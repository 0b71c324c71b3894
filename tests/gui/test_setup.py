import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from core.maths.parameters import Number, Whole, parameters_of
from core.policies import POLICY_KINDS
from gui.setup.policy_picker import PolicyPicker
from gui.widgets.typed import parse
from tests.helpers import document

LEFT = Qt.MouseButton.LeftButton


def means(window):
    return [arm.typical[0].expectation() for arm in window.player.session.world.arms]


def test_it_opens_on_the_five_slots(window):
    assert means(window) == [0.3, 0.3, 0.3, 0.3, 0.5]
    assert [key.name for key in window.live.legend.keys][2:] == [
        "epsilon-greedy 0.7",
        "ucb1",
        "thompson",
    ]


def test_arms_are_added_renamed_duplicated_and_removed(user, window):
    user.choose("Add arms or a feature", "Add an arm")
    user.type("p of arm 6", "0.0005")
    user.type("Name of arm 6", "Rare")
    user.click("All settings of arm 6")
    user.click("Duplicate arm 6")
    user.click("All settings of arm 1")
    user.click("Remove arm 1")
    assert means(window) == [0.3, 0.3, 0.3, 0.5, 0.0005, 0.0005]
    assert window.live.pulls.chart.x.names[-2:] == ("Rare", "Rare copy")


@pytest.mark.parametrize(
    ("text", "parameter", "value"),
    [
        ("0,25", Number(0, ""), 0.25),
        ("0,025", Number(0, ""), 0.025),
        ("3.3%", Number(0, ""), 0.033),
        ("1,500", Number(0, ""), "1,500"),
        ("1,500", Whole(0, ""), 1500),
        ("1e6", Whole(0, ""), 1_000_000),
        ("9223372036854775807", Whole(0, ""), 2**63 - 1),
    ],
)
def test_numbers_as_people_type_them(text, parameter, value):
    assert parse(text, parameter) == value


def test_a_drag_is_one_undo_step(user, window, qtbot):
    slider = user.find("p of arm 1 slider")
    qtbot.mousePress(slider, LEFT, pos=QPoint(10, 5))
    for x in (20, 30, slider.width()):
        qtbot.mouseMove(slider, QPoint(x, 5))
    qtbot.mouseRelease(slider, LEFT)
    assert (means(window)[0], user.find("p of arm 1").text()) == (1, "1")
    assert window.isWindowModified()
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert means(window)[0] == 0.3
    assert not window.isWindowModified()
    user.do("redo")
    assert means(window)[0] == 1


@pytest.mark.parametrize("typed", ["1.2", "nan", "much"])
def test_a_mistake_shows_beside_its_field_and_loses_nothing(user, window, typed):
    user.do("step_100")
    user.type("p of arm 2", typed)
    assert "must be a number from 0 to 1" in window.setup.arms.rows[1].complaints.text()
    assert not window.setup.arms.rows[0].complaints.isVisible()
    assert not window.commands["play"].isEnabled()
    user.type("p of arm 2", "0.9")
    assert not window.setup.arms.rows[1].complaints.isVisible()
    assert window.player.session.cursor == 100


def test_a_policy_that_does_not_fit_is_marked_and_the_rest_run(user, window):
    user.choose("Kind of arm 1", "Gaussian")
    user.do("end")
    assert "needs rewards from 0 to 1" in window.setup.policies.rows[4].complaints.text()
    assert [track.reached for track in window.player.session.tracks] == [1000] * 4


def test_a_misspelt_key_can_be_removed_at_a_click(launch):
    window = launch(document(policies=[{"kind": "ucb1", "clok": "round"}])).window
    complaints = window.setup.policies.rows[0].complaints
    assert "Did you mean &quot;clock&quot;?" in complaints.text()
    assert "Remove it" in complaints.text()
    complaints.linkActivated.emit("0")
    assert window.player.ready


def test_the_link_goes_by_the_kind_of_problem_and_not_its_words(window):
    window.model.report_failures({0: "unknown key in my dictionary"})
    text = window.setup.policies.rows[0].complaints.text()
    assert text == "unknown key in my dictionary"


def test_the_same_kind_can_be_added_twice_from_the_picker(user, window, qtbot):
    user.click("Add a policy")
    picker = window.findChild(PolicyPicker)
    qtbot.keyClicks(picker.search, "ucb1")
    assert "Auer" in picker.card.source.text()
    user.click(picker.add_button)
    assert window.player.session.tracks[-1].name == "ucb1 #2"


def test_every_policy_gets_a_form_from_its_declaration(launch):
    user = launch(document([0.4, 0.6], rounds=50))
    for kind in POLICY_KINDS.values():
        user.window.model.assign(("policies", 0), {"kind": kind.kind})
        if not user.window.setup.policies.rows[0].unfolded:
            user.click("All settings of policy 1")
        user.settle()
        assert all(user.find(name).toolTip() for name in parameters_of(kind))


def test_choices_and_the_tick_reach_the_engine(user, window):
    user.click("All settings of policy 4")
    user.select("clock", "round")
    user.tick("Run policy 1")
    assert [t.policy.values.get("clock") for t in window.player.session.tracks] == [
        None,
        None,
        "round",
        None,
    ]


def test_rounds_and_a_large_seed(user, window):
    user.type("Rounds", "2,500")
    user.click("More settings")
    user.type("Seed", 2**62 + 1)
    world = window.player.session.world
    assert (world.rounds, world.seed) == (2500, 2**62 + 1)


def test_the_wheel_does_not_change_what_it_scrolls_past(user, window):
    user.click("All settings of policy 4")
    for name in ("p of arm 1 slider", "clock"):
        turn = QWheelEvent(
            QPointF(5, 5),
            QPointF(5, 5),
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(user.find(name), turn)
    assert window.model.history.done == []


def test_what_is_half_typed_goes_to_its_own_arm(user, window, qtbot):
    user.click("All settings of arm 1")
    (edit := user.find("p of arm 5")).setFocus()
    edit.selectAll()
    qtbot.keyClicks(edit, "0.9")
    remove = user.find("Remove arm 1")
    qtbot.mouseClick(window.windowHandle(), LEFT, pos=remove.mapTo(window, remove.rect().center()))
    user.settle()
    assert means(window) == [0.3, 0.3, 0.3, 0.9]


def test_fields_read_what_was_meant_or_name_the_ambiguity(launch):
    user = launch(document([0.5, {"kind": "discrete", "values": [0, 1]}]))
    user.type("Rounds", "3.000")
    (edit := user.find("p of arm 1")).selectAll()
    edit.insert("７％")
    user.qtbot.keyClick(edit, Qt.Key.Key_Return)
    user.settle()
    assert (user.window.player.session.world.rounds, means(user.window)[0]) == (3000, 0.07)
    user.click("All settings of arm 2")
    user.type("values", "3,000, 4,500")
    assert "Write 3000 or 3.000" in user.window.setup.arms.rows[1].complaints.text()


def test_a_policy_is_named_for_what_was_typed_even_if_it_is_wrong(launch):
    user = launch(document())
    user.type("c of policy 1", -1)
    assert user.window.setup.policies.rows[0].name.edit.placeholderText() == "ucb1 c=-1"


def test_a_word_in_place_of_a_number_brings_no_empty_list(launch):
    user = launch(document())
    user.type("p of arm 1", "nan")
    [field] = user.window.setup.arms.rows[0].formulas
    assert field.extras.isVisible()
    assert not field.over.isVisible()
