"""The cache is keyed by the code that is compiled, and by no other."""

import os
import time

import pytest

from core.native import cache
from core.native.fingerprint import fingerprint

RULE = """
from core.maths import special
from core.native.compiled import inlined
from core.maths.parameters import Choice, Number
from core.policies.ucb import Optimist

POWER = 2

@inlined
def shrunk(n):
    return 1 / n**POWER

class Cautious(Optimist):
    summary = "Adds a bonus."
    c = Number(1.0, "The size of the bonus")
    mode = Choice(("soft", "hard"), "How")

    def bonus(self, arm):
        'A docstring.'
        return self.c * self.doubt(arm) * special.exp(1.0)

    def doubt(self, arm):
        return shrunk(self.n[arm]) if self.mode == "soft" else 0.5

    def words(self, names):
        return {"how": "gently"}
"""


def key(old="", new=""):
    assert old in RULE
    namespace = {}
    exec(RULE.replace(old, new), namespace)
    return fingerprint(namespace["Cautious"], namespace["Cautious"].entry())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Adds a bonus.", "Adds more."),
        ("gently", "firmly"),
        ("A docstring.", "Another."),
        ("Number(1.0", "Number(2.0"),
        ("POWER = 2", "# A comment moves every line down.\nPOWER = 2"),
    ],
)
def test_words_and_defaults_recompile_nothing(old, new):
    assert key(old, new) == key()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self.c *", "self.c +"),
        ("else 0.5", "else 0.6"),
        ("1 / n", "2 / n"),
        ("POWER = 2", "POWER = 3"),
        ("special.exp", "special.log"),
        ('("soft", "hard")', '("hard", "soft")'),
        ("    c = ", '    d = Number(1.0, "Moves c along")\n    c = '),
    ],
)
def test_a_rule_its_helpers_and_its_layout_always_do(old, new):
    assert key(old, new) != key()


def test_a_helper_in_another_module_counts(monkeypatch):
    before = key()
    monkeypatch.setattr("core.maths.special.LN2_LOW", 0.0)
    assert key() != before


def test_kernels_unused_for_a_month_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("BANDITSCOPE_CACHE", str(tmp_path))
    cache.write("used", b"1")
    cache.write("unused", b"2")
    (tmp_path / "kernels-of-an-old-version").mkdir()
    (tmp_path / "kernels-of-an-old-version/loop.o").touch()
    long_ago = time.time() - 31 * 24 * 3600
    for path in tmp_path.rglob("*.o"):
        os.utime(path, (long_ago, long_ago))
    assert cache.read("used") == b"1"
    cache.write("new", b"3")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["kernels", "new.o", "used.o"]
