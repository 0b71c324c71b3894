"""What docs/tutorial.md quotes is on the screen, when its steps are followed."""

import numpy as np


def test_the_tutorial_quotes_the_screen(user, window):
    live = window.live
    inspector = live.inspector
    user.click_row(inspector.policies, 3)
    user.do("end")
    user.type("Round", 137)
    scene = live.stage.view.scene
    assert "score before the pull" in [key.name for key in scene.sky.keys if key.look == "dot"]
    assert np.argmax(scene.sky.marks) == scene.winner == 2
    assert scene.piles.after.tallies[0][2] == "won 2 of 15"
    _, pulls, mean, bonus, *_ = inspector.why.terms.contents.grid.rows[2]
    assert (pulls, round(mean, 2), round(bonus, 2)) == (14, 0.14, 0.84)

    inspector.tabs.setCurrentWidget(inspector.what_if)
    user.type("Its new value", 0.2)
    user.click("Branch")
    user.do("end")
    assert inspector.what_if.table.contents.texts[0][1:] == ("14.6", "\N{MINUS SIGN}77")

    user.type("Round", 137)
    inspector.choose([track.name for track in window.player.session.tracks].index("thompson"))
    inspector.tabs.setCurrentWidget(inspector.matching)
    user.settle()
    assert "belief" in [key.name for key in live.stage.view.scene.sky.keys]
    assert max(row[1] for row in inspector.matching.table.contents.grid.rows) < 0.9
