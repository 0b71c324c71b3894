import json
import subprocess
import sys
from pathlib import Path

import pytest

from core.basics.problems import InputError
from core.course.gallery import SKETCHES, exhibits, opening, pictures
from core.course.glossary import glossary, look_up, meanings_in
from core.course.lesson_files import ViewParts, read_lesson
from core.experiment.files import open_example

VIEWS = {"live": ViewParts(["stage", "regret"], ["coin"]), "compare": ViewParts(["regret"])}
START = """
title = "A lesson"
summary = "Short."
order = 1
[experiments.slots]
example = "five-slots"
rounds = 50
[experiments.other]
example = "ucb-by-hand"
"""
STEP = '[[steps]]\ntitle = "A step"\ntext = "Words."\n'
TASK = 'task = "Go."\nafter = "Gone."\n'


@pytest.fixture
def read(tmp_path):
    def read(*steps):
        path = tmp_path / "mine.toml"
        path.write_text(START + "".join(f"{STEP}{step}\n" for step in steps), "utf-8")
        return read_lesson(path, VIEWS)

    return read


def test_a_step_starts_where_the_last_one_ended_until_the_experiment_changes(read):
    lesson = read(
        f'run = 3\nshow = ["regret"]\n{TASK}wait = {{ round = 7 }}',
        f'{TASK}wait = {{ policy = "ucb1" }}',
        "",
        'experiment = "other"',
    )
    settings = [step.setting for step in lesson.steps]
    places = [(each.run, each.round, each.policy) for each in settings]
    assert places == [(3, 0, ""), (3, 7, ""), (3, 7, "ucb1"), (1, 0, "")]
    assert {each.panels for each in settings} == {("regret",)}
    assert [each.source.document["rounds"] for each in settings] == [50, 50, 50, 200]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('show = ["regrit"]', 'show: live has no "regrit". Did you mean "regret"?'),
        ('view = "compare"', 'compare has no "stage"'),
        ('point = "regret"', 'point: "regret" is unknown'),
        ('machine = "F"', 'machine: "F" is unknown'),
        ('policy = "ucb2"', 'Did you mean "ucb1"?'),
        ("round = 51", "is past the last round, 50"),
        ("rund = 5", "rund: unknown key"),
        (TASK, "a wait for one of round, pulls, draws, policy"),
        (f"round = 9\n{TASK}wait = {{ round = 9 }}", "must be from 10 to 50"),
        ('task = "Go."\nwait = { round = 1 }', "after: must follow each task"),
        ('question = "?"\nanswers = [{ text = "a" }, { text = "b" }]', "of which one is right"),
        ("= 3", "is not valid TOML"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(read, step, cause):
    with pytest.raises(InputError) as raised:
        read(step)
    assert "mine.toml" in str(raised.value)
    assert cause in str(raised.value)


def test_no_two_entries_of_the_glossary_share_a_spelling():
    assert all(look_up(word) is each for each in glossary() for word in (each.term, *each.also))


def test_a_title_is_explained_term_by_term():
    def terms(title):
        return [line.split(":")[0] for line in meanings_in(title).splitlines()]

    assert terms("regret\n95% low") == ["Regret", "95% interval"]
    assert terms("picks best") == ["Picks best"]
    assert terms("armchair") == []


@pytest.mark.parametrize("exhibit", exhibits(), ids=lambda exhibit: exhibit.name)
def test_an_example_asks_a_question_and_opens_at_a_place_that_it_has(exhibit):
    experiment, start = exhibit.source.experiment(), opening(exhibit.source)
    names = [policy.name for policy in experiment.policies]
    assert exhibit.question.endswith("?")
    assert start.policy in ["", *names]
    assert start.round <= experiment.world.rounds
    sketch = pictures([exhibit])[exhibit.name].sketch
    assert sketch is None or set(sketch.lines) <= set(names)


def test_a_picture_shows_the_true_means():
    machines = {name: made.machines for name, made in pictures(exhibits()).items()}
    assert [(each.label, each.level) for each in machines["five-slots"][3:]] == [
        ("0.3", 0.6),
        ("0.5", 1),
    ]
    assert {each.label for each in machines["sutton-barto-2-2"]} == {"?"}


def test_a_stored_sketch_is_what_its_example_gives(cli):
    policies = json.loads(cli("run", "five-slots", "--json"))["policies"]
    regrets = {policy["name"]: policy["regret"]["mean"] for policy in policies}
    lines = json.loads(SKETCHES.read_text("utf-8"))["five-slots"]["lines"]
    ends = {name: heights[-1] for name, heights in lines.items()}
    assert ends == {
        name: round(value / max(regrets.values()), 3) for name, value in regrets.items()
    }


def test_pictures_need_nothing_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("BANDITSCOPE_CACHE", str(tmp_path))
    code = "from core.course.gallery import *; assert len(pictures(exhibits())) == len(exhibits())"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
    assert not list(tmp_path.iterdir())


def test_a_mistake_under_gallery_is_named():
    source = open_example("five-slots").overridden(gallery={"view": "stage"})
    with pytest.raises(InputError, match='gallery, view: must be "live"'):
        source.experiment()
