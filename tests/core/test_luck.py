import numpy as np
import pytest
from scipy import stats

from core.maths import luck
from core.plan.draws import binomials
from tests.helpers import known, log, track

SIGNIFICANCE = 1e-4


def test_split_is_splitmix64():
    # The first outputs of the reference generator from state 0.
    outputs = luck.split(np.zeros(3, np.uint64), np.arange(1, 4))
    assert outputs.tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_uniform_never_reaches_its_ends():
    assert 0 < luck.uniform(np.uint64(0)) < luck.uniform(np.uint64(2**64 - 1)) < 1


def test_ziggurat_layers_have_equal_areas():
    areas = luck.EDGES[1:-1] * np.diff(luck.HEIGHTS[1:])
    assert areas == pytest.approx(luck.EDGES[0] * luck.HEIGHTS[1], rel=1e-8)


def test_neighbouring_seeds_share_no_runs():
    keys = [luck.run_keys(seed, range(1, 50_001)) for seed in (0, 1, 2, 3)]
    assert len(np.unique(keys)) == 200_000


def test_normal_is_right_in_the_body_and_the_tails():
    draws = log([{"kind": "gaussian", "mean": 0, "sd": 1}], rounds=3_000_000)["reward"]
    assert stats.kstest(draws, "norm").pvalue > SIGNIFICANCE
    edges = np.array([-np.inf, -4.4, -luck.TAIL, -3.5, -2, 0, 2, 3.5, luck.TAIL, 4.4, np.inf])
    expected = np.diff(stats.norm.cdf(edges)) * len(draws)
    assert stats.chisquare(np.histogram(draws, edges)[0], expected).pvalue > SIGNIFICANCE
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 4 / np.sqrt(len(draws))


@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), (1.01, 3), (2, 50), (0.5, 0.5), (0.02, 2), (3, 0.4), (1e6, 3e6)]
)
def test_thompson_draws_follow_the_beta_distribution(a, b):
    arms = [known(0, 0) | {"count": 2000}]
    played = track(arms, {"kind": "thompson", "alpha": a, "beta": b}, feedback={"delay": 50})
    draws = np.concatenate([played.explain(round).scores for round in range(1, 41)])
    assert stats.kstest(draws, stats.beta(a, b).cdf).pvalue > SIGNIFICANCE


def test_tiny_beta_parameters_give_fair_coins_and_no_nan():
    played = track(
        [known(0, 0) | {"count": 4000}], {"kind": "thompson", "alpha": 1e-6, "beta": 1e-6}
    )
    assert played.explain(1).scores.mean() == pytest.approx(0.5, abs=4 * 0.5 / np.sqrt(4000))


@pytest.mark.parametrize(
    ("n", "p"),
    [
        (40, 0.3),
        (10**7, 0.03),
        (10**7 + 1, 0.5),
        (10**12, 0.03),
        (10**12, 3e-12),
        (10**12, 4e-11),
        (10**12, 1 - 1e-9),
        (10**15, 4e-14),  # Far past any plan, so that rounding would be plain to see.
    ],
)
def test_large_binomials_follow_their_distribution(n, p):
    count, exact = 1_000_000, stats.binom(n, p)
    draws = binomials(luck.run_keys(1, range(count)), np.full(count, n), np.full(count, p))
    cuts = np.unique(np.floor(exact.mean() + exact.std() * np.linspace(-3.5, 3.5, 29)).clip(0, n))
    expected = count * np.diff([0, *exact.cdf(cuts), 1])
    assert stats.chisquare(np.bincount(cuts.searchsorted(draws)), expected).pvalue > SIGNIFICANCE
