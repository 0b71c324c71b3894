"""The experiment that `import` makes behaves like the data, and agrees with the advice."""

from dataclasses import replace

import numpy as np
import pytest

from core.basics.problems import InputError
from core.data.observations import Observations
from core.experiment.files import Source, open_experiment
from core.studies.advice import advise, experiment_from
from tests.core.advice.data import counts, daily, dated, rewards
from tests.helpers import results

SUMMARY = "Variant,Visitors,Conversions\nOld,1000,30\nRed,1000,33\nNew,1000,36\n"


def document_of(data, **options):
    return experiment_from("x.csv", data, advise(data), **options)


def arms_of(data, **options):
    return Source(document_of(data, **options)).experiment().world.arms


def test_by_default_each_run_draws_its_rates(cli, tmp_path):
    (path := tmp_path / "data.csv").write_text(SUMMARY)
    cli("import", path, "-o", tmp_path / "drawn.toml")
    source = open_experiment(tmp_path / "drawn.toml")
    oracle = source.overridden(policies=[{"kind": "oracle"}], rounds=1, runs=20_000)
    assert results(oracle.experiment())[0].pulls[2] == pytest.approx(0.561, abs=0.015)
    assert "already exists" in cli("import", path, "-o", tmp_path / "drawn.toml", fails=True)

    cli("import", path, "-o", tmp_path / "fixed.toml", "--fixed", "--history")
    arm = open_experiment(tmp_path / "fixed.toml").document["arms"][2]
    assert (arm["p"], arm["history"]) == (0.036, {"pulls": 1000, "reward": 36})


def test_a_table_is_replayed_from_beside_its_experiment(cli, tmp_path):
    (path := tmp_path / "ads.csv").write_text("Ad 1,Ad 2\n1,0\n1,1\n0,0\n")
    cli("import", path, "-o", tmp_path / "ads.toml")
    source = open_experiment(tmp_path / "ads.toml")
    assert source.document["table"]["file"] == "ads.csv"


def test_a_tables_rates_are_drawn_with_the_same_prior(tmp_path):
    (tmp_path / "ads.csv").write_text("A,B\n1,0\n1,0\n0,0\n0,0\n")
    document = {
        "format": 1,
        "table": {"file": "ads.csv", "encoding": "utf-8"},
        "policies": [{"kind": "thompson"}],
    }
    rates = Source(document, tmp_path / "ads.toml").experiment().world.conversion_rates()
    assert [dict(rate.values) for rate in rates] == [{"a": 3, "b": 5}, {"a": 1, "b": 7}]


def test_an_unshown_arm_is_drawn_around_the_others_rate():
    arms = document_of(counts(A=(30, 1000), B=(50, 1000), C=(0, 0)))["arms"]
    assert [(arm["p"]["a"], arm["p"]["b"]) for arm in arms] == [(31, 994), (51, 974), (1, 24)]


def test_numeric_rewards_are_resampled_with_their_mean_and_tail():
    values = np.random.default_rng(0).lognormal(0, 2, 20_000)
    arms = arms_of(rewards(A=values, B=[1, 1, 4]), history=True)
    large, small = (arm.typical[0] for arm in arms)
    assert (large.expectation(), large.deviation()) == pytest.approx(
        (values.mean(), values.std()), rel=1e-5
    )
    assert large.support() == (values.min(), values.max())
    assert (small.values.tolist(), small.weights.tolist()) == ([1, 4], [2, 1])
    assert arms[0].history.sd == pytest.approx(values.std(ddof=1))


def test_means_and_deviations_make_normal_arms():
    trials, means, sds = np.array([[101.0, 51], [4, 5], [2, 3]])
    squares = (trials - 1) * sds**2
    data = Observations(["A", "B"], np.arange(2), trials, trials * means, squares, False, False)
    assert document_of(data)["arms"][1] == {"name": "B", "kind": "gaussian", "mean": 5, "sd": 3}
    with pytest.raises(InputError, match='"B" has no rewards'):
        document_of(replace(data, trials=trials * [1, 0], total=data.total * [1, 0]))


def test_the_best_arm_is_the_one_that_wins_within_days():
    data = daily({"A": (90, 900), "B": (12, 100)}, {"A": (2, 100), "B": (36, 900)})
    first, second = (arm.values["p"] for arm in arms_of(data, fixed=True))
    assert (first, second) == pytest.approx((0.06, 0.08))

    data = dated(rewards(A=[10, 10, 10, 0], B=[11, 1, 1, 1]), [0, 0, 0, 1, 0, 1, 1, 1])
    assert [arm.typical[0].expectation() for arm in arms_of(data)] == pytest.approx([5, 6])


def test_where_lower_is_better_the_lowest_arm_pays_most():
    rates = replace(counts(A=(40, 100), B=(45, 100)), lower_is_better=True)
    assert [arm.values["p"] for arm in arms_of(rates, fixed=True)] == pytest.approx([0.6, 0.55])
    times = replace(rewards(A=[2, 4], B=[5, 7]), lower_is_better=True)
    assert [arm.typical[0].expectation() for arm in arms_of(times)] == [-3, -6]


def test_a_plan_says_what_the_import_made_of_the_counts(cli, tmp_path):
    rows = "1,Old,900,90\n1,New,100,9\n2,Old,100,12\n2,New,900,80\n"
    (path := tmp_path / "data.csv").write_text("day,variant,visits,bounces\n" + rows)
    cli("import", path, "--lower-is-better", "-o", tmp_path / "test.toml", quiet=False)
    said = cli("plan", tmp_path / "test.toml", "--runs", 100, "--days", 2)
    # Each arm overlaps the other in 180 trials, where a steady split would give 500.
    assert "on top of the 720 so far" in said
    assert "2,000 rewards" in said
    assert "worth 720 independent trials" in said
    assert "conversions are thus the trials without that outcome" in said
