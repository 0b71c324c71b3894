"""For the lessons with features: what each arm pays a visitor, and what a model learns of it.

The engine gives only who came. Formulas are read by Python itself, and the models are fitted from
the equations in docs/contexts.md, with whole matrices in place of the policies' square roots.
"""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from core.engine.simulation import Simulation
from core.native.calls import MOST_LANES


def contexts_of_all_runs(experiment):
    """[run, round, column]. All policies meet the same visitors, so any of them will do."""
    world = experiment.world
    contexts = np.empty((experiment.runs, world.rounds, world.features.width))
    runs = range(1, experiment.runs + 1)
    for start in range(0, len(runs), MOST_LANES):
        block = slice(start, start + MOST_LANES)
        simulation = Simulation(world, experiment.policies[0], runs[block])
        for index in range(world.rounds):
            simulation.play(index + 1)
            contexts[block, index] = simulation.books.cells("context")
    return contexts


def visitors_in(contexts, features):
    """Each feature's number or value, in each round."""
    visitors = {}
    for feature in features.all:
        cells = contexts[:, features.columns[feature.name]]
        if feature.values:
            visitors[feature.name] = np.array(feature.values)[cells.argmax(axis=1)]
        else:
            visitors[feature.name] = cells[:, 0]
    return visitors


def chance_of(arm):
    """From an arm as its file has it, a function of the features that gives its chance to pay."""
    if arm["kind"] == "logistic":
        terms = [f"{weight} * {name}" for name, weight in arm["weights"].items()]
        formula = f"sigmoid({arm['bias']} + {' + '.join(terms)})"
    else:
        formula = str(arm["p"]).replace("^", "**")
    code = compile(formula, "formula", "eval")
    functions = {"exp": math.exp, "sigmoid": expit}
    return np.vectorize(lambda **visitor: eval(code, functions, visitor))


def inputs_for(contexts, features):
    """A constant 1, and then the columns, with each number centred and divided by its sd."""
    columns = np.array(contexts, ndmin=2)
    for feature in features.all:
        if not feature.values:
            place = features.columns[feature.name]
            columns[:, place] = (columns[:, place] - feature.mean) / feature.sd
    return np.column_stack([np.ones(len(columns)), columns])


def fit_line(inputs, rewards):
    """The weights and their covariance, by ridge regression."""
    covariance = np.linalg.inv(np.eye(inputs.shape[1]) + inputs.T @ inputs)
    return covariance @ inputs.T @ rewards, covariance


def fit_log_odds(inputs, rewards):
    """The weights and their covariance, by one Laplace step for each reward."""

    def excess(z, before, variance, reward):
        return z - before - variance * (reward - expit(z))

    weights, precision = np.zeros(inputs.shape[1]), np.eye(inputs.shape[1])
    for x, reward in zip(inputs, rewards, strict=True):
        direction = np.linalg.solve(precision, x)
        p = expit(brentq(excess, -50, 50, (weights @ x, direction @ x, reward)))
        weights += direction * (reward - p)
        precision += p * (1 - p) * np.outer(x, x)
    return weights, np.linalg.inv(precision)
