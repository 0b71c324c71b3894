"""Play yourself."""

from PySide6.QtCore import Qt

from tests.helpers import document


def test_playing_yourself(launch):
    user = launch(document([0, 1], rounds=4))
    game = user.window.game
    user.do("game")
    assert not user.window.setup.isVisible()
    good, bad = game.order.index(1), game.order.index(0)
    user.click(game.machines[bad])
    assert "true mean" not in game.machines[good].toolTip()
    for _ in range(5):
        user.press(str(good + 1))
    assert "true mean: 1" in game.machines[good].toolTip()
    assert game.ranking.contents.grid.rows[0] == [1, "You", 3, 1, 3]


def test_a_game_explains_its_history_and_ends_in_the_arms_own_colours(launch, monkeypatch):
    monkeypatch.setattr("core.live.game.random.sample", lambda *_: [1, 0])
    arms = [{"kind": "bernoulli", "p": 0.5, "history": {"pulls": n, "reward": 9}} for n in (30, 70)]
    user = launch(document() | {"arms": arms})
    game = user.window.game
    in_live = [machine.ink for machine in user.window.live.stage.view.scene.machines]
    user.do("game")
    assert "100 earlier pulls" in game.status.text()
    assert game.stage.scene.sky.keys[0].name == "earlier pulls and yours"
    assert [machine.ink for machine in game.stage.scene.machines] == in_live
    user.click("Give up")
    shown = [(machine.name, machine.ink) for machine in game.stage.scene.machines]
    assert shown == [("1: B", in_live[1]), ("2: A", in_live[0])]
    assert "its arm's name and colour" in game.status.text()


def test_no_command_edits_the_unseen_set_up_during_a_game(launch):
    user = launch(document([0, 1], rounds=9))
    window = user.window
    user.type("p of arm 2", 0.9)
    user.type("p of arm 1", 0.1)
    user.do("undo")
    user.do("game")
    for _ in range(4):
        user.press("1")
    control, shift = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
    for keys in ("z", control), ("y", control), ("a", control | shift):
        user.press(*keys)
        assert [arm["p"] for arm in window.model.document["arms"]] == [0, 0.9]
        assert window.game.game.round == 4
    edit_menu = window.menuBar().actions()[1].menu()
    on_offer = [each.text() for each in edit_menu.actions() if each.isEnabled() and each.text()]
    assert on_offer == ["Pa&ste Data…"]  # It makes a new experiment, and asks first.
    user.do("live")
    user.do("undo")
    user.do("add_arm")
    assert [arm.get("p") for arm in window.model.document["arms"]][:2] == [0, 1]
