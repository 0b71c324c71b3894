import numpy as np
import pytest
from scipy import integrate, special, stats

from core.maths.posteriors import BetaBeliefs, NormalBeliefs


def betas(*pairs):
    return BetaBeliefs(*np.array(pairs, float).T)


def test_the_worked_example():
    assert betas((6, 16), (11, 21), (21, 31)).p_best == pytest.approx(
        [0.0944, 0.2574, 0.6482], abs=5e-5
    )


@pytest.mark.parametrize(
    "pairs",
    [
        [(1, 1), (2, 1)],
        [(1, 1), (300_000, 700_000)],
        [(30_001, 970_001), (30_200, 969_800)],
        [(3e6, 7e6), (3_002_000, 6_998_000)],
        [(0.5, 0.5), (1, 2_000_000)],
        [(0.01, 0.01), (7, 0.01)],
    ],
)
def test_two_arms_against_the_closed_form(pairs):
    (a, b), (c, d) = pairs
    i = np.arange(c)
    terms = (
        special.betaln(a + i, b + d)
        - np.log(d + i)
        - special.betaln(1 + i, d)
        - special.betaln(a, b)
    )
    assert betas(*pairs).p_best[1] == pytest.approx(np.exp(terms).sum(), abs=1e-5)


def test_wide_and_narrow_posteriors_together():
    pairs = [(1, 1), (2, 5), (400_000, 600_000), (4001, 6000), (40, 62), (2, 5)]
    arms = [stats.beta(*pair) for pair in pairs]

    def chance(arm):
        def others_below(level):
            return np.prod([other.cdf(arm.ppf(level)) for other in arms if other is not arm])

        return integrate.quad(others_below, 0, 1, points=arm.cdf([0.398, 0.4, 0.402]), epsabs=1e-6)[
            0
        ]

    assert betas(*pairs).p_best == pytest.approx([chance(arm) for arm in arms], abs=2e-5)


def test_normal_chance_and_expected_loss():
    beliefs, spread = NormalBeliefs(np.array([1e6, 1e6 + 2]), np.array([3.0, 4.0])), 5
    z = 2 / spread
    assert beliefs.p_best[1] == pytest.approx(stats.norm.cdf(z), abs=1e-5)
    loss = spread * stats.norm.pdf(z) - 2 * stats.norm.cdf(-z)
    assert beliefs.expected_loss == pytest.approx([loss + 2, loss], abs=1e-4)


def test_expected_loss_of_two_uniform_beliefs():
    assert betas((1, 1), (1, 1)).expected_loss == pytest.approx([1 / 6] * 2, abs=1e-6)


def test_one_arm_and_many_equal_arms():
    assert betas((3, 4)).p_best == pytest.approx([1])
    assert betas(*[(1, 1)] * 1000).p_best == pytest.approx([0.001] * 1000)


def test_repeated_draws_win_in_proportion():
    beliefs = betas((6, 16), (11, 21), (21, 31))
    assert beliefs.wins(200_000, np.random.default_rng(1)) / 200_000 == pytest.approx(
        beliefs.p_best, abs=0.0045
    )


@pytest.mark.parametrize("level", [1e-9, 0.025, 0.5, 0.975, 0.999])
def test_beta_quantiles_invert_the_distribution(level):
    a, b = np.array([[1000.0, 9119, 1000, 3, 0.5], [9119, 1000, 20_000, 7, 40]])
    found = BetaBeliefs(a, b).quantile(level)
    assert stats.beta.cdf(found, a, b) == pytest.approx(level, rel=1e-5)
