"""Play yourself."""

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
