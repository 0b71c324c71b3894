"""The whole catalogue, changing worlds and the user's own policies, in the window."""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from core.charts.chart import Line
from core.live.breakpoints import Condition
from core.output import explanations
from core.policies import POLICY_KINDS
from core.world.distributions import ARM_KINDS
from gui.setup.many_arms import PASTED, ManyArmsDialog
from gui.setup.policy_picker import HelpCard, PolicyPicker
from tests.helpers import document, track


def test_every_policy_is_explained_drawn_and_compared(launch):
    rates = {"Oak": 0.3, "Elm": 0.7}
    arms = [{"name": name, "kind": "bernoulli", "p": p} for name, p in rates.items()]
    user = launch(document(arms, list(POLICY_KINDS), rounds=40, runs=10))
    live = user.window.live
    for round in (0, 1, 25):
        user.type("Round", round)
        for kind in POLICY_KINDS:
            assert live.stage.view.scene.caption.subject == kind
            assert live.inspector.why.terms.model().rowCount() == 2
            sentence = live.inspector.why.sentence.text()
            if round == 0:
                assert sentence.startswith(POLICY_KINDS[kind].summary)
            else:
                # The policy plays again by itself, away from the window.
                alone = track(arms, kind, rounds=40)
                assert list(rates)[int(alone.row(round)["arm"])] in sentence
                assert "{" not in sentence
                assert sentence == explanations.sentence(alone.explain(round))
            user.window.grab()
            user.do("next_policy")
    user.do("compare")
    assert user.window.compare.summary.model().rowCount() == len(POLICY_KINDS)


@pytest.mark.parametrize("kind", ["ucb1-tuned", "kl-ucb", "glr-kl-ucb"])
def test_a_panel_that_only_just_fits_keeps_its_width(launch, kind):
    """These formulas shrink to fit, so a bar that took their width would come and go for ever."""
    user = launch(document([0.3, 0.6], [kind], rounds=100))
    user.type("Round", 12)
    area = user.window.live.inspector.why.findChild(QScrollArea)
    body, bar = area.widget(), area.verticalScrollBar()
    just_fits = user.window.height() - area.height() + body.heightForWidth(body.width())
    seen = set()
    for height in range(just_fits + 10, just_fits - 10, -1):
        user.window.resize(1366, height)
        user.settle()
        seen.add((body.width(), bar.maximum() > 0))
    assert seen == {(body.width(), False), (body.width(), True)}


def test_the_picker_groups_searches_and_says_what_does_not_fit(user, window, qtbot):
    user.choose("Kind of arm 1", "Gaussian")
    user.do("add_policy")
    picker = window.findChild(PolicyPicker)
    assert picker.tree.topLevelItemCount() == len({kind.family for kind in POLICY_KINDS.values()})
    qtbot.keyClicks(picker.search, "opponent")
    assert picker.kind.kind == "tsallis-inf"
    assert "Use gradient instead" in picker.card.misfit.text()


def test_the_picker_shows_the_card_of_every_policy(user, window, qtbot):
    user.do("add_policy")
    picker = window.findChild(PolicyPicker)
    shown = {}
    for _ in POLICY_KINDS:
        shown[picker.card.title.text()] = picker.card.formula.accessibleDescription()
        picker.grab()
        qtbot.keyClick(picker.search, Qt.Key.Key_Down)
    assert shown == {f"{k.title} ({k.kind})": "; ".join(k.formula) for k in POLICY_KINDS.values()}
    for _ in POLICY_KINDS:
        qtbot.keyClick(picker.tree, Qt.Key.Key_Up)
    assert picker.kind.kind == "uniform"


def test_a_formula_with_a_mistake_still_has_help(launch):
    user = launch(document([0.3, 0.6], [{"kind": "formula", "index": "mean +"}]))
    user.click("All settings of policy 1")
    user.click("How Typed formula works")
    assert "The formula may use mean" in user.window.findChild(HelpCard).assumes.text()


def test_every_kind_of_arm_can_be_chosen_and_has_a_picture(launch):
    user = launch(document([0.5]))
    user.click("All settings of arm 1")
    for kind in ARM_KINDS.values():
        user.choose("Kind of arm 1", kind.title)
        assert user.window.player.session.world.arms[0].kind is kind
        assert max(user.window.setup.arms.rows[0].picture.heights) > 0


def test_changes_drift_and_draws_are_made_in_the_form(user, window):
    user.click("All settings of arm 1")
    for choice in ("Change at a round", "Drift: walk", "Draw p in each run: beta"):
        user.choose("Change, drift…", choice)
    user.type("round", 300)
    user.do("end")
    user.select("Pulls or true means", "True means")
    first, *_ = (
        m for m in window.live.pulls.chart.marks if isinstance(m, Line) and m.ink == ("arm", 0)
    )
    assert first.y[list(first.x).index(300)] == 0.5
    assert window.live.regret.chart.marks[0].x[0] == 300


