"""A user's policy cannot corrupt a result, whatever it names, keeps or computes."""

import math
import textwrap

import numpy as np
import pytest

from core.basics.problems import InputError
from core.engine.failures import RuleError
from core.engine.loop import Loop
from core.engine.simulation import Simulation
from core.live.session import Session
from core.output import explanations
from core.policies.own import file
from core.policies.own.declarations import DOCUMENTED, ENTRY_KEYS, LISTS, WORDS
from core.policies.own.expression import FUNCTIONS, VARIABLES
from core.policies.own.formula import Formula
from core.policies.own.uncompiled import Uncompiled
from tests.helpers import experiment, result, results, track

BOTH_WAYS = pytest.mark.parametrize("compiled", [True, False])
# Every name that the engine or the machinery of policies uses.
OURS = sorted(
    {name for each in (Loop, Uncompiled, Formula) for name in (*dir(each), *vars(each({})))}
    - {*DOCUMENTED, *ENTRY_KEYS, *LISTS, *WORDS, "compiled"}
    - {name for name in dir(Uncompiled) if name.startswith("__")}
    - {"__annotations__"}
)


@pytest.fixture
def define(tmp_path):
    """The class is on line 1, and its body starts on line 3."""

    def make(body, compiled=False, after=""):
        body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        text = f"class Mine:\n    compiled = {compiled}\n{body}\n{after}\n"
        (tmp_path / "mine.py").write_text(text)
        return file.load(tmp_path / "mine.py").kind

    return make


def failure(kind):
    made = experiment(policies=[kind])
    with pytest.raises(RuleError) as raised:
        Simulation(made.world, made.policies[0], range(1, 2)).play(20)
    return raised.value.cause


@BOTH_WAYS
@pytest.mark.parametrize(("where", "index"), [("per_run", ""), ("per_arm", "[arm]")])
def test_no_name_reaches_the_books(define, compiled, where, index):
    spoil = "".join(f"    self.{name}{index} = -7\n" for name in OURS)
    score = "def score(self, arm):\n    return -self.n[arm]\n"
    plain = result(policy=define(score, compiled), rounds=30, runs=3)
    body = f"{where} = {tuple(OURS)}\n{score}def learn(self, arm, reward):\n{spoil}"
    assert {"regret", "pulls", "key", "true_means", "memory", "guard_loop"} <= set(OURS)
    assert np.array_equal(
        result(policy=define(body, compiled), rounds=30, runs=3).totals, plain.totals
    )


def test_an_uncompiled_class_may_assign_those_names_undeclared(define):
    spoil = "".join(f"    self.{name} = [-7]\n" for name in OURS)
    body = f"def score(self, arm):\n    return arm\ndef learn(self, arm, reward):\n{spoil}"
    assert result([1, 0], define(body), rounds=30, runs=2).regret.tolist() == [30, 30]


@BOTH_WAYS
def test_parameters_and_helpers_may_have_those_names(define, compiled):
    body = """
    regret = 2.0
    C = 3.0
    sentence = "{regret} {C}"
    def count(self, arm):
        return self.regret * self.C + arm
    def score(self, arm):
        return self.count(arm)
    """
    why = track([0, 0], {"kind": define(body, compiled), "regret": 5, "c": 10}).explain(3)
    assert (why.scores.tolist(), explanations.sentence(why)) == ([50, 51], "5 10")


def test_a_formulas_parameter_may_have_any_undocumented_name():
    taken = {*VARIABLES, *FUNCTIONS, "index", "first_pulls"}
    for names in (["reward", "pending", "regret", "truth", "key"], ["bonus", "score", "squares"]):
        assert not taken & set(names)
        index = f"mean + sqrt({' * '.join(names)} * log(t) / n)"
        typed = {"kind": "formula", "index": index} | dict.fromkeys(names, 1) | {names[0]: 2}
        assert np.array_equal(result(policy=typed).totals, result().totals)
        assert track(policy=typed).explain(9).values(0)[names[0]] == 2


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_documented_name_is_refused(define, name):
    with pytest.raises(InputError, match=f'"{name}" already has a meaning'):
        define(f"per_run = '{name}'\ndef score(self, arm):\n    return 1")


@pytest.mark.parametrize("name", ["truth", "true_means", "regret", "memory"])
def test_a_class_cannot_read_the_books(define, name):
    with pytest.raises(InputError, match=f"there is no self.{name}"):
        define(f"def score(self, arm):\n    return self.{name}[arm]")
    assert "AttributeError" in failure(
        define(f"def score(self, arm):\n    return getattr(self, '{name}')[arm]")
    )


