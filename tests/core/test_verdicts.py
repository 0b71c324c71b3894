"""How often a sentence names the wrong winner, on the cases most likely to fool it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core.batch.results import Result
from core.batch.verdicts import Comparison, Contestant, Judge, compare
from core.experiment.files import Source, open_example, save
from core.output.verdicts import comparison_verdict, difference_words
from tests.helpers import document, experiment, results, standard_error, table_file


def commits_after(pulls):
    return {"kind": "explore-then-commit", "pulls_each": pulls, "name": "risky"}


SOMETIMES_GREAT = {"kind": "bernoulli", "p": {"draw": "beta", "a": 0.004, "b": 1}}
# In each, the first policy has less regret in most runs, and yet more on average.
TRAPS = {
    "a rare wrong commitment": ([0.8, 0.2], [commits_after(7), "kl-ucb"], 3000),
    "a rare unlucky start": (
        [{"kind": "gaussian", "mean": mean, "sd": 1} for mean in (0, 3.6)],
        [commits_after(1), commits_after(2) | {"name": "steady"}],
        1000,
    ),
    "an arm that is rarely the best": (
        [{"kind": "constant", "value": 0.01}, SOMETIMES_GREAT],
        [
            {"kind": "epsilon-greedy", "epsilon": 0, "ties": "first"},
            {"kind": "epsilon-greedy", "epsilon": 0.05, "ties": "first"},
        ],
        1000,
    ),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_rare_failures_name_the_wrong_policy_at_most_5_times_in_100(trap):
    arms, policies, rounds = TRAPS[trap]
    risky, steady = results(experiment(arms, policies, rounds=rounds, runs=40_000))
    gain = risky.regret - steady.regret
    assert np.median(gain) < 0 < gain.mean() - 3 * standard_error(gain)
    assert compare([risky, steady]).winner == steady.job.policy.name

    # Runs are independent, so a sample of them is as good as another seed.
    random = np.random.default_rng(0)
    for size in (10, 100, 1000):
        samples = (random.integers(risky.runs, size=size) for _ in range(400))
        winners = [
            compare([replace(each, totals=each.totals[:, runs]) for each in (risky, steady)]).winner
            for runs in samples
        ]
        assert winners.count(risky.job.policy.name) <= 0.05 * len(winners)


def test_a_lead_in_the_mean_alone_is_told_as_that():
    # b gains 1 in 240 runs and loses 54 in 60, which is 10 a run on average.
    a = Contestant("a", np.full(300, 5.0), stake=10_000)
    b = Contestant("b", np.repeat([4.0, 59.0], [240, 60]), stake=10_000)
    comparison = Comparison([a, b], 0.05, Judge.REGRET)
    assert comparison_verdict(comparison).sentence.startswith(
        "a has the lowest mean regret, by 10, though it had less only in 60 of 300 runs against b. "
        "300 runs are too few to rule out"
    )
    assert difference_words(comparison.leads[0]) == "ahead on average, but in only 60 of 300 runs"


def test_a_lead_that_only_a_rare_failure_could_undo_is_told_as_it_was_seen():
    policies = [commits_after(20), commits_after(21) | {"name": "steady"}]
    verdict = comparison_verdict(compare(results(experiment([1, 0], policies, runs=100))))
    # The unseen chance is about ln 40 / runs, and must be under 1 / 1,000: 3,690 runs.
    assert verdict.sentence == (
        "risky had less regret in 100 of 100 runs against steady, but that is too few runs to rule "
        "out a rare, very bad one. If the lead holds, 5,000 runs would settle it."
    )
    assert compare(results(experiment([1, 0], policies, runs=5000))).winner == "risky"


@pytest.mark.parametrize(
    ("arms", "stake"),
    [
        ([0.2, 0.7, 0.5], 500),
        ([0.5, {"kind": "bernoulli", "p": {"draw": "uniform", "low": 0.1, "high": 0.4}}], 400),
        ([0.5, {"kind": "bernoulli", "p": 0.5, "drift": {"kind": "walk", "sd": 0.1}}], 1000),
        (
            [0, {"kind": "bernoulli", "p": {"draw": "beta", "a": 30, "b": 970}}],
            1000 * stats.beta.isf(1e-9, 30, 970),
        ),
    ],
)
def test_a_failure_is_sized_by_the_worst_that_a_run_could_do(arms, stake):
    comparison = compare(results(experiment(arms, ["ucb1", "thompson"], runs=10)))
    assert comparison.leads[0].lead.stake == pytest.approx(stake, rel=1e-4)


def test_where_nothing_bounds_it_by_always_pulling_the_worst_arm():
    drawn = {"kind": "gaussian", "mean": {"draw": "normal", "mean": 0, "sd": 1}, "sd": 1}
    [outcome] = results(experiment([drawn | {"count": 2}], rounds=10, runs=10_000))
    # Two standard normals lie 2 / sqrt(pi) apart on average, with an sd of 0.853.
    stake = compare([outcome]).contestants[0].stake
    assert stake == pytest.approx(20 / np.sqrt(np.pi), abs=4 * 8.53 / 100)


def test_twins_and_tiny_samples_have_no_winner():
    twins = comparison_verdict(compare(results(experiment(policies=["ucb1", "ucb1"]))))
    assert twins.sentence.endswith("ucb1 and ucb1 #2 had the same regret in all 100 runs.")
    few = compare(results(experiment([0, 1], ["oracle", "uniform"], runs=9)))
    assert (few.winner, comparison_verdict(few).runs_needed) == (None, 10)


def test_no_verdict_leaves_out_a_policy():
    *done, slow = results(experiment(policies=["uniform", "thompson", "gittins"], rounds=200))
    assert compare(done).winner == "thompson"
    comparison = compare([*done, Result.empty(slow.job)])
    assert (comparison.winner, comparison.differences) == (None, [])
    assert "no run of gittins has finished" in comparison_verdict(comparison).sentence


@pytest.mark.parametrize(
    ("example", "winner"),
    [
        ("five-slots", "thompson"),
        ("bayes-optimal", "bayes-optimal"),
        ("changing-arms", "glr-kl-ucb"),
        ("find-or-earn", "thompson"),
        ("late-rewards", "thompson"),
        ("sutton-barto-2-2", "epsilon-greedy 0.1"),
        ("sutton-barto-2-3", "optimistic greedy"),
        ("sutton-barto-2-4", "ucb1"),
        ("sutton-barto-2-6", "ucb1"),
    ],
)
def test_the_winner_in_an_examples_notes_is_its_verdict(example, winner):
    assert compare(results(open_example(example).experiment())).winner == winner


@pytest.fixture
def sweep(cli, tmp_path):
    def run(vary, *arguments, **settings):
        path = save(Source(document(*arguments, **settings)), tmp_path / "sweep.toml").path
        return json.loads(cli("sweep", path, "--vary", vary, "--json", quiet=False))

    return run


def test_the_horizon_example_shows_ucb1_overtaking(cli):
    out = json.loads(cli("sweep", "horizon", "--json"))
    winners = [point["winner"] for point in out["points"]]
    assert (winners[3], winners[-1]) == ("epsilon-greedy 0.1", "ucb1")
    assert out["verdict"].startswith("Least regret: epsilon-greedy 0.1 at rounds = ")


def test_a_sweep_names_no_setting_in_a_tie_or_in_a_trap(sweep):
    assert sweep("ucb1.c=1,2", [0.5, 0.5])["verdict"].startswith("Too close to call")
    trapped = sweep("risky.pulls_each=4,12", [0.9, 0.1], [commits_after(4)], rounds=20_000, runs=20)
    assert "too few runs to rule out" in trapped["verdict"]


def test_a_sweep_of_equal_policies_names_a_winner_anywhere_at_most_5_times_in_100(sweep):
    # With no feedback, each pulls every arm equally often, by a different use of its luck.
    policies, late = ["uniform", "thompson", "epsilon-greedy"], {"delay": 100}
    alarms = 0
    for seed in range(60):
        out = sweep("rounds=1:8:8", [0, 1], policies, feedback=late, runs=500, seed=seed)
        alarms += any(point["winner"] for point in out["points"])
    assert stats.binomtest(alarms, 60, 0.05, alternative="greater").pvalue > 0.01


@pytest.mark.parametrize(("name", "group"), [({}, "A-C"), ({}, "A–C"), ({"name": "Ad"}, "Ad")])
def test_a_sweep_can_move_a_whole_group(sweep, name, group):
    arms = [{"kind": "bernoulli", "p": 0, "count": 3} | name]
    out = sweep(f"arms.{group}.p=1", arms, ["round-robin"], rounds=30)
    assert (out["points"][0]["policies"][0]["reward"]["mean"], out["notes"]) == (30, [])


def test_a_single_member_says_that_it_is_one(sweep):
    arms = [{"kind": "bernoulli", "p": 0, "count": 3}]
    out = sweep("arms.B.p=1", arms, ["round-robin"], rounds=30)
    assert out["points"][0]["policies"][0]["reward"]["mean"] == 10
    assert out["notes"] == [
        "arms.B.p moves only B, which is one of a group. arms.A-C.p moves them all."
    ]


def test_a_sweep_reads_numbers_as_people_type_them(sweep):
    out = sweep("rounds=1,000; ２.０００", runs=1)
    assert [point["values"]["rounds"] for point in out["points"]] == [1000, 2000]


WEARING = [
    {"kind": "constant", "value": "0.9 if idle > 1 else 0.3"},
    {"kind": "constant", "value": 0.25},
]


def test_where_arms_wear_out_the_verdict_goes_by_reward(cli, tmp_path):
    """The oracle pulls the tired arm for ever, with no regret. Taking turns earns nearly double."""
    save(Source(document(WEARING, ["oracle", "round-robin"], rounds=100)), tmp_path / "e.toml")
    record = json.loads(cli("run", tmp_path / "e.toml", "--json", quiet=False))
    assert [policy["regret"]["mean"] for policy in record["policies"]] == pytest.approx([0, 2.5])
    assert (record["winner"], record["judged_by"]) == ("round-robin", "reward")
    assert record["verdict"].startswith("round-robin has the most reward: 26.9 more than")
    swept = cli("sweep", tmp_path / "e.toml", "--vary", "rounds=50,100", quiet=False)
    assert "Most reward: round-robin at rounds = 50 to 100." in swept


def test_a_sweep_never_ranks_one_world_against_another(cli, tmp_path):
    save(Source(document([0.1, 0.9], ["epsilon-greedy"], runs=400)), tmp_path / "e.toml")
    axes = "--vary", "epsilon-greedy.epsilon=0.3,1", "--vary", "rounds=200,400"
    said = cli("sweep", tmp_path / "e.toml", *axes)
    assert "Least regret: epsilon-greedy.epsilon = 0.3 at rounds = 200 to 400." in said


def test_a_sweep_names_the_setting_at_which_a_policy_fails(cli, tmp_path):
    policy = {"kind": "formula", "name": "mine", "index": "sqrt(c) + mean", "c": 1}
    save(Source(document(policies=[policy], runs=2)), tmp_path / "e.toml")
    said = cli("sweep", tmp_path / "e.toml", "--vary", "mine.c=1,-1", fails=True)
    assert "mine: at mine.c = −1, run " in said


ONE_IN_20_000 = [0.99995, 0.00005]
WHALES = {"name": "who", "kind": "category", "values": ["usual", "whale"], "weights": ONE_IN_20_000}
JACKPOTS = {
    "a prize": {
        "arms": [
            {"kind": "gaussian", "mean": "1 + 0.1 * exp(-pulls / 50)", "sd": 0.5},
            {"kind": "discrete", "values": [0.5, 20_000], "weights": ONE_IN_20_000},
        ]
    },
    "a visitor": {
        "features": [WHALES],
        "arms": [
            {"kind": "gaussian", "mean": 1, "sd": 0.5},
            {"kind": "gaussian", "mean": '20000 if who == "whale" else 0.5', "sd": 0.5},
        ],
    },
}


@pytest.mark.parametrize("jackpot", JACKPOTS)
def test_a_jackpot_that_no_run_has_met_names_no_wrong_winner(jackpot):
    """The second arm is worth 1.5 a pull, so uniform is the better, though it seldom looks so."""
    policies = [{"kind": "ucb1", "scale": 1, "name": "ucb1"}, "uniform"]
    made = (
        experiment(policies=policies, rounds=200, runs=100, seed=seed, **JACKPOTS[jackpot])
        for seed in range(20)
    )
    comparisons = [compare(results(each)) for each in made]
    assert sum(each.ranking[0].name == "ucb1" for each in comparisons) >= 5
    assert "ucb1" not in [each.winner for each in comparisons]


def test_a_verdict_on_a_table_says_that_it_is_about_those_rows(tmp_path):
    table = {"file": str(table_file(tmp_path, [[1, 0]] * 200))}
    made = Source(
        {"table": table, "policies": [{"kind": "ucb1"}, {"kind": "uniform"}]}
    ).experiment()
    assert "holds for this table's rows" in comparison_verdict(compare(results(made))).sentence
