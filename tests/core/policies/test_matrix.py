"""One matrix of checks for every policy in the registry, each within its declared domain."""

import ast
import math

import numpy as np
import pytest
from scipy import special, stats

from core.engine.books import Books
from core.engine.simulation import Simulation
from core.experiment.resolve import resolve
from core.live.track import Track
from core.maths.parameters import LARGEST, Choice, Flag, Quantity, parameters_of
from core.native.compiled import Field, declared
from core.output import explanations
from core.policies import POLICY_KINDS, Policy
from tests.helpers import AGE, VISITORS, document, known, log, result, standard_error, track

pytestmark = pytest.mark.parametrize("kind", list(POLICY_KINDS))
SPREAD = (0.1, 0.3, 0.45, 0.5, 0.9)
LATE = {"feedback": {"batch": 7, "delay": 5}}
SLOW = ("bayes-ucb", "gittins", "information-directed")


def setting(kind, arms=SPREAD, rounds=400, **more):
    """Arguments for the helpers, cut down for the one policy that needs a small world."""
    if kind == "bayes-optimal":
        arms, rounds = [arms[0], arms[-1]], min(rounds, 40)
    return {"arms": arms, "policy": kind, "rounds": rounds} | more


def is_sound(played):
    rows = played.rows(1, played.world.rounds)
    why = played.explain(played.world.rounds)
    return (
        np.isfinite(rows["regret"]).all()
        and not np.isnan(why.term_rows).any()
        and "{" not in explanations.sentence(why)
    )


