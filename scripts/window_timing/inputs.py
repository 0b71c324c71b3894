"""Large experiments, large data and own policies. Their files are in the working folder."""

from functools import partial
from pathlib import Path

from core.experiment.files import Source, open_example, open_experiment
from core.policies.own.file import TEMPLATE
from gui.data.import_dialog import ImportDialog
from window_timing.bench import Bench, stall


def large() -> None:
    arms = [{"kind": "bernoulli", "p": 0.1 + 0.0008 * index} for index in range(1000)]
    policies = [{"kind": kind} for kind in ("epsilon-greedy", "ucb1", "thompson")]
    for name, document in {
        "1,000 arms": {"arms": arms, "policies": policies},
        "30 policies": {"arms": arms[::100], "policies": policies * 10},
    }.items():
        bench = Bench(open_example("five-slots"))
        player, model = bench.player, bench.model
        source = Source({"rounds": 5000, "runs": 20} | document)
        stall(f"{name}: open", partial(model.open, source))
        bench.window.live.inspector.choose(2)
        bench.frames(f"{name}: frame", 1000, 100, 100)
        stall(f"{name}: step", *[bench.command("step")] * 10)
        stall(f"{name}: seek", *(partial(player.seek, i * 618 % 1000) for i in range(10)))
        player.reset()
        edits = (partial(model.assign, ("arms", 0, "p"), 0.01 * i) for i in range(10))
        stall(f"{name}: edit an arm", *edits)
        stall(f"{name}: save", bench.command("save"))
        stall(f"{name}: Compare", bench.command("compare"), most_seconds=3)
        bench.close()


def features() -> None:
    bench = Bench(open_example("five-slots"))
    weights = {"draw": "normal", "mean": 0, "sd": 1}
    document = {
        "rounds": 1000,
        "features": [{"name": "x", "kind": "gaussian", "mean": 0, "sd": 1, "count": 2000}],
        "arms": [{"kind": "logistic", "weights": weights, "count": 3}],
        "policies": [{"kind": "ucb1"}],
    }
    stall("2,000 features: open", partial(bench.model.open, Source(document)), most_seconds=5)
    stall("2,000 features: step", *[bench.command("step")] * 5, most_seconds=1)
    edits = (partial(bench.model.assign, ("features", 0, "sd"), sd) for sd in (2, 3, 4))
    stall("2,000 features: edit", *edits, most_seconds=1)
    bench.close()


def restless() -> None:
    bench, name = Bench(open_experiment("restless.toml")), "every arm kind, drift, late rewards"
    bench.player.choose_next()
    bench.frames(f"{name}: frame", 10_000, 100, 100)
    stall(f"{name}: step back", *[bench.command("back")] * 10)
    stall(f"{name}: Compare", bench.command("compare"))
    bench.close()


def own_policy() -> None:
    bench, path = Bench(open_example("five-slots")), Path("hot_hand.py").absolute()
    path.write_bytes(TEMPLATE.read_bytes())
    stall("own policy: add its file", partial(bench.window.policy_files.add, path))
    inspector = bench.window.live.inspector
    stall("own policy: show its state", partial(inspector.choose, 5), bench.command("step_100"))
    bench.frames("own policy: frame", 100, 100, 100)
    bench.close()


def preview(bench: Bench, file: str) -> ImportDialog:
    stall(f"million-row {file}: preview", partial(bench.window.importer.open, [Path(file)]))
    dialog = bench.window.findChild(ImportDialog)
    assert dialog
    return dialog


def data() -> None:
    for file in ("revenue.csv", "log.csv"):
        bench = Bench(open_example("five-slots"))
        stall(f"million-row {file}: import and advise", preview(bench, file).import_button.click)
        stall(f"million-row {file}: save", bench.command("save"))
        saved = bench.model.source.path
        assert saved
        stall(f"million-row {file}: open", partial(bench.window.files.open, saved))
        edit = partial(bench.model.assign, ("rounds",), 4321)
        stall(f"million-row {file}: edit and save again", edit, bench.command("save"))
        stall(f"million-row {file}: Plan", bench.command("plan"))
        bench.close()


def logs() -> None:
    bench, name = Bench(open_example("five-slots")), "million-row 3-arms.csv"
    dialog = preview(bench, "3-arms.csv")
    stall(f"{name}: evaluate", dialog.evaluate_button.click)
    stall(f"{name}: replay", dialog.replay_button.click)
    stall(f"{name}: step", *[bench.command("step_100")] * 5)
    bench.model.history.mark_saved()
    stall(f"{name}: open with features", partial(bench.window.files.open, "replay-3-arms.toml"))
    edit = partial(bench.model.assign, ("log", "features"), ["device", "x1"])
    stall(f"{name}: choose other features", edit)
    stall(f"{name}: undo that", bench.command("undo"))
    bench.close()
