"""Edits to features, and all that follows them."""

import pytest

from core.basics.problems import InputError
from core.batch.sweep import Sweep
from core.experiment import editing, feature_editing
from core.experiment.files import Source, parse
from core.experiment.variations import read_variation, targets
from core.experiment.writing import rewrite
from tests.helpers import VISITORS, document

TEXT = """rounds = 100

[[features]]
name = "Age"  # In years.
kind = "uniform"
low = 18
high = 70

[[features]]
name = "device"
kind = "category"
values = [
  "Phone",  # Tablets too.
  "desktop",
]
weights = [7, 3]

[[features]]
name = "last"
kind = "category"
values = ["Phone", "Age"]

[[arms]]
kind = "logistic"
changes = [{ round = 50, weights = { age = 1 } }]

[arms.weights]
age = 0.02  # From the survey.

# Guessed.
[arms.weights.device]
phone = 0.5  # Small screens.

[[arms]]
kind = "bernoulli"
p = '(Age/100)^2 if "Phone" == device and last != "Phone" and last != "Age" else 0'  # Mine.

[[policies]]
kind = "linucb"

[sweep]
vary = ["features.Age.low=1,2", "arms.A.weights.device.Phone=0,1"]
"""


@pytest.fixture
def opened():
    return parse(TEXT, "mine.toml")


def test_renaming_carries_weights_formulas_sweeps_and_comments(opened):
    edited = feature_editing.rename(opened, 0, "años")
    edited = feature_editing.rename(edited, 0, "Years")
    edited = feature_editing.rename(edited, 1, "screen")
    edited = feature_editing.rename_value(edited, 1, 0, "Mobile")
    expected = TEXT
    for old, new in [
        ('name = "Age"', 'name = "Years"'),
        ("age =", "years ="),
        ("features.Age", "features.Years"),
        ("device.Phone", "screen.Mobile"),
        ("device", "screen"),
        ('  "Phone",', '  "Mobile",'),
        ("phone =", "mobile ="),
        ('(Age/100)^2 if "Phone"', '(Years/100)^2 if "Mobile"'),
    ]:
        expected = expected.replace(old, new)
    assert rewrite(TEXT, opened, edited) == expected
    assert Source(edited).experiment().world.arms[0].weights.columns == (0.02, 0.5, 0, 0, 0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("DEVICE", "already named"), ("pulls", "of its own"), (None, "needs a name"), ("a b", "word")],
)
def test_a_name_that_would_lose_something_is_refused(opened, name, cause):
    with pytest.raises(InputError, match=cause):
        feature_editing.rename(opened, 0, name)


def test_a_count_numbers_the_names_and_back(opened):
    three = feature_editing.recount(opened, 0, 3)
    assert three["arms"][0]["weights"]["age1"] == 0.02
    assert three["arms"][1]["p"].startswith("(Age1/100)")
    assert feature_editing.recount(three, 0, None) == opened


def test_removing_counts_what_goes_and_keeps_formulas(opened):
    edited = feature_editing.remove(opened, 0)
    assert feature_editing.loss_between(opened, edited) == (2, 1)
    assert edited["arms"][0]["changes"] == [{"round": 50, "weights": {}}]
    assert edited["arms"][1] == opened["arms"][1]
    edited = feature_editing.remove_value(opened, 1, 0)
    assert feature_editing.loss_between(opened, edited) == (1, 1)
    assert (edited["features"][1]["values"], edited["features"][1]["weights"]) == (["desktop"], [3])


def test_a_weights_target_follows_its_arm(opened):
    edited = editing.assign(opened, ("arms", 0, "name"), "Old")
    assert edited["sweep"]["vary"][1] == "arms.Old.weights.device.Phone=0,1"


def test_a_sweep_varies_a_feature_and_one_weight_of_one_member():
    arms = [VISITORS["arms"][0] | {"count": 2}]
    source = Source(document(arms, features=VISITORS["features"]))
    texts = ["features.age.high=30,50", "arms.B.weights.device.desktop=2"]
    sweep = Sweep(source, [read_variation(text, source.document) for text in texts])
    worlds = [point.experiment.world for point in sweep.points]
    assert [world.features.by_name["age"].mean for world in worlds] == [24, 34]
    assert [arm.weights.columns for arm in worlds[0].arms] == [(0.04, 0.5, 0), (0.04, 0.5, 2)]


def test_a_weight_that_is_not_listed_can_still_be_named():
    features = [{"name": "x", "kind": "bernoulli", "p": 0.5, "count": 100}]
    many = document([{"kind": "linear", "count": 26}], features=features)
    assert "arms.Z.weights.x100" not in targets(many)
    target = read_variation("arms.Z.weights.x100=1", many).target
    assert (target.member, target.place) == ("Z", ("arms", 0, "weights", "x100"))
