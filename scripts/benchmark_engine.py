"""Races the engine against other simulators, side by side, on one core.

Usage: python scripts/benchmark_engine.py [arms] [single] [costly] [features] [--rival RIVAL]

RIVAL is numpy; or pymab or smpybandits, which each get an environment under build/; or a program
that is called as `RIVAL POLICY ARMS ROUNDS RUNS` and prints its pulls a second first. Only a
program suits the single runs. With features, the rival is always NumPy.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from core.experiment.files import Source, save

ROOT = Path(__file__).parents[1]
ROUNDS = 10_000
# Our runs and the rival's, for ten arms: enough to take a second or so.
RUNS = {
    "epsilon-greedy": (9600, 1000),
    "ucb1": (6400, 500),
    "kl-ucb": (2560, 25),
    "thompson": (1280, 100),
}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
LIBRARIES = {
    "pymab": ["pymab"],
    "smpybandits": ["SMPyBandits", "scipy<1.12", "numpy<2", "setuptools<80"],
}


def command_seconds(document: dict) -> float:
    """Through the whole `run` command on one thread, with its usual statistics."""
    with tempfile.TemporaryDirectory() as folder:
        save(Source(document), path := Path(folder, "race.toml"))
        command = [sys.executable, ROOT / "main.py", "run", path, "--threads", "1", "--json"]
        began = time.perf_counter()
        assert json.loads(subprocess.check_output(command))["runs"] == document["runs"]
        return time.perf_counter() - began


def ours(kind: str, world: dict, runs: int, rounds: int = ROUNDS) -> float:
    """Pulls a second, less the start-up: the time of ten rounds. That also compiles it."""
    document = world | {"rounds": rounds, "runs": runs, "policies": [{"kind": kind}]}
    start_up = min(command_seconds(document | {"rounds": 10}) for _ in range(2))
    return runs * rounds / (command_seconds(document) - start_up)


def bernoulli(arms: int) -> dict:
    return {"arms": [{"kind": "bernoulli", "p": p} for p in np.linspace(0.1, 0.9, arms).tolist()]}


def linear(features: int) -> dict:
    normal = {"mean": 0, "sd": 1}
    return {
        "features": [{"name": "x", "kind": "gaussian", "count": features} | normal],
        "arms": [{"kind": "linear", "count": 10, "weights": {"draw": "normal"} | normal}],
    }


def rival(command: list[str], kind: str, size: int, runs: int, rounds: int = ROUNDS) -> float:
    arguments = [*command, kind, str(size), str(rounds), str(runs)]
    out = subprocess.check_output(arguments, text=True, env=os.environ | ONE_THREAD)
    return float(out.splitlines()[-1].split()[0])


def python_rival(name: str, python: Path = Path(sys.executable)) -> list[str]:
    return [str(python), str(ROOT / "scripts/rivals.py"), name]


def library(name: str) -> list[str]:
    python = ROOT / "build" / name / "bin/python"
    if not python.exists():
        subprocess.check_call([sys.executable, "-m", "venv", python.parents[1]])
        subprocess.check_call(
            [python, "-m", "pip", "install", "-q", *LIBRARIES[name]], stdout=sys.stderr
        )
    return python_rival(name, python)


def race(title: str, mine: Callable[[], float], theirs: Callable[[], float], turns: int) -> None:
    """In turns, so that a noisy spell slows both."""
    our_speeds, their_speeds = zip(*[(mine(), theirs()) for _ in range(turns)], strict=True)
    we, they = median(our_speeds) / 1e6, median(their_speeds) / 1e6
    print(f"| {title} | {we:.3g} | {they:.3g} | {we / they:.2g} |", flush=True)


def race_arms(command: list[str], sizes: list[int], turns: int) -> None:
    for kind, (runs_of_ten, their_runs_of_ten) in RUNS.items():
        for arms in sizes:
            runs = max(256, runs_of_ten * 10 // max(arms, 10))
            mine = partial(ours, kind, bernoulli(arms), runs)
            theirs = partial(rival, command, kind, arms, max(1, their_runs_of_ten * 10 // arms))
            race(f"`{kind}`, {arms} arms", mine, theirs, turns)


def race_single_runs(command: list[str], turns: int) -> None:
    for kind in ("ucb1", "kl-ucb", "thompson"):
        mine = partial(ours, kind, bernoulli(10), 1, 10**7)
        theirs = partial(rival, command, kind, 10, 1, RUNS[kind][1] * ROUNDS)
        race(f"`{kind}`, one run", mine, theirs, turns)


def race_costly_rules(command: list[str], turns: int) -> None:
    theirs = partial(rival, command, "kl-ucb", 10, RUNS["kl-ucb"][1])
    for kind, runs in {"bayes-ucb": 256, "gittins": 2560, "information-directed": 64}.items():
        race(f"`{kind}`, against `kl-ucb`", partial(ours, kind, bernoulli(10), runs), theirs, turns)


def race_features(turns: int) -> None:
    for kind in ("linucb", "linear-thompson"):
        for features, rounds in {10: 10_000, 50: 2000}.items():
            mine = partial(ours, kind, linear(features), 256, rounds)
            theirs = partial(rival, python_rival("numpy_linear"), kind, features, 256, rounds // 10)
            race(f"`{kind}`, {features} features", mine, theirs, turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["arms", "single", "costly", "features"])
    parser.add_argument("--rival", default="numpy")
    parser.add_argument("--arms", nargs="+", type=int, default=[10, 100])
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    if options.rival in LIBRARIES:
        command = library(options.rival)
    else:
        command = python_rival("numpy") if options.rival == "numpy" else [options.rival]
    print("| Million pulls a second | Banditscope | Rival | Ratio |")
    if "arms" in options.parts:
        race_arms(command, options.arms, options.turns)
    if "single" in options.parts:
        race_single_runs(command, options.turns)
    if "costly" in options.parts:
        race_costly_rules(command, options.turns)
    if "features" in options.parts:
        race_features(options.turns)


if __name__ == "__main__":
    main()
