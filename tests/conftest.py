import gc
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

# Set before anything imports Qt or the engine. Tests never touch the user's own folders.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # Off screen, Qt does not look for the system's fonts there.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
os.environ.setdefault("BANDITSCOPE_CACHE", str(Path(__file__).parents[1] / ".pytest_cache/kernels"))
_state = tempfile.TemporaryDirectory()
os.environ["BANDITSCOPE_STATE"] = _state.name
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As main.py does, before NumPy loads.
gc.set_threshold(50_000)  # At the usual 700, collecting takes a tenth of the time.

import pytest
from hypothesis import settings

import main
from core.engine.loop import Loop
from core.engine.replay_loop import ReplayLoop
from core.native import kernels
from core.plan.draws import Binomials
from core.plan.shares import Shares
from core.policies import POLICY_KINDS
from core.world.distributions import ARM_KINDS
from core.world.labelled import Label
from core.world.table import TableColumn

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "compiles_in_a_child: compile as the product does")


def pytest_sessionstart():
    """Compile all the built-in kernels once, on all cores, before any worker starts."""
    policies = (kind.specialised({}) for kind in POLICY_KINDS.values())
    kernels.load(
        [Loop, ReplayLoop, *policies, *ARM_KINDS.values(), TableColumn, Label, Shares, Binomials]
    )


@pytest.fixture(autouse=True)
def _compiling_in_this_process(request, monkeypatch):
    """A child spends two seconds on importing numba and warming it up."""
    if not request.node.get_closest_marker("compiles_in_a_child"):
        monkeypatch.setattr(
            kernels, "_compiling", lambda owners: nullcontext(map(kernels._compile, owners))
        )


@pytest.fixture(autouse=True)
def _only_built_in_policies():
    built_in = set(POLICY_KINDS)
    yield
    for kind in set(POLICY_KINDS) - built_in:
        del POLICY_KINDS[kind]


@pytest.fixture
def cli(capsys):
    """Runs the command line. Gives its standard output, or for `fails=True` its message.

    A failure must print no results, and a success no messages, unless `quiet=False`.
    """

    def run(*arguments, fails=False, quiet=True):
        with pytest.raises(SystemExit) as ended:
            main.main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert ended.value.code == (2 if fails else 0), err
        assert not (quiet and (out if fails else err))
        return err if fails else out

    return run