def test_a_thousand_arms_make_only_a_page_of_rows(user, window):
    user.do("many_arms")
    dialog = window.findChild(ManyArmsDialog)
    user.find("How many", dialog).setText("1000")
    user.click(user.find("Replace", dialog))
    user.do("step_10")
    user.click("Next arms")
    assert window.setup.arms.count.full_text == "13–24 of 1,000"
    assert len(window.live.stage.view.scene.machines) == 50


def test_arms_can_be_pasted(user, window):
    user.do("many_arms")
    dialog = window.findChild(ManyArmsDialog)
    user.select(dialog.way, PASTED)
    dialog.text.setPlainText("Old\t3%\nNew\t140%")
    user.click(user.find("Add", dialog))
    assert "not 1.4" in dialog.problem.text()
    dialog.text.setPlainText("Old\t3%\nNew\t4%")
    user.click(user.find("Add", dialog))
    assert window.player.session.world.names[-3:] == ["E", "Old", "New"]


def test_pending_rewards_are_shown(user, window):
    user.click("More settings")
    user.type("Delay", 4)
    user.do("step_10")
    inspector = window.live.inspector
    terms = inspector.why.terms.contents.grid
    assert sum(row[terms.header.index("pending")] for row in terms.rows) == 4
    assert "can use from round 15" in inspector.why.consequence.text()
    inspector.tabs.setCurrentWidget(inspector.history)
    assert ["pending" in row[2] for row in inspector.history.table.contents.grid.rows] == [
        False
    ] * 6 + [True] * 4


def test_a_breakpoint_stops_on_an_elimination(launch):
    user = launch(document([0, 1], ["successive-elimination"]))
    panel = user.window.live.inspector.breakpoints
    user.window.live.inspector.tabs.setCurrentWidget(panel)
    assert not panel.boxes[Condition.RESTART].isEnabled()
    user.tick(panel.boxes[Condition.ELIMINATION])
    user.click(panel.forward)
    assert user.window.live.notice.message.text().endswith("successive-elimination eliminated A.")


def test_a_breakpoint_stops_on_a_restart(launch):
    arm = {"kind": "bernoulli", "p": 0, "changes": [{"round": 65, "p": 1}]}
    policy = {"kind": "cusum-ucb", "warm_up": 10, "threshold": 5, "slack": 0.1}
    user = launch(document([arm], [policy]))
    panel = user.window.live.inspector.breakpoints
    user.window.live.inspector.tabs.setCurrentWidget(panel)
    user.tick(panel.boxes[Condition.RESTART])
    user.click(panel.forward)
    # Each reward after the change adds 0.9, so the sixth passes 5.
    assert user.window.player.session.cursor == 70
    assert "saw a change in A" in user.window.live.notice.message.text()


@pytest.mark.compiles_in_a_child
def test_a_formula_is_checked_as_it_is_typed_and_gets_fields(user, window, qtbot):
    window.setup.add_policy(POLICY_KINDS["formula"])
    user.settle()
    edit = user.find("index")
    edit.selectAll()
    qtbot.keyClicks(edit, "mean + sqr(n)")
    assert 'Did you mean "sqrt"?' in edit.parent().problem.text()
    user.type("index", "mean + boost / n")
    assert "in the formula needs a value" in window.setup.policies.rows[5].complaints.text()
    user.type("boost", 3)
    assert window.player.session.tracks[-1].policy.values["boost"] == 3


@pytest.mark.compiles_in_a_child
def test_a_policy_file_reloads_and_its_faults_spare_the_rest(
    user, window, answers, tmp_path, qtbot
):
    answers.append(path := tmp_path / "mine.py")
    user.do("new_policy_file")
    user.do("step_100")
    assert window.player.session.tracks[-1].name == "mine"

    def save_as_an_editor_does(old, new):
        (draft := tmp_path / "draft").write_text(path.read_text().replace(old, new))
        os.replace(draft, path)

    complaints = window.setup.policies.rows[5].complaints
    save_as_an_editor_does(
        "        mean, n =", "        while self.round == 50:\n            pass\n        mean, n ="
    )
    qtbot.waitUntil(
        lambda: "round 50: a loop or a recursion may never end" in complaints.text(), timeout=60_000
    )
    user.settle()
    assert (window.player.session.tracks[5].end, window.player.session.cursor) == (49, 100)
    save_as_an_editor_does("def score", "def score(")
    qtbot.waitUntil(lambda: "mine.py: line" in window.banner.message.text())
