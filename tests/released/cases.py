"""The runs and sentences that released versions gave, and how they are worked out again.

Saved branches and quoted seeds rest on these, so a record changes only if it was wrong. To pin
a new policy or kind of arm, add its cases here and run `python -m tests.released.cases`, which
fills in what is missing and rewrites nothing.
"""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from core.experiment.resolve import resolve
from core.live.session import Session
from core.output import explanations
from core.policies import POLICY_KINDS
from core.world.distributions import ARM_KINDS
from tests.helpers import VISITORS, document, known

FOLDER = Path(__file__).parent
LATE = {"batch": 7, "delay": 5}
SINE = {"kind": "sine", "amplitude": 0.2, "period": 300}
RESTLESS = [
    {"kind": "bernoulli", "p": 0.5, "drift": {"kind": "walk", "sd": 0.01}},
    {"kind": "bernoulli", "p": 0.9, "changes": [{"round": 700, "p": 0.1}]},
    {"kind": "bernoulli", "p": 0.1, "drift": {"kind": "linear", "to": 0.8}},
    {"kind": "bernoulli", "p": 0.4, "drift": SINE, "changes": [{"round": 900, "p": 0.6}]},
    {"kind": "beta", "a": {"draw": "uniform", "low": 1, "high": 3}, "b": 4},
]
AMOUNTS = [{"kind": "gaussian", "mean": mean, "sd": 2} for mean in (10, 11, 12)]
BRANCH = {"round": 20, "arm": "A", "reward": 1, "change": {"arm": "B", "p": 0.05}}
WORLDS = {
    "steady": {"arms": [0.2, 0.45, 0.5, 0.8], "rounds": 1500},
    "short": {"arms": [0.4, 0.6], "rounds": 60},
    "history": {"arms": [known(20, 5, 0.3), known(8, 5, 0.6)], "rounds": 100},
    "restless": {"arms": RESTLESS, "rounds": 1500},
    "late": {"arms": [0.4, 0.6], "rounds": 100, "feedback": LATE},
    "restless and late": {"arms": RESTLESS, "rounds": 1500, "feedback": LATE},
    "amounts": {"arms": AMOUNTS, "rounds": 300},
    "visitors": VISITORS | {"rounds": 300, "feedback": LATE},
    "branch": {"arms": [0.4, 0.6], "rounds": 100, "branch": BRANCH},
}

# Each kind's parameters at the start and after a change. The two often take different samplers.
ARMS = {
    "bernoulli": ({"p": 0.3}, {"p": 0.7}),
    "gaussian": ({"mean": 1, "sd": 2}, {"mean": -1, "sd": 0.5}),
    "uniform": ({"low": -1, "high": 2}, {"low": 0, "high": 5}),
    "beta": ({"a": 0.5, "b": 0.7}, {"a": 3, "b": 2}),
    "binomial": ({"n": 12, "p": 0.3}, {"n": 500, "p": 0.6}),
    "poisson": ({"mean": 3}, {"mean": 80}),
    "exponential": ({"mean": 2}, {"mean": 0.5}),
    "gamma": ({"shape": 0.4, "scale": 2}, {"shape": 5, "scale": 1}),
    "lognormal": ({"mu": 0, "sigma": 1}, {"mu": 1, "sigma": 0.3}),
    "pareto": ({"shape": 3, "scale": 1}, {"shape": 1.5, "scale": 2}),
    "linear": ({"bias": 1, "sd": 2}, {"bias": -1, "sd": 0.5}),
    "logistic": ({"bias": -1}, {"bias": 1}),
    "constant": ({"value": 0.5}, {"value": 2}),
    "discrete": ({"values": [0, 1, 5]}, {"values": [2, 3, 9], "weights": [5, 2, 1]}),
}
VARIANTS = {
    "ucb1, published form": {"kind": "ucb1", "clock": "round", "start": "assume-success"},
    "epsilon-greedy, by steps": {"kind": "epsilon-greedy", "initial": 2, "step_size": 0.1},
    "epsilon-greedy, first ties": {"kind": "epsilon-greedy", "ties": "first"},
    "thompson, vague prior": {"kind": "thompson", "alpha": 0.5, "beta": 0.5},
    "thompson-gaussian, prior": {"kind": "thompson-gaussian", "noise_sd": 1, "prior_sd": 5},
    "formula, with draws": {
        "kind": "formula",
        "index": "mean + (normal() + gumbel() + uniform() + beta(2, n)) / sqrt(n)",
    },
}


