"""Searching the catalogue of policies."""

from PySide6.QtCore import Qt

from gui.setup.policy_picker import KIND, PolicyPicker


def found(picker, search):
    picker.search.setText(search)
    items = picker.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    return {item.data(0, KIND) for item in items if not item.childCount()}


def test_policies_are_found_by_their_other_names_and_a_miss_is_explained(user, window):
    user.do("add_policy")
    picker = window.findChild(PolicyPicker)
    assert {"ucb1", "kl-ucb", "bayes-ucb"} <= found(picker, "Upper Confidence")
    assert "thompson" not in found(picker, "upper confidence")
    assert "epsilon-greedy" in found(picker, "ε-greedy") & found(picker, "epsilon greedy")

    assert not found(picker, "zebra")
    assert "No policy matches “zebra”" in picker.nothing_found.text()
    assert picker.nothing_found.isVisible()
    assert not picker.card.isVisible()
    assert not picker.add_button.isEnabled()

    assert "thompson" in found(picker, "posterior sampling")
    assert picker.card.isVisible()
    assert not picker.nothing_found.isVisible()
