"""The contracts in pyproject.toml catch what they are there to catch."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINT = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports())"


@pytest.mark.parametrize(
    ("package", "imported"),
    [
        ("core.engine", "core.studies.study"),
        ("core.cli", "gui.theme"),
        ("gui.compare", "core.batch.results"),
        ("gui.widgets", "gui.compare.view"),
    ],
)
def test_a_planted_import_fails_even_if_only_for_types(tmp_path, package, imported):
    for name in ("core", "gui"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    planted = f"from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import {imported}\n"
    tmp_path.joinpath(*package.split("."), "planted.py").write_text(planted)
    done = subprocess.run(
        [sys.executable, "-c", LINT],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1
    assert package.partition(".")[2] in done.stdout.partition("Broken contracts")[2]