def test_the_engines_arrays_cannot_be_changed_by_another_name(define):
    body = "def score(self, arm):\n    counts = self.n\n    counts[arm] = 0\n    return 1"
    assert failure(define(body)).startswith("line 5, round 1: ValueError: assignment destination")


WINDOW = """
def begin(self):
    {start}
def score(self, arm):
    recent = {home}[arm][-5:]
    return sum(recent) / len(recent) + 1 / self.n[arm] if recent else float("inf")
def learn(self, arm, reward):
    {home}[arm].append(reward)
"""
HOMES = {
    "self.seen": "self.seen = [[] for _ in range(self.arms)]",
    "SEEN": "SEEN.extend([] for _ in range(self.arms))",
    "self.alias": "self.seen = self.alias = {arm: [] for arm in range(self.arms)}",
}


@pytest.mark.parametrize("home", HOMES)
def test_state_is_exact_across_threads_rewinds_and_branches(define, home):
    kind = define(WINDOW.format(start=HOMES[home], home=home), after="SEEN = []")
    branch = {"policy": "mine", "run": 6, "round": 40, "arm": "A"}
    made = experiment(
        [0.4, 0.6],
        [{"kind": kind, "ties": "first", "name": "mine"}],
        rounds=80,
        runs=9,
        branches=[branch],
    )
    batch = results(made, 3)[0]
    for each in Session(made, 6).tracks:
        rows, seen = each.rows(1, 80), [[], []]
        for round, row in enumerate(rows, 1):
            scores = [np.mean(s[-5:]) + 1 / len(s) if s else math.inf for s in seen]
            if round in (70, 3, 41):
                assert each.explain(round).scores == pytest.approx(scores)
            assert row["arm"] == (0 if each.branch and round == 40 else np.argmax(scores))
            seen[row["arm"]].append(row["reward"])
        assert each.branch or rows["regret"][-1] == batch.regret[5]


def test_a_seeded_generator_and_a_view_of_the_counts_rewind_too(define):
    body = """
    def begin(self):
        self.random, self.counts = random.Random(1), self.n
    def score(self, arm):
        return self.random.random() - self.counts[arm]
    """
    played = track(policy=define(body, after="import random"), rounds=60)
    arms = played.rows(1, 60)["arm"].tolist()
    assert np.bincount(arms).tolist() == [12] * 5
    assert [played.explain(round).before.arm for round in range(60, 0, -1)] == arms[::-1]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("self.lock = threading.Lock()", "self.lock cannot be copied"),
        ("self.squares = (i * i for i in range(9))", "self.squares cannot be copied"),
        ("self.seen = []; self.add = self.seen.append", "self.add is tied to other state"),
        ("seen = []; self.add = lambda x: seen.append(x)", "self.add is tied to other state"),
        ("self.rest = self.n[1:]", "self.rest is tied to other state"),
        ("Mine.calls = 0", "calls is kept on the class"),
        ("type(self).calls = 0", "calls is kept on the class"),
    ],
)
def test_state_that_a_rewind_could_not_restore_is_refused_by_name(define, statement, message):
    body = f"def begin(self):\n    {statement}\ndef score(self, arm):\n    return 1"
    assert message in failure(define(body, after="import threading"))


@pytest.mark.parametrize(
    "body",
    [
        "def deep(self, n):\n    return n and self.deep(n - 1) + self.deep(n - 1)\n"
        "def score(self, arm):\n    return self.deep(90)",
        "def score(self, arm):\n    f = lambda n: n and f(n - 1) + f(n - 1)\n    return f(90)",
        "def deep(self, n):\n    try:\n        return n and self.deep(n - 1) + self.deep(n - 1)\n"
        "    except:\n        return 0\ndef score(self, arm):\n    return self.deep(90)",
    ],
    ids=["method", "lambda", "swallowed"],
)
def test_runaway_recursion_stops_like_a_runaway_loop(define, body):
    assert "round 1: a loop or a recursion may never end" in failure(define(body))


def test_compiled_recursion_and_impossible_parameters_are_refused_with_their_lines(define):
    with pytest.raises(InputError, match="line 3: f calls itself"):
        define("def f(self):\n    return self.f()\ndef score(self, arm):\n    return 1", True)
    with pytest.raises(InputError, match="line 3: c must be a number from"):
        define("c = 1e999\ndef score(self, arm):\n    return 1")


