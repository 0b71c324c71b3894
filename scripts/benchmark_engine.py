"""Races the engine against other simulators, side by side, on one core.

Usage: python scripts/benchmark_engine.py [--libraries] [--rival PROGRAM]

--libraries adds PyMAB and SMPyBandits, each in an environment of its own under build/.
PROGRAM is called as `PROGRAM POLICY ARMS ROUNDS RUNS`, and prints its pulls a second first.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from core.experiment.files import Source, save

ROOT = Path(__file__).parents[1]
ROUNDS, TURNS = 10_000, 3
# Runs for ten arms: enough to take a few seconds, so that start-up counts for little.
RUNS = {"epsilon-greedy": 19_200, "ucb1": 19_200, "kl-ucb": 1280, "thompson": 4480}
LIBRARIES = {
    "pymab": ["pymab"],
    "smpybandits": ["SMPyBandits", "scipy<1.12", "numpy<2", "setuptools<80"],
}


def ours(kind: str, arms: int, runs: int) -> float:
    """Through the whole `run` command: start-up, curves and statistics included."""
    entries = [{"kind": "bernoulli", "p": p} for p in np.linspace(0.1, 0.9, arms).tolist()]
    with tempfile.TemporaryDirectory() as folder:
        document = {"rounds": ROUNDS, "runs": runs, "arms": entries, "policies": [{"kind": kind}]}
        save(Source(document), path := Path(folder, "race.toml"))
        command = [sys.executable, ROOT / "main.py", "run", path, "--threads", "1", "--json"]
        began = time.perf_counter()
        assert json.loads(subprocess.check_output(command))["runs"] == runs
        return runs * ROUNDS / (time.perf_counter() - began)


def rival(command: list[str], kind: str, arms: int, runs: int) -> float:
    out = subprocess.check_output([*command, kind, str(arms), str(ROUNDS), str(runs)], text=True)
    return float(out.splitlines()[-1].split()[0])


def library(name: str) -> list[str]:
    python = ROOT / "build" / name / "bin/python"
    if not python.exists():
        subprocess.check_call([sys.executable, "-m", "venv", python.parents[1]])
        subprocess.check_call(
            [python, "-m", "pip", "install", "-q", *LIBRARIES[name]], stdout=sys.stderr
        )
    return [str(python), str(ROOT / "scripts/rivals.py"), name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", action="store_true")
    parser.add_argument("--rival")
    options = parser.parse_args()
    others = {"numpy": [sys.executable, str(ROOT / "scripts/rivals.py"), "numpy"]}
    if options.libraries:
        others |= {name: library(name) for name in LIBRARIES}
    print("Million pulls a second")
    print("| Policy | Arms | Banditscope | Rival | Ratio | " + " | ".join(others) + " |")
    for kind, most in RUNS.items():
        ours(kind, 2, 1)  # Compiles it.
        for arms in (10, 100):
            runs = most * 10 // arms
            mine, theirs, cells = [], [], ["", ""]
            for _ in range(TURNS):  # In turns, so that a noisy spell slows both.
                mine.append(ours(kind, arms, runs))
                if options.rival:
                    theirs.append(rival([options.rival], kind, arms, runs // 6))
            if theirs:
                cells = [f"{median(theirs) / 1e6:.3g}", f"{median(mine) / median(theirs):.1f}"]
            cells += [f"{rival(command, kind, arms, 1) / 1e6:.3g}" for command in others.values()]
            print(
                f"| `{kind}` | {arms} | {median(mine) / 1e6:.3g} | " + " | ".join(cells) + " |",
                flush=True,
            )


if __name__ == "__main__":
    main()
