"""Short ways to build and play experiments."""

import numpy as np

from core.batch.chunks import Job
from core.batch.runner import Batch
from core.experiment.files import Source
from core.experiment.resolve import resolve
from core.live.track import Track

FIVE_SLOTS = (0.3, 0.3, 0.3, 0.3, 0.5)


def document(arms=FIVE_SLOTS, policies=("ucb1",), **settings):
    """A number stands for a Bernoulli arm, and a word for a policy with its defaults."""
    return {
        "rounds": 1000,
        "arms": [arm if isinstance(arm, dict) else {"kind": "bernoulli", "p": arm} for arm in arms],
        "policies": [p if isinstance(p, dict) else {"kind": p} for p in policies],
    } | settings


def experiment(*arguments, **settings):
    return Source(document(*arguments, **settings)).experiment()


def results(made, workers=None):
    batch = Batch([Job(made.world, policy, made.runs) for policy in made.policies], workers)
    list(batch.run())
    assert not batch.failures
    return batch.results


def result(arms=FIVE_SLOTS, policy="ucb1", **settings):
    return results(experiment(arms, [policy], **settings))[0]


def track(arms=FIVE_SLOTS, policy="ucb1", run=1, **settings):
    made = experiment(arms, [policy], **settings)
    return Track(made.world, made.policies[0], run)


def log(*arguments, **settings):
    played = track(*arguments, **settings)
    return played.rows(1, played.world.rounds)


def known(pulls, reward, p=0.5):
    return {"kind": "bernoulli", "p": p, "history": {"pulls": pulls, "reward": reward}}


def table_file(folder, rows, name="table.csv"):
    rows = np.asarray(rows)
    header = ",".join(f"Ad {column + 1}" for column in range(rows.shape[1]))
    np.savetxt(folder / name, rows, "%.17g", ",", header=header, comments="")
    return folder / name


def table_track(folder, rows, policy, **settings):
    """A run whose rewards are known beforehand, for cases worked by hand."""
    table = {"file": str(table_file(folder, rows))}
    made = Source({"table": table, "policies": [policy]} | settings).experiment()
    return Track(made.world, made.policies[0], 1)


def standard_error(values):
    return np.std(values, ddof=1) / np.sqrt(len(values))


AGE = {"name": "age", "kind": "uniform", "low": 18, "high": 70}
DEVICE = {"name": "device", "kind": "category", "values": ["phone", "desktop"], "weights": [7, 3]}
VISITORS = {
    "features": [AGE, DEVICE],
    "arms": [
        {"kind": "logistic", "bias": -2, "weights": {"age": 0.04, "device": {"phone": 0.5}}},
        {"kind": "logistic", "bias": 1, "weights": {"age": -0.03}},
        {"kind": "bernoulli", "p": '0.1 if device == "phone" else 0.3 + age / 200'},
    ],
}


def visitors(played, rounds):
    """Each round's features, by name."""
    features = played.world.features
    return [features.read(played.explain(round).before.context) for round in rounds]


def problems(*arguments, **settings):
    return "\n".join(map(str, resolve(document(*arguments, **settings)).problems))
