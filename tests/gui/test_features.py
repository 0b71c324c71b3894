"""Features, weights and formulas, through the set-up panel."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.helpers import AGE, VISITORS, document


@pytest.fixture
def user(launch):
    return launch(document(policies=["ucb1"], **VISITORS))


def arms(user):
    return user.window.model.document["arms"]


def world(user):
    return user.window.player.session.world


def test_features_stay_out_of_the_way_until_one_is_added(launch):
    user = launch(document([0.4, 0.6]))
    setup = user.window.setup
    assert not setup.features.isVisible()
    user.choose("Add arms or a feature", "Add a feature", "Category")
    user.choose("Add a feature", "Uniform")
    user.click("All settings of feature 1")
    user.click("Add a value")
    user.type("Share of value 1", "2")
    user.type("Share of value 2", "1")
    user.type("Share of value 3", "1")
    user.click("Duplicate feature 1")
    features = world(user).features
    assert list(features.by_name) == ["segment", "segment_copy", "x"]
    assert features.all[1].shares == (0.5, 0.25, 0.25)
    assert setup.features.rows[0].picture.heights == [1, 0.5, 0.5]
    assert setup.features.rows[2].summary.full_text == "0 to 1"


def test_renaming_changes_no_run_and_a_clash_is_refused(user):
    user.do("end")
    earned = user.window.player.track.row(1000)["earned"]
    user.type("Name of feature 1", "Years")
    user.click("All settings of feature 2")
    user.type("Value 1", "Mobile")
    assert arms(user)[0]["weights"] == {"years": 0.04, "device": {"mobile": 0.5}}
    formula = user.find("p of arm 3").toPlainText()
    assert formula == '0.1 if device == "Mobile" else 0.3 + Years / 200'
    assert user.window.player.track.row(1000)["earned"] == earned
    user.type("Name of feature 1", "Device")
    assert "already named" in user.window.setup.features.rows[0].refusal.text()
    assert user.find("Name of feature 1").text() == "Years"


def test_removing_says_what_went_with_it_and_can_be_undone(user, window):
    user.click("All settings of feature 1")
    user.click("Remove feature 1")
    assert window.setup.notice.message.text() == "That also removed 2 weights."
    assert "unknown name" in window.setup.arms.rows[2].complaints.text()
    user.click(window.setup.notice.buttons[0])
    assert arms(user) == VISITORS["arms"]
    assert not window.setup.notice.isVisible()


def test_weights_are_typed_changed_at_a_round_or_drawn(user):
    user.click("All settings of arm 2")
    user.type("Weight of device: desktop", "0,25")
    user.choose("Change, drift…", "Change at a round")
    user.type("Weight of age in change 1", "1")
    arm = world(user).arms[1]
    assert arm.weights.columns == (-0.03, 0, 0.25)
    assert arm.changes[0].values["weights"].columns == (1, 0, 0.25)
    user.select("How the weights are set", "All drawn: normal")
    user.type("mean", "0.1")
    assert arms(user)[1]["weights"] == {"draw": "normal", "mean": 0.1, "sd": 1}


def test_a_weights_slider_suits_its_features_spread(user):
    user.click("All settings of arm 1")
    for name in ("age", "device: phone"):
        slider = user.find(f"Weight of {name} slider")
        user.click(slider, pos=slider.rect().topRight())
    assert arms(user)[0]["weights"] == {"age": 0.3, "device": {"phone": 3}}


def test_a_new_feature_is_shown_even_on_a_later_page(launch):
    user = launch(document(features=[AGE | {"name": f"f{n}"} for n in range(12)]))
    user.choose("Add a feature", "Gaussian")
    assert user.find("Name of feature 13").text() == "x"


def test_one_of_a_hundred_weights_is_found(launch):
    user = launch(document([{"kind": "logistic", "count": 2}], features=[AGE | {"count": 100}]))
    user.click("All settings of arm 1")
    user.click("Next weights")
    user.type("Weight of age9", "2")
    user.type("Find weights", "77")
    user.type("Weight of age77", "-1")
    assert arms(user)[0]["weights"] == {"age9": 2, "age77": -1}


def test_a_formula_is_checked_and_drawn_as_it_is_typed(launch, qtbot):
    user = launch(document([0.4, 0.6], features=[AGE]))
    row = user.window.setup.arms.rows[0]
    (edit := user.find("p of arm 1")).setFocus()
    edit.selectAll()
    qtbot.keyClicks(edit, "agee")
    assert 'Did you mean "age"?' in row.typing.text()
    qtbot.keyClick(edit, Qt.Key.Key_Backspace)
    qtbot.keyClicks(edit, " / 100")
    assert not row.typing.isVisible()
    qtbot.keyClick(edit, Qt.Key.Key_Return)
    user.settle()
    plot = user.find("Picture of p of arm 1")
    assert plot.picture.lines[""][[0, -1]] == pytest.approx([0.18, 0.7])
    assert row.average.text() == "0.18 to 0.7"

    (edit := user.find("p of arm 1")).setFocus()
    user.press(Qt.Key.Key_End)
    qtbot.keyClicks(edit, " * 2")
    assert "can reach 1.4" in row.formulas[0].problem.text()
    assert arms(user)[0]["p"] == "age / 100"
    edit.selectAll()
    user.choose("Insert into p of arm 1", "Functions", "sigmoid")
    user.press(Qt.Key.Key_Return)
    assert arms(user)[0]["p"] == "sigmoid(age / 100 * 2)"
    user.click("Make p of arm 1 a number")
    assert user.find("p of arm 1").text() == f"{1 / (1 + np.exp(-0.88)):.3g}"


@pytest.mark.compiles_in_a_child
def test_the_menu_starts_a_formula_with_the_same_value(user):
    user.click("All settings of arm 1")
    user.choose("Change, drift…", "Formula for bias")
    assert user.find("bias of arm 1").toPlainText() == "-2 if age < 44 else -2"
    user.type("bias of arm 1", "-1")
    assert arms(user)[0]["bias"] == -1


def test_an_arm_says_that_it_changes_and_its_mean_now(launch, qtbot):
    changing = {"kind": "bernoulli", "p": 0.8, "changes": [{"round": 501, "p": 0.2}]}
    user = launch(document([changing, 0.5]))
    first, second = user.window.setup.arms.rows
    assert (first.note.full_text, second.note.isVisible()) == ("Changes at round 501", False)
    user.do("end")
    qtbot.waitUntil(lambda: first.note.full_text == "Now 0.2 · Changes at round 501")


def test_a_tables_label_features_and_order_are_chosen(launch, tmp_path):
    (path := tmp_path / "t.csv").write_text("size,kind,ripe\n1,2,0\n2,3,1\n3,3,0\n")
    user = launch({"table": {"file": str(path)}, "policies": [{"kind": "round-robin"}]})
    user.select("Label", "kind")
    assert (world(user).names, list(world(user).features.by_name)) == (["2", "3"], ["size", "ripe"])
    user.click("Choose the table's features")
    columns = user.find("Features of the table")
    columns.item(1).setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    user.tick("Shuffle the rows")
    table = {"file": str(path), "label": "kind", "features": ["size"], "shuffle": True}
    assert user.window.model.document["table"] == table
    user.select("Label", "(none: columns are arms)")
    assert world(user).names == ["kind", "ripe"]
