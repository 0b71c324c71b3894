import math

import numpy as np
import pytest
from scipy import special, stats

from core.basics.problems import InputError
from core.experiment import many_arms
from core.maths import special as ours
from core.world.distributions import ARM_KINDS
from tests.helpers import experiment, log, result, track

CASES = [
    ({"kind": "bernoulli", "p": 0.03}, stats.bernoulli(0.03)),
    ({"kind": "gaussian", "mean": -2, "sd": 3}, stats.norm(-2, 3)),
    ({"kind": "linear", "bias": 1, "sd": 0.5}, stats.norm(1, 0.5)),
    ({"kind": "logistic", "bias": 1}, stats.bernoulli(special.expit(1))),
    ({"kind": "uniform", "low": -1, "high": 4}, stats.uniform(-1, 5)),
    ({"kind": "beta", "a": 0.4, "b": 3}, stats.beta(0.4, 3)),
    ({"kind": "beta", "a": 5, "b": 2}, stats.beta(5, 2)),
    *(
        ({"kind": "binomial", "n": n, "p": p}, stats.binom(n, p))
        for n, p in [(12, 0.3), (20, 0.5), (500, 0.93), (10**9, 1e-9), (10**9, 0.4)]
    ),
    *(({"kind": "poisson", "mean": m}, stats.poisson(m)) for m in (0.2, 9.9, 10, 1e9)),
    ({"kind": "exponential", "mean": 7}, stats.expon(scale=7)),
    *(({"kind": "gamma", "shape": k, "scale": 2}, stats.gamma(k, scale=2)) for k in (0.1, 1, 40)),
    ({"kind": "lognormal", "mu": 1, "sigma": 0.7}, stats.lognorm(0.7, scale=math.e)),
    ({"kind": "pareto", "shape": 2.5, "scale": 3}, stats.pareto(2.5, scale=3)),
    (
        {"kind": "discrete", "values": [5, 0, 9, 2], "weights": [1, 6, 0, 3]},
        stats.rv_discrete(values=([0, 2, 5], [0.6, 0.3, 0.1])),
    ),
]


@pytest.mark.parametrize(("arm", "reference"), CASES, ids=[str(arm) for arm, _ in CASES])
def test_each_kind_pays_as_scipy_says(arm, reference):
    played = track([arm], "round-robin", rounds=200_000)
    rewards = played.rows(1, 200_000)["reward"]
    levels = np.r_[0.0002, 0.002, np.linspace(0.02, 0.98, 49), 0.998, 0.9998]
    edges = np.unique(reference.ppf(levels))
    edges = edges[reference.cdf(edges) < 1 - 1e-9]
    counts = np.bincount(np.searchsorted(edges, rewards), minlength=len(edges) + 1)
    assert (
        stats.chisquare(counts, np.diff(np.r_[0, reference.cdf(edges), 1]) * len(rewards)).pvalue
        > 1e-4
    )
    [declared] = played.world.arms[0].typical
    assert (played.truth(1)[0], declared.deviation()) == pytest.approx(
        (reference.mean(), reference.std())
    )
    assert declared.support() == pytest.approx(reference.support())


def test_all_kinds_are_covered_and_mix():
    arms = [*{arm["kind"]: arm for arm, _ in CASES}.values(), {"kind": "constant", "value": 2.5}]
    assert {arm["kind"] for arm in arms} == set(ARM_KINDS)
    assert log(arms, "round-robin", rounds=len(arms))["reward"][-1] == 2.5


@pytest.mark.parametrize("kind", many_arms.mean_keys())
def test_a_kind_that_is_made_from_its_mean_has_that_mean(kind):
    [arm] = experiment(many_arms.one_best(kind, 1, 0.1, 0.375)).world.arms
    assert arm.typical[0].expectation() == 0.375


