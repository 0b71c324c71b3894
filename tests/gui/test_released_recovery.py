"""Unsaved work that the first release left behind is still offered back."""

import shutil
from pathlib import Path

from core.basics.storage import state_folder

COPY = Path(__file__).parents[1] / "released/format1/recovery.json"


def test_a_released_recovery_copy_comes_back_whole(user, window):
    (state_folder() / "unsaved").mkdir(parents=True, exist_ok=True)
    shutil.copy(COPY, state_folder() / "unsaved")
    window.welcome()
    user.settle()
    user.click("Restore")
    assert window.model.experiment.title == "Recovered"
    assert "# My comment\n" in window.model.source.toml()
    assert "p = 0.75 # A guess\n" in window.model.source.toml()
