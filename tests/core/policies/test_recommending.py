"""The arm that a policy names at the end, which "picks best" counts."""

import pytest

from core.policies.own import file
from tests.helpers import result

# A is the best for 70 rounds of 100, and then B is.
SWAPPING = [{"kind": "bernoulli", "p": 0.9, "changes": [{"round": 71, "p": 0.1}]}, 0.5]
TIMED = """\
class Timed:
    compiled = {compiled}
    switch = 71

    def score(self, arm):
        return arm if self.round >= self.switch else -arm
"""
RECOMMEND = "\n    def recommend(self):\n        return {}\n"


@pytest.fixture
def picks_best(tmp_path):
    def play(more="", arms=SWAPPING, compiled=False, **parameters):
        (tmp_path / "timed.py").write_text(TIMED.format(compiled=compiled) + more)
        file.load(tmp_path / "timed.py")
        return result(arms, {"kind": "timed", **parameters}, rounds=100, runs=2).picks_best

    yield play
    file.unload("timed")


@pytest.mark.parametrize(("switch", "share"), [(71, 1), (95, 1), (97, 0)])
def test_where_arms_move_it_is_the_most_pulled_of_the_last_tenth(picks_best, switch, share):
    assert picks_best(switch=switch) == share


def test_pulls_from_before_the_last_change_do_not_count(picks_best):
    late = [SWAPPING[0] | {"changes": [{"round": 98, "p": 0.1}]}, 0.5]
    assert picks_best(arms=late, switch=98) == 1


def test_where_arms_stay_it_is_the_most_pulled_of_all(picks_best):
    assert picks_best(arms=[0.9, 0.5]) == 1


@pytest.mark.parametrize("compiled", [False, True])
def test_a_file_can_recommend_and_sees_all_its_pulls(picks_best, compiled):
    assert picks_best(RECOMMEND.format("0 if self.pulls[0] == 70 else 1"), compiled=compiled) == 0


def test_a_recommendation_must_be_an_arm(cli, tmp_path):
    (tmp_path / "timed.py").write_text(TIMED.format(compiled=False) + RECOMMEND.format(5))
    options = "--runs", 1, "--rounds", 10, "--policy-file", tmp_path / "timed.py"
    assert "recommend gave 5" in cli("run", "five-slots", *options, fails=True, quiet=False)


@pytest.mark.parametrize(
    "more",
    [
        "\n    recommend = 0\n",
        RECOMMEND.format(0) + "\n    def prepare(self):\n        self.recommend()\n",
    ],
)
def test_a_file_that_uses_the_name_for_something_else_keeps_it(picks_best, more):
    assert picks_best(more) == 1
