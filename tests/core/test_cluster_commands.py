"""A cluster started as the docs say, on the loopback address."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client

from core.engine.loop import Loop
from core.native.fingerprint import fingerprint
from core.policies.own.file import TEMPLATE

ROOT = Path(__file__).parents[2]
FILLED_CACHE = Path(os.environ["BANDITSCOPE_CACHE"])
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# The command line, giving an empty cluster one second to get a worker back.
IMPATIENT_MAIN = """
import main
from core.batch import cluster
cluster.RESTART_SECONDS = 1
main.main()
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def kill(process):
    """With its children, and giving none of them time to say goodbye."""
    if process.poll() is None:
        for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


class Cluster:
    def __init__(self, folder, cache):
        self.folder, self.cache, self.processes = folder, cache, []

    def start(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self.dask("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.worker = self.dask("worker", self.address, "--nthreads", "2")
        with Client(self.address) as client:
            client.wait_for_workers(1, timeout=120)

    def dask(self, *arguments):
        return self.python("-m", "dask", *arguments, *LOCAL)

    def python(self, *arguments, **options):
        env = os.environ | {"BANDITSCOPE_CACHE": str(self.cache), "PYTHONPATH": str(ROOT)}
        self.processes.append(
            subprocess.Popen([sys.executable, *arguments], cwd=self.folder, env=env, **options)
        )
        return self.processes[-1]

    def start_a_long_run(self):
        arguments = "run", "five-slots", "--runs", "3000000", "--scheduler", self.address
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        run = self.python("-c", IMPATIENT_MAIN, *arguments, **pipes)
        with Client(self.address) as client:
            wait_until(lambda: any(client.processing().values()))
        return run


@contextmanager
def running_cluster(folder, cache):
    made = Cluster(folder, cache)
    try:
        made.start()
        yield made
    finally:
        for process in made.processes:
            kill(process)


@pytest.fixture
def cluster(tmp_path):
    with running_cluster(tmp_path, FILLED_CACHE) as made:
        yield made


def failure_of(run):
    out, err = run.communicate(timeout=120)
    assert (run.returncode, out) == (2, "")
    return err


def test_a_worker_compiles_built_in_policies_and_a_policy_file(cli, tmp_path):
    arguments = "run", "greedy-gets-stuck", "--policy-file", TEMPLATE, "--runs", 200, "--json"
    # It is given only the loop, which compiles as a policy does but takes much longer.
    loop = f"{fingerprint(Loop, Loop.entry())}.o"
    (tmp_path / "cache/kernels").mkdir(parents=True)
    shutil.copy(FILLED_CACHE / "kernels" / loop, tmp_path / "cache/kernels")
    with running_cluster(tmp_path, tmp_path / "cache") as cluster:
        assert cli(*arguments, "--scheduler", cluster.address) == cli(*arguments)
    # The same names as a compiler in a child gives, so the worker will find them next time.
    compiled = {path.name for path in cluster.cache.rglob("*.o")}
    assert compiled > {loop}
    assert compiled <= {path.name for path in FILLED_CACHE.rglob("*.o")}


@pytest.mark.parametrize("how", [psutil.Process.kill, psutil.Process.terminate])
def test_a_scheduler_that_dies_fails_in_one_sentence(cluster, how):
    run = cluster.start_a_long_run()
    how(psutil.Process(cluster.scheduler.pid))
    assert failure_of(run) == f"Error: Lost the Dask scheduler at {cluster.address}\n"


def test_losing_the_last_worker_fails_in_one_sentence(cluster):
    run = cluster.start_a_long_run()
    kill(cluster.worker)
    assert failure_of(run) == f"Error: The cluster at {cluster.address} has lost all its workers\n"
