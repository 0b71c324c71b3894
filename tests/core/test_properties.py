"""Any valid experiment survives saving and runs; any damaged one gets a message."""

import datetime
import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.basics.problems import InputError
from core.experiment import editing, files
from core.experiment.files import Source
from core.experiment.resolve import resolve
from core.experiment.writing import AS_IT_WAS
from core.maths.parameters import Choice, Flag, Numbers, Quantity, Whole, parameters_of
from core.policies import POLICY_KINDS
from core.studies.compare import compare_study
from core.world.distributions import ARM_KINDS
from tests.helpers import document, results

# The longest look-aheads are valid, but would make each example take seconds.
COSTLY = {"depth": 20, "samples": 40, "redraws": 5}


def values(name, parameter):
    if isinstance(parameter, Whole):
        return st.integers(int(parameter.low), int(COSTLY.get(name, parameter.high)))
    if isinstance(parameter, Quantity):
        return st.floats(parameter.low, parameter.high) | st.floats(*parameter.slider)
    if isinstance(parameter, Numbers):
        return st.lists(values(name, parameter.item), min_size=3, max_size=3)
    return st.booleans() if isinstance(parameter, Flag) else st.sampled_from(parameter.options)


def entries(kinds, required):
    def entry(kind):
        usable = {
            n: p
            for n, p in parameters_of(kind).items()
            if isinstance(p, Quantity | Numbers | Flag | Choice)
        }
        fields = {name: values(name, p) for name, p in usable.items() if name != "first_pulls"}
        fixed = {"kind": st.just(kind.kind)} | (fields if required else {})
        return st.fixed_dictionaries(
            fixed, optional={"name": st.text(max_size=8)} | ({} if required else fields)
        )

    return st.sampled_from(list(kinds.values())).flatmap(entry)


RESTLESS = st.sampled_from(
    [
        {"kind": "bernoulli", "p": 0.5, "drift": {"kind": "walk", "sd": 0.3}, "count": 2},
        {
            "kind": "bernoulli",
            "p": {"draw": "beta", "a": 1, "b": 2},
            "changes": [{"round": 9, "p": 1}],
        },
        {"kind": "bernoulli", "p": 0.2, "history": {"pulls": 4, "reward": 1}},
    ]
)
BOUNDED = entries({kind: ARM_KINDS[kind] for kind in ("bernoulli", "beta")}, True) | RESTLESS
DOCUMENTS = st.fixed_dictionaries(
    {
        "rounds": st.integers(1, 60),
        "runs": st.integers(1, 3),
        "seed": st.integers(0, 2**63 - 1),
        "notes": st.text(max_size=30),
        "feedback": st.fixed_dictionaries({"batch": st.integers(1, 9), "delay": st.integers(0, 9)}),
        "arms": st.lists(BOUNDED, min_size=1, max_size=4)
        | st.lists(entries(ARM_KINDS, True), min_size=1, max_size=3),
        "policies": st.lists(entries(POLICY_KINDS, False), min_size=1, max_size=4),
    }
)


@settings(max_examples=300)
@given(DOCUMENTS, st.sampled_from(["", "# A comment\nrounds = 5\n[[arms]]\n# Another\np = 1\n"]))
def test_a_valid_experiment_survives_saving_and_runs_without_nan(made, old_text):
    text = Source(made, opened_text=old_text).toml()
    assert AS_IT_WAS not in text
    reopened = files.parse(text, "x.toml")
    assert reopened == made
    if (resolved := resolve(reopened).experiment) and resolved.policies:
        for outcome in results(resolved, 1):
            assert np.isfinite(outcome.totals).all()
            assert outcome.regret.min() >= 0


WHOLE = document(
    [
        {
            "kind": "bernoulli",
            "p": {"draw": "uniform", "low": 0, "high": 1},
            "history": {"pulls": 2, "reward": 1},
        },
        {
            "kind": "bernoulli",
            "p": 0.5,
            "drift": {"kind": "linear", "to": 1},
            "changes": [{"round": 2, "p": 0}],
        },
        {"kind": "discrete", "values": [0, 1], "weights": [1, 2], "count": 2, "name": "D"},
    ],
    ["thompson", {"kind": "formula", "index": "mean + c", "c": 1}],
    feedback={"batch": 2},
    sweep={"vary": ["rounds=5,6"]},
    branches=[
        {
            "policy": "thompson",
            "round": 2,
            "arm": "A",
            "parameters": {"alpha": 2},
            "change": {"arm": "B", "p": 1},
        }
    ],
)
JUNK = [
    None,
    -1,
    0,
    1e300,
    10**30,
    math.nan,
    True,
    "",
    "x",
    [],
    [[]],
    [1],
    [{}],
    {},
    {"x": 1},
    datetime.date.min,
]


def places(value, place=()):
    steps = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [p for step in steps for p in [(*place, step), *places(value[step], (*place, step))]]


def damaged_documents():
    assert Source(WHOLE).experiment().branches
    return [editing.assigned(WHOLE, place, junk) for place in places(WHOLE) for junk in JUNK]


def test_any_damaged_value_gets_a_message_or_still_works():
    outcomes = []
    for damaged in damaged_documents():
        try:
            outcomes.append(bool(Source(damaged).experiment().world.arms))
        except InputError as refusal:
            outcomes.append(": " in str(refusal))
    assert len(outcomes) > 800
    assert all(outcomes)


@settings(max_examples=400)
@given(st.data())
def test_any_damaged_text_gets_a_message_or_still_works(data):
    text = Source(WHOLE).toml()
    start = data.draw(st.integers(0, len(text)))
    text = (
        text[:start]
        + data.draw(st.text('[]{}=".,\n0e-x', max_size=3))
        + text[start + data.draw(st.integers(0, 20)) :]
    )
    with suppress(InputError):
        assert Source(files.parse(text, "x.toml")).experiment().policies


@pytest.mark.parametrize(
    ("past", "message"),
    [
        ({"rounds": 10**9 + 1}, "to 1,000,000,000"),
        ({"runs": 10**7 + 1}, "to 10,000,000"),
        ({"policies": [{"kind": "ucb1"}] * 101}, "the limit is 100"),
        ({"arms": [{"kind": "constant", "value": 1, "count": 10_000}] * 10_000}, "limit of 10,000"),
    ],
)
def test_input_past_a_limit_is_refused(past, message):
    with pytest.raises(InputError, match=message):
        Source(document() | past).experiment()


def test_what_would_not_fit_in_memory_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 2**33}))
    source = Source(document(rounds=10**9, feedback={"delay": 10**9}))
    with pytest.raises(InputError, match="GB of memory"):
        compare_study(source, source.experiment()).prepare()


def test_oversized_and_bottomless_files_are_refused(tmp_path):
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(2**26)
    with pytest.raises(InputError, match="limit of 32 MB"):
        files.open_experiment(tmp_path / "huge.toml")
    with pytest.raises(InputError, match="nested too deeply"):
        files.parse("a = " + "[" * 5000 + "]" * 5000, "x.toml")