def _document(policy, branch=None, **world):
    branches = [{"policy": "it", "run": 3} | branch] if branch else []
    return document(policies=[policy | {"name": "it"}], seed=7, branches=branches, **world)


def _arm_documents(kind):
    start, later = ARMS[kind]
    plain = {"kind": kind} | start
    arms = [plain, plain | {"changes": [{"round": 40} | later]}]
    if start.keys() & {"p", "mean"}:
        arms.append(plain | {"drift": {"kind": "walk", "sd": 0.02}})
    for key, value in start.items():
        if kind != "discrete" and key != "n":
            draw = {"draw": "uniform", "low": value, "high": value + 0.2}
            arms.append(plain | {key: draw})
    world = {"arms": arms, "rounds": 200}
    branch = {"round": 30, "arm": "B", "change": {"arm": "A"} | later}
    yield f"{kind} arms in turn", _document({"kind": "round-robin"}, **world)
    yield f"{kind} arms, late branch", _document({"kind": "ucb1"}, branch, feedback=LATE, **world)


def documents():
    policies = {kind: {"kind": kind} for kind in POLICY_KINDS} | VARIANTS
    found = {
        f"{name} / {world_name}": _document(policy, **world)
        for name, policy in policies.items()
        for world_name, world in WORLDS.items()
    }
    for kind in ARMS.keys() & ARM_KINDS.keys():
        found.update(_arm_documents(kind))
    return found


def last_track(made):
    """Run 3 of the document's branch, or else of its policy."""
    return Session(resolve(made).strictly("case"), 3).tracks[-1]


def fingerprint(track):
    """The opening pulls to read, a checksum of them all, and the totals."""
    rows = track.rows(1, track.world.rounds)
    arms = rows["arm"].astype(np.uint8)
    return {
        "opening": "".join(map(str, arms[:40])),
        "checksum": zlib.crc32(arms.tobytes()),
        "reward": float(rows["earned"][-1]),
        "regret": float(rows["regret"][-1]),
    }


def pinned(record):
    """What a fingerprint must equal. Another platform's exp and log may differ in the last bit."""
    return record | {key: pytest.approx(record[key], rel=1e-10) for key in ("reward", "regret")}


def sentences(track, rounds):
    whys = {round: track.explain(int(round)) for round in rounds}
    return {
        round: f"{explanations.sentence(why)} {explanations.consequence(why)}"
        for round, why in whys.items()
    }


def telling_rounds(track):
    """The last round of each reason for a pull, and of each kind of event."""
    rows = track.rows(1, track.world.rounds)
    last = {(row["reason"], row["event"]): round for round, row in enumerate(rows, 1)}
    return [str(round) for round in sorted(last.values())]


def recorded(name):
    return json.loads((FOLDER / name).read_text("utf-8"))


def _write(name, records):
    lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in records.items())
    (FOLDER / name).write_text("{\n" + ",\n".join(sorted(lines)) + "\n}\n", "utf-8")


if __name__ == "__main__":
    runs, said = recorded("runs.json"), recorded("sentences.json")
    for case, made in documents().items():
        if case not in runs and not resolve(made).problems:
            runs[case] = fingerprint(track := last_track(made))
            if case.endswith(("/ restless", "/ branch", "/ late")):
                said[case] = sentences(track, telling_rounds(track))
    _write("runs.json", runs)
    _write("sentences.json", said)
