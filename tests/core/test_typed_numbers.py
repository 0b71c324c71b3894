"""What people type is read as they meant it, or refused."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.basics.problems import InputError
from core.basics.typed_numbers import AmbiguousNumberError, read_number, read_numbers


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,25", 0.25),
        ("0,025", 0.025),
        ("1.414", 1.414),
        ("3.3 %", 0.033),
        ("０．７５", 0.75),
        ("７％", 0.07),
        ("−2", -2),
        (".5", 0.5),
        ("1E-3", 0.001),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("12\N{NARROW NO-BREAK SPACE}500", 12500),
        ("2,000,000", 2_000_000),
    ],
)
def test_amounts(text, value):
    assert repr(read_number(text)) == repr(value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3.000", 3000),
        ("3,000", 3000),
        ("1.000.000", 10**6),
        ("1_000", 1000),
        ("2.5e3", 2500),
        ("7.0", 7),
        ("５００", 500),
        ("9223372036854775807", 2**63 - 1),
    ],
)
def test_counts(text, value):
    assert repr(read_number(text, whole=True)) == repr(value)


@pytest.mark.parametrize("text", ["", ".", "nan", "1e999", "10²", "1,2,3", "1,000,5", "1 2", "5%%"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        read_number(text)


def test_a_count_has_no_fraction():
    with pytest.raises(InputError, match="not a whole number"):
        read_number("2.5", whole=True)


def test_a_doubtful_comma_is_refused_with_both_readings():
    with pytest.raises(AmbiguousNumberError, match=r"Write 2750 or 2\.750"):
        read_number("2,750")


@pytest.mark.parametrize(
    ("text", "whole", "values"),
    [
        ("100,200,300", True, [100, 200, 300]),
        ("0,40", True, [0, 40]),
        ("3,000, 4,500", True, [3000, 4500]),
        ("1 000, 20 000", True, [1000, 20000]),
        ("0.020,2.5%,3%", False, [0.02, 0.025, 0.03]),
        ("0,7%, 0,8%", False, [0.007, 0.008]),
        ("0,7; 1; 1,5;", False, [0.7, 1, 1.5]),
        ("[1 2\t3]", False, [1, 2, 3]),
        ("２％、０．５", False, [0.02, 0.5]),
    ],
)
def test_lists(text, whole, values):
    assert read_numbers(text, whole=whole) == values


@pytest.mark.parametrize(
    "text", ["0,7%,0,8%", "0,02,0,03", "3,000, 4,500", "1,000,2,000", "1,2, 3", "1 000 2 000"]
)
def test_a_list_that_reads_two_ways_is_refused(text):
    with pytest.raises(AmbiguousNumberError):
        read_numbers(text)


@given(st.lists(st.floats(-1e15, 1e15) | st.integers(), min_size=1), st.sampled_from([",", ", "]))
def test_numbers_as_python_writes_them_read_back_exactly(values, separator):
    assert read_numbers(separator.join(map(str, values))) == values


def test_options_are_read_in_the_same_way(cli):
    options = ["--rounds", "2.000", "--runs", "２", "--seed", "1,234", "--threads", "１"]
    out = json.loads(cli("run", "five-slots", *options, "--json"))
    assert (out["rounds"], out["runs"], out["seed"]) == (2000, 2, 1234)
    assert "at most 1,024" in cli("run", "five-slots", "--threads", "2.000", fails=True)


def test_a_plan_is_the_same_however_its_numbers_are_typed(cli):
    def plan(rates, visitors, share):
        options = ["--rates", rates, "--visitors", visitors, "--least-share", share]
        return cli("plan", *options, "--days", 2, "--runs", 100, "--json")

    assert plan("０，７％；２％", "3.000", "１０％") == plan("0.007,0.02", "3000", "0.1")
    assert "ambiguous" in cli("plan", "--rates", "0,7%,0,8%", fails=True)
