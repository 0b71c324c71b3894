"""Ctrl-C in a terminal goes to the command and to all its children."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal")
@pytest.mark.parametrize("seconds", [0, 0.03, 0.1, 0.3, 1])
def test_ctrl_c_as_the_compiler_starts_is_quiet(tmp_path, seconds):
    with subprocess.Popen(
        [sys.executable, MAIN, "run", "five-slots"],
        env=os.environ | {"BANDITSCOPE_CACHE": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts its background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        # The first child is multiprocessing's resource tracker.
        while len(psutil.Process(run.pid).children()) < 2:
            assert run.poll() is None
            time.sleep(0.002)
        time.sleep(seconds)
        os.killpg(run.pid, signal.SIGINT)
        _, err = run.communicate(timeout=60)
    assert (run.returncode, err.strip()) == (130, "")