@pytest.mark.parametrize("world", [{}, LATE, VISITORS | LATE], ids=["plain", "late", "visitors"])
def test_stepping_and_seeking_equal_the_batch(kind, world):
    options = setting(kind, rounds=150, runs=20, **world)
    batch = result(**options)
    played = Track(batch.job.world, batch.job.policy, 19)
    rounds = batch.job.world.rounds
    stepped = [played.explain(round) for round in range(1, rounds + 1)]
    assert (stepped[-1].row["earned"], stepped[-1].row["regret"]) == tuple(batch.totals[:2, 18])
    assert all(why.arm == why.before.arm for why in stepped)
    for round in (rounds // 2, 3, rounds):
        assert (
            played.explain(round).before.memory.tobytes()
            == stepped[round - 1].before.memory.tobytes()
        )


@pytest.mark.parametrize("world", [{}, VISITORS], ids=["plain", "visitors"])
def test_state_does_not_leak_between_runs(kind, world):
    batch = result(**setting(kind, rounds=30, runs=130, **world))
    assert Track(batch.job.world, batch.job.policy, 130).row(30)["regret"] == batch.regret[-1]


def test_the_order_of_the_arms_does_not_matter(kind):
    # 60 rounds share out evenly, so that policies which take turns are fair too.
    runs = 150 if kind in SLOW else 1500
    one, other = (
        result(**setting(kind, arms, 60, runs=runs, seed=seed)).regret
        for seed, arms in enumerate([(0.2, 0.4, 0.5), (0.5, 0.4, 0.2)])
    )
    assert (
        abs(one.mean() - other.mean())
        <= 4 * math.hypot(standard_error(one), standard_error(other)) + 1e-9
    )


def test_the_unit_of_reward_does_not_matter(kind):
    def sales(unit):
        return [
            {"kind": "gaussian", "mean": mean * unit, "sd": 0.5 * unit} for mean in (0.1, 0.3, 0.6)
        ]

    declared = POLICY_KINDS[kind]
    if kind == "formula":
        pytest.skip("A typed formula means what it says, in the rewards' own unit")
    if declared.unbounded_alternative:
        [problem] = resolve(document(sales(50), [kind])).problems
        assert f"Use {declared.unbounded_alternative} instead" in problem.cause
        assert not resolve(document(sales(50), [declared.unbounded_alternative])).problems
    else:
        assert np.array_equal(log(sales(1), kind)["arm"], log(sales(50), kind)["arm"])


@pytest.mark.parametrize("arms", [(0, 0, 0), (1, 1, 1), (0, 1), (0.5,)])
def test_certain_and_lonely_arms(kind, arms):
    assert is_sound(track(**setting(kind, arms)))


def test_parameters_at_their_limits(kind):
    for name, parameter in parameters_of(POLICY_KINDS[kind]).items():
        limits = {Choice: getattr(parameter, "options", ()), Flag: (True, False)}.get(
            type(parameter), ()
        )
        if isinstance(parameter, Quantity):
            limits = (parameter.low, min(parameter.high, LARGEST))
        # Whether a formula is defined for an untried arm is up to its author.
        for value in limits if name != "first_pulls" else ():
            costly = name in ("depth", "samples") or kind == "gittins"
            options = setting(kind, (0, 0.5, 1), 6 if costly else 200) | {
                "policy": {"kind": kind, name: value}
            }
            if name == "intercept":  # Without one, a model needs a feature.
                options["features"] = [AGE]
            assert is_sound(track(**options)), (name, value)


def test_rewards_that_never_arrive_leave_no_arm_out(kind):
    played = track(**setting(kind, rounds=300, feedback={"delay": 1000}))
    assert is_sound(played)
    if kind != "oracle":
        assert played.pulls(played.world.rounds).all()


def test_a_million_rounds(kind):
    made = track(**setting(kind, (0.1, 0.9), 10**6))
    simulation = Simulation(made.world, made.policy, range(1, 2))
    simulation.play(made.world.rounds)
    assert not np.isnan(simulation.peek().terms).any()
    assert simulation.books.pulls.sum() == made.world.rounds


def test_learners_beat_uniform(kind):
    options = setting(kind, rounds=2000, runs=8 if kind in SLOW else 64)
    regret, blind = result(**options).regret, result(**options | {"policy": "uniform"}).regret
    if kind in ("uniform", "round-robin"):
        assert regret.mean() == pytest.approx(blind.mean(), abs=4 * standard_error(blind))
    else:
        assert regret.mean() < 0.8 * blind.mean()


def test_regret_never_falls_on_changing_arms(kind):
    swapping = [
        {"kind": "bernoulli", "p": p, "changes": [{"round": 20, "p": 1 - p}]} for p in (0.1, 0.9)
    ]
    assert (np.diff(log(**setting(kind, swapping))["regret"]) >= 0).all()


def test_a_history_is_used_or_refused_by_name(kind):
    resolution = resolve(document([known(1000, 100), known(1000, 900)], [kind], rounds=40))
    if not POLICY_KINDS[kind].takes_history:
        assert resolution.problems[0].cause.startswith(f"{kind} cannot use the history of arm A")
    else:
        made = resolution.experiment
        assert Track(made.world, made.policies[0], 1).explain(1).before.mean.tolist() == [0.1, 0.9]


def divergence(p, q):
    return stats.entropy([p, 1 - p], [q, 1 - q])


FUNCTIONS = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ceil": lambda x: math.ceil(round(x, 9)),
    "log2": math.log2,
    "log": math.log,
    "ln": lambda x: math.log(max(x, 1)),
    "kl": divergence,
    "sigmoid": special.expit,
    "beta_quantile": lambda a, b, level: stats.beta.ppf(level, a, b),
}


def test_the_formula_that_is_shown_gives_the_numbers_that_were_used(kind):
    why = track(**setting(kind, (0.3, 0.5, 0.6))).explain(37)
    for arm in range(len(why.world.arms)):
        values = why.values(arm)
        for line in why.before.working():
            name, definition = (part.strip() for part in line.split("=", 1))
            names = {
                node.id for node in ast.walk(ast.parse(definition)) if isinstance(node, ast.Name)
            }
            if definition.startswith("Largest"):
                assert (
                    divergence(values["mean"], values["score"]) == pytest.approx(values["budget"])
                    or values["score"] > 0.999
                )
            elif definition[0].isupper():
                assert {n for n in names if n.islower()} | {name} <= values.keys()
            else:
                assert eval(definition, FUNCTIONS | values) == pytest.approx(
                    values[name], rel=1e-6
                ), line


def test_it_is_fully_declared(kind):
    declared = POLICY_KINDS[kind]
    assert all(
        [declared.title, declared.family, declared.summary, declared.source, declared.formula]
    )
    assert all(parameter.help for parameter in parameters_of(declared).values())


def test_it_cannot_see_the_books_and_only_the_oracle_sees_the_truth(kind):
    policy = track(**setting(kind)).explain(10).before
    assert not [name for name in declared(Books, Field) if name in dir(Policy)]
    assert policy.truth.any() == (kind == "oracle")
