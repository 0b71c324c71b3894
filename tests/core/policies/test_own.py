"""Typed formulas and policy files."""

import ast
import json
import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from core.basics.problems import InputError
from core.experiment.files import Source, save
from core.live.session import Session
from core.maths.formulas import parse
from core.output import explanations
from core.policies.own import file
from core.policies.own.expression import FUNCTIONS, VARIABLES, ScoreTranslator
from core.policies.own.formula import formula_policy
from tests.helpers import document, experiment, known, log, result, track


def formula(index, **parameters):
    return {"kind": "formula", "index": index} | parameters


def test_a_typed_ucb1_is_ucb1_pull_for_pull_and_term_for_term():
    typed = formula("mean + sqrt(c * log(t) / n)", c=2)
    assert np.array_equal(result(policy=typed).totals, result().totals)
    mine, built_in = (track(policy=policy).explain(137).terms for policy in (typed, "ucb1"))
    assert {name: row.tolist() for name, row in mine.items()} == {
        name: row.tolist() for name, row in built_in.items()
    }


def test_names_operators_and_independent_draws():
    index = (
        "(variance + K^2 * total / T if n > 1 else -1) + normal() + normal() + 0 * beta(1, round)"
    )
    terms = track([known(4, 1) | {"count": 3000}], formula(index)).explain(1).terms
    assert terms["part_1"] == pytest.approx(0.1875 + 3000**2 / 1000)
    assert stats.kstest((terms["part_2"] + terms["part_3"]) / np.sqrt(2), "norm").pvalue > 1e-4


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ("__import__('os').system('true')", "may hold only"),
        ("mean.__class__", "may hold only"),
        ("[x for x in (1,)]", "may hold only"),
        ("(lambda: 1)()", "may hold only"),
        ("'text'", "may hold only"),
        ("math.sqrt(n)", 'needs no "math." before sqrt'),
        ("open(1)", 'no function "open"'),
        ("sqr(n)", 'Did you mean "sqrt"?'),
        ("sqrt(n, 2)", "it takes 1"),
        ("meen + 1", 'Did you mean "mean"?'),
        ("ties + 1", 'called "ties"'),
        ("mean +", "cannot be read"),
        ("1e999", "too large"),
        ("-" * 100 + "n", "nested more deeply"),
        ("n+" * 300 + "n", "at most 500 characters"),
    ],
)
def test_bad_formulas_are_refused(index, message):
    with pytest.raises(InputError) as refusal:
        experiment(policies=[formula(index)])
    assert message in str(refusal.value)


TOKENS = [
    *VARIABLES,
    *FUNCTIONS,
    *"+-*/^(),.<[]'\"\\:=_é\0\n",
    "if",
    "else",
    "c",
    "self",
    "exec",
    "2",
    "1e9",
    "1j",
    " ",
]
HARMLESS = {
    "self",
    "arm",
    "math",
    "np",
    "float",
    "abs",
    "max",
    "split",
    "uniform",
    "normal",
    "gumbel",
    "checked_kl",
    "checked_beta",
}


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(TOKENS), max_size=9).map(" ".join) | st.text(max_size=20))
def test_any_text_is_refused_or_becomes_harmless_code(text):
    with suppress(InputError):
        formula_policy(text)
        nodes = list(ast.walk(ast.parse(ScoreTranslator().code(parse(text)))))
        assert {node.id for node in nodes if isinstance(node, ast.Name)} <= HARMLESS
        assert not any(
            node.attr.startswith("_") for node in nodes if isinstance(node, ast.Attribute)
        )


def test_a_nan_score_names_its_round_and_spares_the_others():
    session = Session(
        experiment(policies=[formula("sqrt(20 - round) + beta(1, 25 - round)"), "ucb1"])
    )
    session.go(1000)
    session.work(60)
    assert str(session.failures[0]) == (
        "formula: round 21: the score of arm A is not a number (part_1 = nan)"
    )
    broken, sound = session.tracks
    assert (broken.end, sound.reached, session.cursor) == (20, 1000, 1000)
    assert (broken.rows(19, 22)["arm"] >= 0).tolist() == [True, True, False, False]
    assert broken.explain(20).failure is None
    why = broken.explain(500)
    assert (why.round, why.focus) == (21, 0)
    assert np.isnan(why.terms["part_1"]).all()
    assert np.isfinite(why.terms["part_2"]).all()


def test_a_choice_that_cannot_be_replayed_is_not_explained(write):
    body = "    def score(self, arm):\n        import random\n        return random.random()\n"
    played = track([0.5] * 50, file.load(write(body, compiled=False)).kind)
    sentences = [explanations.sentence(played.explain(round)) for round in range(1, 20)]
    assert any(each.startswith("It chose another arm when") for each in sentences)


