"""Time travel, breakpoints, branches and the user's own play."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.engine.simulation import Simulation
from core.live import track as track_module
from core.live.breakpoints import Breakpoint, Condition
from core.live.game import Game
from core.live.session import Session
from core.output import explanations
from core.policies.run import Reason
from tests.helpers import experiment, known, results, track

THREE = ({"kind": "epsilon-greedy", "epsilon": 0.05}, "ucb1", "thompson")
RESTLESS = [
    {"kind": "bernoulli", "p": 0.5, "drift": {"kind": "walk", "sd": 0.02}},
    {"kind": "bernoulli", "p": 0.3, "changes": [{"round": 700, "p": 0.9}]},
    {"kind": "bernoulli", "p": 0.4, "drift": {"kind": "linear", "to": 0.1}},
]


def arrive(session, goal, breakpoints=(), seconds=1.0):
    session.go(goal, breakpoints)
    while session.busy:
        session.work(seconds)
    return session.cursor


def straight(made, policy, until, branch=None):
    simulation = Simulation(made.world, policy, range(1, 2), branch)
    return simulation.record(until).log, simulation


@given(st.lists(st.integers(0, 20_000) | st.sampled_from(["reset", "back", "step"]), max_size=12))
def test_any_way_to_a_round_ends_in_the_same_state(moves):
    branch = {"policy": "ucb1", "round": 9000, "arm": "C", "parameters": {"c": 0.1}}
    made = experiment(
        RESTLESS, THREE, rounds=20_000, feedback={"batch": 7, "delay": 3}, branches=[branch]
    )
    session = Session(made)
    for move in moves:
        if move == "reset":
            session.reset()
        else:
            arrive(
                session, {"back": session.cursor - 1, "step": session.cursor + 1}.get(move, move)
            )
        session.tracks[2].explain(session.cursor)
    for each in session.tracks:
        log, simulation = straight(made, each.policy, session.cursor, each.branch)
        state = each.explain(session.cursor).after.memory
        assert state.tobytes() == simulation.peek().policy.memory.tobytes()
        assert np.array_equal(each.rows(0, session.cursor)[1:], log)


def test_thinned_checkpoints_and_overview_stay_right(monkeypatch):
    monkeypatch.setattr(track_module, "CHECKPOINT_BYTES", 1)
    monkeypatch.setattr(track_module, "CHECKPOINT_SECONDS", 1e-9)
    made = experiment(policies=["thompson"], rounds=100_001)
    session = Session(made)
    arrive(session, 100_001, seconds=0.0001)
    [played], (log, _) = session.tracks, straight(made, made.policies[0], 100_001)
    assert played.stride == 8
    assert np.array_equal(played.overview, log[7::8])
    assert np.array_equal(played.rows(54_321, 54_400), log[54_320:54_400])


def expected_hits(condition, log, other):
    """The rounds on which each condition holds, worked out from arms and rewards alone."""
    hits, counts, sums, leader = [], np.zeros(5), np.zeros(5), None
    for round, (row, rival) in enumerate(zip(log, other, strict=True), 1):
        arm, old_leader = int(row["arm"]), leader
        means = np.where(counts > 0, sums / np.maximum(counts, 1), -np.inf)
        explored = counts[arm] == 0 or means[arm] < means.max()
        counts[arm] += 1
        sums[arm] += row["reward"]
        means = np.where(counts > 0, sums / np.maximum(counts, 1), -np.inf)
        leader = leader if leader is not None and means[leader] == means.max() else means.argmax()
        worse = counts[:4].sum()
        if {
            Condition.ROUND: round == 2,
            Condition.ARM: arm == 2,
            Condition.WORSE_ARM: arm != 4,
            Condition.EXPLORATION: explored,
            Condition.LEADER: old_leader is not None and leader != old_leader,
            Condition.REGRET: worse == 11 and arm != 4,
            Condition.DISAGREEMENT: arm != rival["arm"],
        }[condition]:
            hits.append(round)
    return hits


@pytest.mark.parametrize("seconds", [0, 1])
@pytest.mark.parametrize("condition", list(Condition)[:7])
def test_breakpoints_stop_on_the_exact_rounds_both_ways(condition, seconds):
    made = experiment(policies=THREE, rounds=400)
    session = Session(made)
    value = 2.1 if condition == Condition.REGRET else 2
    stops = [Breakpoint(condition, session.tracks[2], value, session.tracks[1])]
    expected = expected_hits(condition, *(straight(made, made.policies[i], 400)[0] for i in (2, 1)))
    assert expected
    for goal, wanted in ((400, expected), (0, [r for r in expected[::-1] if r < 400])):
        found = []
        while session.cursor != goal:
            round = arrive(session, goal, stops, seconds)
            if session.stop:
                assert f"round {round}:" in explanations.stop_sentence(session.stop)
                found.append(round)
        assert found == wanted


def test_a_restart_stops_the_run_both_ways():
    changes = [{"round": 65, "p": 1}, {"round": 150, "p": 0}]
    policy = {"kind": "cusum-ucb", "warm_up": 10, "threshold": 5, "slack": 0.1}
    session = Session(experiment([{"kind": "bernoulli", "p": 0, "changes": changes}], [policy]))
    stops = [Breakpoint(Condition.RESTART, session.tracks[0])]
    # Each reward after a change adds 0.9, so the sixth passes 5.
    assert [arrive(session, 1000, stops) for _ in range(3)] == [70, 155, 1000]
    assert [arrive(session, 0, stops) for _ in range(2)] == [155, 70]
    assert explanations.stop_sentence(session.stop).endswith(
        "saw a change in A, and started afresh with it."
    )


def test_a_policy_with_a_coin_explores_when_the_coin_says():
    session = Session(experiment(policies=THREE))
    round = arrive(session, 1000, [Breakpoint(Condition.EXPLORATION, session.tracks[0])])
    coins = [session.tracks[0].explain(r).before.coin for r in range(1, round + 1)]
    assert coins[-1] < 0.05 <= min(coins[:-1], default=1)


def branched(**branch):
    session = Session(
        experiment(policies=["thompson"], branches=[{"policy": "thompson", "round": 137} | branch])
    )
    return (each.rows(1, 1000) for each in session.tracks)


def test_forcing_what_happened_anyway_changes_nothing():
    row = track(policy="thompson").row(137)
    same = {"parameters": {"alpha": 1}, "change": {"arm": "E", "p": 0.5}}
    original, branch = branched(arm="ABCDE"[int(row["arm"])], reward=float(row["reward"]), **same)
    assert np.array_equal(original, branch)


def test_a_branch_shares_the_past_and_the_luck():
    arm = (int(track(policy="thompson").row(137)["arm"]) + 1) % 5
    original, branch = branched(arm="ABCDE"[arm])
    assert np.array_equal(original[:136], branch[:136])
    assert (branch[136]["arm"], branch[136]["reason"]) == (arm, Reason.FORCED)
    paid = [each["reward"][each["arm"] == 4][:300] for each in (original, branch)]
    assert np.array_equal(*paid)


def test_a_branch_can_force_a_reward_or_change_an_arm_or_a_parameter():
    assert [*branched(reward=0.25)][1][136]["reward"] == 0.25
    _, branch = branched(change={"arm": "E", "p": 0})
    assert not branch[136:]["reward"][branch[136:]["arm"] == 4].any()
    branches = [{"policy": "ucb1", "round": 50, "parameters": {"c": 0}}]
    greedy = Session(experiment(branches=branches)).tracks[1]
    assert greedy.explain(49).terms["bonus"].min() > 0 == greedy.explain(50).terms["bonus"].max()


def test_branches_leave_batch_results_alone():
    branches = [{"policy": "ucb1", "round": 5, "change": {"arm": "A", "p": 1}}]
    assert np.array_equal(
        results(experiment(branches=branches))[0].totals, results(experiment())[0].totals
    )


def test_an_edit_keeps_the_tracks_that_it_does_not_touch():
    before = Session(experiment(policies=THREE))
    after = Session(experiment(policies=["epsilon-greedy", "thompson"]), previous=before)
    assert after.tracks[1] is before.tracks[2]
    assert after.tracks[0] not in before.tracks


def test_a_player_who_copies_a_policy_earns_the_same():
    made = experiment(policies=["thompson", "ucb1"], rounds=200)
    session, game = Session(made), Game(made.world, 1)
    for arm in session.tracks[0].rows(1, 200)["arm"]:
        game.pull(int(arm))
    standings = {each.name: (each.reward, each.regret) for each in game.ranking(session)}
    assert standings["You"] == standings["thompson"]


def test_explanations_name_first_pulls_ties_and_what_changed():
    assert "forced first pull" in explanations.sentence(track().explain(1))
    tie = track([known(4, 2), known(4, 2), known(4, 0)], {"kind": "ucb1", "ties": "first"}).explain(
        1
    )
    assert "A and B tied" in explanations.sentence(tie)
    changed = explanations.consequence(track([known(20, 5, p=1)], "thompson").explain(1))
    assert changed == "A paid 1. For the next round:\nn: 20 → 21\na: 6 → 7"