@BOTH_WAYS
@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ("if self.round < 3: x = 1.0\n    return x", "line 5, round 3: UnboundLocalError"),
        ("for i in range(3 - self.round): pass\n    return i", "line 5, round 3: UnboundLocal"),
        ("x = 7\n    x %= 3 - self.round\n    return x", "line 5, round 3: ZeroDivisionError"),
        ("return self.t // (2 - self.t)", "line 4, round 3: ZeroDivisionError"),
        ("return 1 / (3 - self.round)", "line 4, round 3: ZeroDivisionError"),
        ("return (1, 2)[self.round - 1]", "line 4, round 3: IndexError"),
        ("return int(1 / self.n[arm])", "line 4, round 1: OverflowError"),
        ("return 1\ndef pick(self):\n    self.arm = 1.5", "line 6, round 1: pick chose arm 1.5"),
        ("return 1\ndef pick(self):\n    self.arm += 0.5", "line 6, round 1: pick chose arm"),
    ],
)
def test_compiled_code_stops_where_python_does(define, compiled, lines, error):
    assert failure(define(f"def score(self, arm):\n    {lines}", compiled)).startswith(error)


def test_a_whole_power_that_does_not_fit_is_never_wrapped(define):
    for power in ("2 ** (62 + self.round)", "2 ** -self.round"):
        cause = failure(define(f"def score(self, arm):\n    return {power}", True))
        assert cause.startswith("line 4, round 1: this power of whole numbers")


def test_powers_logs_and_gamma_compile_to_pythons_values(define):
    parts = [
        *("0.99 ** R", "math.pow(1.5, R)", "pow(1.5, -R)", "2 ** R % 5", "R ** 0.5"),
        *("math.gamma(R + 0.5)", "gamma(-R - 0.5)", "math.lgamma(R)", "math.erf(R / 9)"),
        *("math.log(R, 2)", "log(R, 10)", "log(R)", "math.floor(R / 2)", "round(R / 3)"),
    ]
    terms = tuple(f"x{index}" for index in range(len(parts)))
    body = f"terms = {terms}\ndef score(self, arm):\n    R = self.round\n    return 1, "
    body += ", ".join(parts)
    why = track(policy=define(body, True, "import math\nfrom math import gamma, log")).explain(7)
    names = {"R": 7, "math": math, "gamma": math.gamma, "log": math.log}
    assert why.term_rows[1:, 0] == pytest.approx([eval(part, names) for part in parts], rel=1e-11)


@pytest.mark.parametrize("call", ["math.comb(5, arm)", "np.zeros(3)[0]", "round(1.5, arm)"])
def test_what_cannot_be_compiled_is_refused_with_its_line(define, call):
    body = f"def score(self, arm):\n    x = 1\n    return {call}"
    with pytest.raises(InputError, match=r"line 5: .*compiled = False"):
        track(policy=define(body, True, "import math\nimport numpy as np"))


@BOTH_WAYS
def test_a_whole_parameter_counts_as_one(define, compiled):
    body = """
    k = 3
    def score(self, arm):
        total = 0
        for step in range(self.k):
            total += step
        return total
    """
    assert track([0], {"kind": define(body, compiled), "k": 5}).explain(1).scores.tolist() == [10]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("def pick(self):\n    return 2", "line 4: what pick returns is ignored"),
        ("def update(self, arm, reward):\n    pass", 'line 3: nothing calls update. .*"learn"'),
        ("def lean(self, arm, reward):\n    pass", 'line 3: nothing calls lean. .*"learn"'),
        ("def learn(self, reward, arm):\n    pass", "line 3: learn takes the arm first"),
    ],
)
def test_a_slip_that_would_run_as_another_policy_is_refused(define, method, message):
    with pytest.raises(InputError, match=message):
        define(f"{method}\ndef score(self, arm):\n    return 1")


@pytest.mark.parametrize(
    ("draw", "outside"),
    [
        ("np.random.beta(1, 1)", True),
        ("np.random.default_rng().random()", True),
        ("gauss(0, 1)", True),
        ("np.random.default_rng(1).random()", False),
    ],
)
def test_luck_from_outside_is_pointed_out(define, draw, outside):
    body = f"def score(self, arm):\n    return {draw}"
    made = experiment(policies=[define(body, after="import numpy as np\nfrom random import gauss")])
    caveat = made.policies[0].kind.caveat(made.world, {})
    assert (caveat or "").startswith("Line 4 takes luck from outside") == outside