@pytest.fixture
def write(tmp_path):
    def make(body, compiled=True):
        (path := tmp_path / "mine.py").write_text(f"class Mine:\n    compiled = {compiled}\n{body}")
        return path

    return make


def test_the_template_runs_alike_compiled_and_uncompiled(tmp_path):
    logs = []
    for compiled in ("True", "False"):
        path = tmp_path / "hot_hand.py"
        path.write_text(
            file.TEMPLATE.read_text().replace("compiled = True", f"compiled = {compiled}")
        )
        assert pickle.loads(pickle.dumps(kind := file.load(path))) is kind
        logs.append(log(policy="hot-hand", rounds=300))
        why = track([1, 0], "hot-hand").explain(4)
        assert why.terms["heat"].tolist() == [0.04, 0]
        assert "with a streak of 2" in explanations.sentence(why)
    assert np.array_equal(*logs)


def test_an_experiment_cannot_load_a_file_by_naming_it(cli, write, tmp_path):
    path = write(
        "    def score(self, arm):\n        print('round', self.round)\n        return arm\n", False
    )
    study = save(Source(document([0, 1], ["mine"], rounds=2, runs=1)), tmp_path / "study.toml").path
    assert "Add Policy File or --policy-file" in cli("run", study, fails=True)
    out = json.loads(cli("run", study, "--policy-file", path, "--json", quiet=False))
    assert out["policies"][0]["pulls"] == [0, 2]


ENDLESS = """    def score(self, arm):
        x = 1.0
        while self.round == 7:
            x += 1
        return x
"""
OUTSIDE = """    def score(self, arm):
        return self.mean[arm + (self.round == 7) * 10**9]
"""
BAD_PICK = """    def score(self, arm):
        return 0
    def pick(self):
        self.arm = self.round - 1
"""


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        (ENDLESS, "line 5, round 7: a loop or a recursion may never end"),
        (OUTSIDE, "line 4, round 7: index 1e+09 is outside 0 to 4"),
        (BAD_PICK, "round 6: pick chose arm 5"),
    ],
    ids=["endless", "outside", "pick"],
)
def test_a_fault_is_shown_with_its_place(cli, write, body, message, compiled):
    assert f"mine: run 1, {message}" in cli(
        "run", "five-slots", "--policy-file", write(body, compiled), fails=True, quiet=False
    )


def test_errors_name_their_lines(cli, write):
    def message(body, compiled=True):
        return cli(
            "run", "five-slots", "--policy-file", write(body, compiled), fails=True, quiet=False
        )

    start = "    def score(self, arm):\n        "
    assert "line 4, round 3: ZeroDivisionError" in message(
        start + "return 1 // (3 - self.round)\n", False
    )
    assert "line 4: it cannot be compiled" in message(start + "return arm + 'x'\n")
    assert 'line 4: "sqrt" is not defined' in message(start + "return sqrt(arm)\n")
    assert 'line 4: there is no self.meen. Did you mean "mean"?' in message(
        start + "return self.meen[arm]\n"
    )
    assert "line 4: this works only uncompiled" in message(start + "print(arm)\n        return 1\n")
    assert "line 4: score cannot change self.n" in message(
        start + "self.n[arm] = 0\n        return 1\n"
    )
    assert "line 4" in message(start + "return (\n")
    assert "line 5: score must return" in message(start + "if arm: return 1\n        x = 2\n")
    assert "line 4, round 1: a loop or a recursion may never end" in message(
        start + "while True:\n            if arm > 9: return 1\n"
    )
    assert "line 5: outside the methods" in message(start + "return 1\nwhile True: pass\n")
    assert "built-in kind" in message("    kind = 'ucb1'\n" + start + "return 1\n")


def test_a_condition_may_be_joined_and_chained_and_draws_once():
    index = "1 if 0.25 < uniform() < 0.75 and not (K < 2 or T < 2) else 0"
    why = track([0.5] * 2000, formula(index, first_pulls=False), rounds=2).explain(1)
    # A second draw for the second comparison would give 0.75 squared.
    assert why.terms["score"].mean() == pytest.approx(0.5, abs=0.035)


def test_a_draw_in_a_condition_is_the_same_draw_as_outside_one():
    def pulls(index):
        return result([0.5] * 2, formula(index, first_pulls=False, ties="first"), runs=8).pulls

    # Both are 1 for a draw above 0.5, and otherwise 0.
    steep = "max(0, min(1, (beta(2, 2) - 0.5) * 1e200))"
    assert pulls("1 if beta(2, 2) > 0.5 else 0").tolist() == pulls(steep).tolist()