@pytest.mark.parametrize(
    ("arm", "message"),
    [
        ({"kind": "pareto", "shape": 1, "scale": 1}, "no finite mean"),
        ({"kind": "uniform", "low": 2, "high": 1}, "above high"),
        (
            {"kind": "uniform", "low": {"draw": "uniform", "low": 0, "high": 2}, "high": 1},
            "above high",
        ),
        ({"kind": "discrete", "values": [1, 2], "weights": [1]}, "2 values but 1 weights"),
        ({"kind": "discrete", "values": [1], "weights": [0]}, "above 0"),
        (
            {"kind": "gamma", "shape": 1, "scale": 1, "drift": {"kind": "walk", "sd": 1}},
            "a p or a mean",
        ),
    ],
)
def test_impossible_arms_are_refused(arm, message):
    with pytest.raises(InputError, match=message):
        experiment([arm])


def test_parameters_are_drawn_afresh_for_each_run_and_arm():
    arm = {"kind": "constant", "value": {"draw": "beta", "a": 2, "b": 5}, "count": 2}
    one, two = (result([arm], "round-robin", rounds=rounds, runs=5000).reward for rounds in (1, 2))
    assert stats.kstest(one, stats.beta(2, 5).cdf).pvalue > 1e-4
    assert abs(np.corrcoef(one, two - one)[0, 1]) < 4 / math.sqrt(5000)


def test_a_second_parameter_or_a_list_can_change():
    binomial = {"kind": "binomial", "n": 4, "p": 0, "drift": {"kind": "linear", "to": 1}}
    assert [track([binomial], rounds=5).truth(round)[0] for round in (1, 2, 5)] == [0, 1, 4]
    listed = {"kind": "discrete", "values": [1], "changes": [{"round": 3, "values": [7, 7]}]}
    assert log([listed], rounds=4)["reward"].tolist() == [1, 1, 7, 7]


def test_special_functions_against_scipy():
    for x in np.geomspace(1e-290, 1e290, 301):
        assert ours.log(x) == pytest.approx(math.log(x), rel=4e-16, abs=1e-16)
    for x in np.linspace(-699, 699, 301):
        assert ours.exp(x) == pytest.approx(math.exp(x), rel=1e-15)
    for x in np.geomspace(1e-6, 1e9, 50):
        assert ours.log_gamma(x) == pytest.approx(special.gammaln(x), rel=1e-14, abs=1e-13)


@pytest.mark.parametrize("mean", [0, 1e-7, 0.02, 0.5, 0.97, 1 - 1e-7])
@pytest.mark.parametrize("budget", [1e-8, 1e-3, 0.3, 20])
def test_the_kl_bound_against_bisection(mean, budget):
    low, high = mean, 1
    for _ in range(80):
        q = (low + high) / 2
        low, high = (
            (low, q)
            if special.rel_entr(mean, q) + special.rel_entr(1 - mean, 1 - q) > budget
            else (q, high)
        )
    assert ours.kl_bound(mean, budget, False) - mean == pytest.approx(
        low - mean, rel=1e-6, abs=1e-15
    )


@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), (0.5, 0.5), (2, 900), (900, 1), (3e5, 7e5), (0.01, 4)]
)
@pytest.mark.parametrize("tail", [0.5, 0.01, 1e-9])
def test_the_beta_quantile_against_scipy(a, b, tail):
    assert ours.beta_bound(a, b, tail) == pytest.approx(stats.beta.isf(tail, a, b), rel=1e-6)


def test_quick_ways_to_make_arms():
    def means(entries):
        return [arm.typical[0].expectation() for arm in experiment(entries).world.arms]

    assert means(many_arms.evenly_spaced("bernoulli", 5, 0.1, 0.9)) == [0.1, 0.3, 0.5, 0.7, 0.9]
    assert means(many_arms.one_best("poisson", 3, 2, 5)) == [2, 2, 5]
    assert all(0.2 <= p <= 0.4 for p in means(many_arms.at_random("bernoulli", 50, 0.2, 0.4)))
    for text in ("Ad\tRate\nOld\t3,5%\nNew\t4%\n", "Old\tNew\n0.035\t0.04"):
        entries = many_arms.pasted("bernoulli", text)
        assert ([e["name"] for e in entries], means(entries)) == (["Old", "New"], [0.035, 0.04])
