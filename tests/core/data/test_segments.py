"""Logs whose arms went to different visitors, or at different times, with no word of it."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from core.advice.advice import advise
from core.advice.verdict import Outcome
from core.basics.problems import InputError
from core.data.doubt import Doubt
from core.data.logged import read_logged
from core.data.options import Role
from core.data.reader import read_data
from core.data.reading import Event
from core.evaluation.evaluation import evaluate
from tests.core.data.files import options
from tests.core.replay.logs import written

ROWS = 4000


def drawn(luck, chances):
    return (luck.random(ROWS) < chances).astype(int)


def log(folder, is_b, click, **others):
    return written(folder, variant=np.where(is_b, "B", "A"), click=click, **others)


def advice_on(path, **given):
    data, reading = read_data([path], options(arm="variant", reward="click", **given))
    return advise(data), reading


def evaluation_of(path, features=()):
    return evaluate(read_logged([path], options(arm="variant", reward="click"), features))


def mean_of(advice, name):
    return advice.estimates.means[advice.names.index(name)]


def stamps(days=4):
    return [datetime(2026, 3, 1) + timedelta(days * row / ROWS) for row in range(ROWS)]


@pytest.fixture
def simpson():
    """B is 10 points worse on both devices, but mostly went to desktops, which click more."""
    luck = np.random.default_rng(1)
    desktop = drawn(luck, 0.5)
    is_b = drawn(luck, 0.2 + 0.6 * desktop)
    return is_b, drawn(luck, 0.2 + 0.5 * desktop - 0.1 * is_b), desktop


def test_arms_are_compared_within_a_clear_segment(tmp_path, simpson):
    is_b, click, desktop = simpson
    path = log(tmp_path, is_b, click, device=desktop, timestamp=stamps(14))
    advice, reading = advice_on(path)
    assert (advice.choice, reading.columns[Role.SEGMENT]) == ("A", "device")
    assert mean_of(advice, "A") - mean_of(advice, "B") == pytest.approx(0.1, abs=0.04)
    [evidence] = advice.timeline.log_evidence.values()
    assert len(evidence) == 14
    assert evidence[-1] > np.log(advice.evidence_needed)
    assert evaluation_of(path).winner.name == "always A"
    assert evaluation_of(path, ["device"]).winner.name == "always A"
    assert advice_on(path, segment="none")[0].choice == "B"


def test_a_column_of_unknown_timing_is_asked_about(tmp_path, simpson):
    is_b, click, desktop = simpson
    path = log(tmp_path, is_b, click, kind=desktop)
    with pytest.raises(Doubt, match='vary with "kind"') as caught:
        advice_on(path)
    assert [each.columns[Role.SEGMENT] for each in caught.value.answers] == ["kind", "none"]
    assert advice_on(path, segment="kind")[0].choice == "A"


def test_what_followed_from_the_arm_is_neither_adjusted_for_nor_asked_about(tmp_path):
    luck = np.random.default_rng(2)
    is_b = drawn(luck, 0.5)
    click = drawn(luck, 0.2 + 0.2 * is_b)
    after = {"purchased": click * drawn(luck, 0.5), "landing_page": is_b, "colour": is_b}
    advice, reading = advice_on(log(tmp_path, is_b, click, **after))
    assert (advice.choice, advice.is_adjusted, reading.notes) == ("B", False, [])
    with pytest.raises(Doubt):
        advice_on(log(tmp_path, is_b, click, device=np.where(click, "phone", "")))


def test_a_segment_with_one_arm_in_each_part_is_refused(tmp_path, simpson):
    is_b, click, _ = simpson
    with pytest.raises(InputError, match='each "country" had only one arm'):
        advice_on(log(tmp_path, is_b, click, country=is_b))


def test_a_probability_is_the_propensity_only_if_its_values_fit(tmp_path, simpson):
    is_b, click, desktop = simpson
    advice, reading = advice_on(
        log(tmp_path, is_b, click, probability=np.where(is_b == desktop, 0.8, 0.2))
    )
    assert (advice.choice, reading.columns[Role.PROPENSITY]) == ("A", "probability")
    of_a_click = np.random.default_rng(3).uniform(0.1, 0.4, ROWS)
    assert (
        Role.PROPENSITY
        not in advice_on(log(tmp_path, is_b, click, probability=of_a_click))[1].columns
    )


def test_users_are_known_by_keeping_their_arm(tmp_path):
    luck = np.random.default_rng(4)
    user = luck.integers(60, size=ROWS)
    is_b, click = user % 2, drawn(luck, luck.beta(0.3, 1, 60)[user])
    path = log(tmp_path, is_b, click, age=luck.integers(18, 80, ROWS), Kundennummer=user + 7000)
    advice, reading = advice_on(path)
    assert (reading.columns[Role.USER], advice.units.tolist()) == ("Kundennummer", [30, 30])
    assert Role.USER not in advice_on(path, user="none")[1].columns


def test_a_split_that_changes_in_the_evenings_names_no_winner(tmp_path):
    luck = np.random.default_rng(5)
    evening = np.array([each.hour >= 17 for each in stamps()])
    is_b, click = drawn(luck, 0.3 + 0.5 * evening), drawn(luck, 0.1 + 0.4 * evening)
    path = log(tmp_path, is_b, click, timestamp=stamps())
    assert advice_on(path)[0].choice is None
    assert evaluation_of(path).winner is None
    assert advice_on(path, date="none")[0].choice == "B"
    # Here the hour is what was tested.
    assert advice_on(log(tmp_path, evening, click, timestamp=stamps()))[0].choice == "B"


def test_a_split_that_changes_down_the_rows_names_no_winner(tmp_path):
    luck = np.random.default_rng(6)
    late = np.arange(ROWS) > 0.45 * ROWS
    advice, reading = advice_on(
        log(tmp_path, drawn(luck, 0.1 + 0.5 * late), drawn(luck, 0.1 + 0.4 * late))
    )
    assert advice.choice is None
    assert [note.event for note in reading.notes] == [Event.WITHIN_STRETCHES]


@pytest.mark.parametrize("key", ["arm", "click", "revenue"])
def test_sorted_rows_are_not_taken_for_time(tmp_path, key):
    luck = np.random.default_rng(7)
    is_b = drawn(luck, 0.5)
    click = drawn(luck, 0.2 + 0.3 * is_b)
    revenue = luck.poisson(1 + 3 * click)
    order = np.argsort({"arm": is_b, "click": click, "revenue": revenue}[key], kind="stable")
    advice, reading = advice_on(log(tmp_path, is_b[order], click[order], revenue=revenue[order]))
    assert (advice.choice, reading.notes) == ("B", [])


def test_a_fixed_split_whose_users_return_unequally_is_evaluated(tmp_path):
    luck = np.random.default_rng(8)
    user = luck.permutation(np.repeat(np.arange(1000), [1, 7] * 500))
    path = log(tmp_path, user % 2, drawn(luck, 0.2), user_id=user, timestamp=stamps())
    assert evaluation_of(path).users == 1000


def test_segments_count_by_their_traffic_and_not_by_how_evenly_they_were_split(tmp_path):
    """Rolled out, B earns 0.7 x 20% + 0.3 x 60% = 32%, and A earns 40%."""
    luck, rows = np.random.default_rng(1), 20_000
    phone = luck.random(rows) < 0.7
    is_b = luck.random(rows) < np.where(phone, 0.05, 0.5)
    click = (luck.random(rows) < np.where(is_b, np.where(phone, 0.2, 0.6), 0.4)).astype(int)
    advice, _ = advice_on(log(tmp_path, is_b, click, device=np.where(phone, "phone", "desktop")))
    assert mean_of(advice, "A") - mean_of(advice, "B") == pytest.approx(0.08, abs=3 * 0.013)
    assert advice.names[advice.verdict.leader] == "A"
    assert advice.verdict.outcome is Outcome.CHOOSE
