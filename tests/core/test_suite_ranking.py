"""One ranking over several problems: its values, its fairness, and how often it is wrong."""

from math import comb

import numpy as np
import pytest

from core.batch.ranking import Rank, Ranking, rank
from core.batch.verdicts import Comparison, Contestant, Judge
from core.maths.evidence import RISK


def ranking(*problems, names="ABC", failed=()):
    """Each problem gives the losses of those that ran on it: one number, or one for each run."""
    comparisons = []
    for losses in problems:
        field = [Contestant(name, np.zeros(200) + each, 1.0) for name, each in losses.items()]
        risk = RISK / len(problems) / max(comb(len(field), 2), 1)
        comparisons.append(Comparison(field, risk, Judge.REGRET))
    return rank(list(names), comparisons, failed)


def mean_ranks(made):
    return {each.name: pytest.approx(each.mean_rank) for each in made.standings}


def test_with_no_misfits_it_is_the_usual_mean_rank():
    # The ranks are A 1, 1, 3; B 2, 2.5, 1; and C 3, 2.5, 2.
    made = ranking({"A": 1, "B": 2, "C": 3}, {"A": 1, "B": 5, "C": 5}, {"A": 9, "B": 1, "C": 2})
    assert mean_ranks(made) == {"A": 5 / 3, "B": 5.5 / 3, "C": 7.5 / 3}
    assert [(each.name, each.wins) for each in made.standings] == [("A", 2), ("B", 1), ("C", 0)]


@pytest.mark.parametrize("skipper", "ABC")
def test_skipping_moves_nobody_where_the_order_is_always_the_same(skipper):
    full = {"A": 1, "B": 2, "C": 3}
    rest = {name: loss for name, loss in full.items() if name != skipper}
    made = ranking(full, rest, rest, rest)
    assert mean_ranks(made) == {"A": 1, "B": 2, "C": 3}
    assert {each.name: each.problems for each in made.standings}[skipper] == 1


def test_a_problem_with_no_rival_earns_nothing():
    made = ranking({"A": 1, "B": 2}, {"B": 0}, {"B": 0}, names="AB")
    assert mean_ranks(made) == {"A": 1, "B": 2}
    assert made.standings[1].wins == 0


def test_one_that_ran_on_nothing_comes_last_and_moves_nobody():
    made = ranking({"B": 2, "C": 1})
    assert [(each.name, each.problems) for each in made.standings] == [("C", 1), ("B", 1), ("A", 0)]
    assert [each.mean_rank for each in made.ranked] == [1, 2]
    assert made.winner == "C"


def test_skipping_cannot_make_a_winner():
    full, rest = {"A": 1, "B": 2, "C": 3}, {"B": 2, "C": 3}
    narrow = ranking(full, rest, rest)
    assert (narrow.standings[0].name, narrow.winner) == ("A", None)
    assert ranking(full, full, full, full, rest).winner == "A"  # Even were it last on the fifth.


def test_the_order_on_the_common_problems_is_kept_too():
    made = ranking({"A": 2, "B": 1, "C": 3}, {"A": 1, "B": 2}, {"A": 1, "B": 2})
    assert [each.name for each in made.standings] == ["A", "B", "C"]
    assert (made.common_problems, made.common_order) == (1, ["B", "A", "C"])


def test_a_lead_within_the_noise_widens_the_range():
    noise = np.tile([-1.0, 1.0], 100)
    made = ranking({"A": 1 + noise, "B": 1.01, "C": 9})
    first, second, third = made.standings
    assert [(each.best_rank, each.worst_rank) for each in made.standings] == [
        (1, 2),
        (1, 2),
        (3, 3),
    ]
    assert (made.close_to(first), made.close_to(third), made.winner) == ([second], [], None)


@pytest.mark.parametrize(
    "means",
    [
        [(0, 0)],  # The hardest case: one claim has the whole risk.
        [(0, 0, 0)] * 6,
        [(0, 0, 3)] * 6,
        [(0, 3), (3, 0), (0, 0)],
    ],
)
def test_equal_policies_are_seldom_given_a_win(means):
    """A and B are equal overall, and on each problem where their means are."""
    generator, suites, wrong = np.random.default_rng(0), 200, 0
    for _ in range(suites):
        problems = [
            {name: generator.normal(mean, 10, 200) for name, mean in zip("ABC", row, strict=False)}
            if row[0] == row[1]
            else dict(zip("AB", row, strict=True))
            for row in means
        ]
        made = ranking(*problems)
        true_wins = sum(row[0] != row[1] for row in means)
        wrong += bool(made.winner) or sum(each.wins for each in made.standings) > true_wins
    assert wrong / suites <= RISK


def test_failing_is_coming_last_where_not_fitting_is_not():
    problems = {"A": 1, "B": 2, "C": 3}, {"B": 2, "C": 3}, {"B": 2, "C": 3}
    assert mean_ranks(ranking(*problems)) == {"A": 1, "B": 2, "C": 3}
    # The ranks are A 1, 3, 3; B 2, 1, 1; and C 3, 2, 2.
    made = ranking(*problems, failed=[[], ["A"], ["A"]])
    assert mean_ranks(made) == {"A": 7 / 3, "B": 4 / 3, "C": 7 / 3}
    assert made.winner == "B"


def test_one_that_is_surely_below_any_other_cannot_be_first():
    ranges = {"A": (1.5, 1, 2.8), "B": (1.8, 1, 2.2), "C": (2.7, 2.5, 3)}
    made = Ranking([Rank(name, *ranks, 9, 0) for name, ranks in ranges.items()], None, 9, [])
    assert [each.name for each in made.could_be_first] == ["A", "B"]
