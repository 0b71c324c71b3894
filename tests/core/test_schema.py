"""The one declaration of a document, and the texts of a sweep."""

import pytest

from core.basics.problems import DocumentError, InputError
from core.experiment import editing
from core.experiment.resolve import resolve
from core.experiment.schema import FROM_ARMS, FROM_TABLE, REWARD_SOURCES, reward_source
from core.experiment.variations import RangeText, read_variation, with_owner_renamed
from core.experiment.worlds import READERS
from core.plan.model import read_plan
from tests.helpers import document


@pytest.mark.parametrize(
    "part",
    [
        {"arms": {}},
        {"arms": [{"history": 3}]},
        {"arms": [{"changes": [3]}]},
        {"policies": [{"kind": "ucb1"}] * 101},
        {"branches": [{"change": []}]},
        {"table": "x.csv"},
        {"sweep": {"vary": [3]}},
        {"plan": []},
        {"format": 2},
    ],
)
def test_forms_cannot_show_a_document_of_the_wrong_shape(part):
    assert not editing.is_editable(document() | part)


def test_forms_can_show_wrong_values():
    wrong = {"arms": [{"kind": 3, "count": []}], "rounds": "many", "plan": {"days": {}}, "x": 1}
    assert editing.is_editable(document() | wrong)


def test_a_document_has_one_source_of_rewards():
    with_table = {"arms": [], "table": {"file": "x.csv"}}
    assert reward_source({}) is FROM_ARMS
    assert reward_source(with_table) is FROM_TABLE
    assert reward_source(editing.with_arms(with_table, [{"kind": "constant"}])) is FROM_ARMS
    assert set(READERS) == set(REWARD_SOURCES)


def test_only_an_unknown_key_is_marked_as_one():
    problems = resolve(document([1.5], rouns=3)).problems
    assert {problem.place: problem.unknown_key for problem in problems} == {
        ("rouns",): True,
        ("arms", 0, "p"): False,
    }


def test_a_plan_gives_its_problems_as_data():
    with pytest.raises(DocumentError) as refusal:
        read_plan({"seed": -1, "plan": {"days": 0}}, None)
    places = [problem.seen_from(("plan",)).place for problem in refusal.value.problems]
    assert places == [("seed",), ("days",)]


@pytest.mark.parametrize(
    ("text", "renamed"),
    [
        ("ucb1 c=0.5.c = 0.1, 2", "mine.c = 0.1, 2"),
        ("arms.A.p=0:1:3", None),
        ("rounds=1.5,2", "rounds=1.5,2"),
        ("no values", "no values"),
    ],
)
def test_a_sweep_follows_a_new_name(text, renamed):
    assert with_owner_renamed(text, {"ucb1 c=0.5": "mine", "arms.A": None}) == renamed


@pytest.mark.parametrize("values", ["1:9:", ":9:3", "1:9:3:lug", "1:9:3:log:2"])
def test_a_half_typed_range_is_kept_for_the_form_but_not_run(values):
    assert str(RangeText.split(values)) == values
    with pytest.raises(InputError):
        read_variation(f"rounds={values}", document())
