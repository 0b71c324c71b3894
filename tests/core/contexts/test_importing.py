"""Importing labelled data sets, and tables with features."""

import pytest

import main
from core.basics.problems import InputError
from core.data.featured import FeaturedChoice, read_featured
from core.data.options import Options, Role
from core.experiment.files import parse
from core.experiment.importing import imported_with_features


def fruit_file(folder, ordered=False):
    fruits = ["pear", "plum", "plum"] * 10
    rows = [
        f"P-{n},{100 + n},{'green' if fruit == 'pear' else 'blue'},{fruit}\n"
        for n, fruit in enumerate(sorted(fruits) if ordered else fruits)
    ]
    (path := folder / "fruit.csv").write_text("picker,grams,skin,fruit\n" + "".join(rows))
    return path


def test_the_command_says_how_it_read_the_file(tmp_path, capsys):
    out = tmp_path / "fruit.toml"
    with pytest.raises(SystemExit, match="0"):
        main.main(["import", str(fruit_file(tmp_path)), "--label", "Fruit", "-o", str(out)])
    assert "".join(capsys.readouterr()).splitlines()[:6] == [
        'Read fruit.csv as a data set labelled by "fruit".',
        "2 arms: pear and plum.",
        "Used 30 rows, in the encoding ascii.",
        "Numbers: grams.",
        "Categories: skin (2 values).",
        "Left out as only telling the rows apart: picker.",
    ]
    written = parse(out.read_text(), out.name)
    keys = {"label": "fruit", "features": ["grams", "skin"]}
    assert written["table"] == {"file": "fruit.csv", "encoding": "utf-8"} | keys
    assert [each["kind"] for each in written["policies"]] == [
        "linucb",
        "linear-thompson",
        "thompson",
    ]


def test_rows_sorted_by_their_label_are_shuffled(tmp_path):
    featured = read_featured(
        [fruit_file(tmp_path, ordered=True)], Options(), FeaturedChoice("fruit")
    )
    assert imported_with_features(featured)["table"]["shuffle"] is True


def test_dates_and_empty_columns_are_left_out(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "seen,spare,age,y\n2026-03-01,,30,a\n2026-03-02,,41,b\n"
    )
    featured = read_featured([path], Options(), FeaturedChoice("y"))
    assert featured.choice.features == ("age",)


def test_amounts_get_a_baseline_that_fits_them(tmp_path):
    (path := tmp_path / "t.csv").write_text("day,age,Red,Blue\n1,30,2.5,0\n2,40,0,7\n")
    featured = read_featured([path], Options(table=True), FeaturedChoice("", ("AGE",)))
    assert (featured.table.names, list(featured.unused)) == (["Red", "Blue"], ["day"])
    assert imported_with_features(featured)["policies"][-1] == {"kind": "thompson-gaussian"}


@pytest.mark.parametrize(
    ("options", "choice", "cause"),
    [
        (Options(), FeaturedChoice("", ("skin",)), "--label, or add --table"),
        (Options(), FeaturedChoice("grams"), "30 values in 30 rows"),
        (Options(), FeaturedChoice("fruit", ("fruit",)), "cannot also be a feature"),
        (Options(where=(("skin", "blue"),)), FeaturedChoice("fruit"), "one whole file"),
        (Options({Role.ARM: "skin"}), FeaturedChoice("fruit"), "no other roles"),
    ],
)
def test_what_cannot_be_replayed_is_refused(tmp_path, options, choice, cause):
    with pytest.raises(InputError, match=cause):
        read_featured([fruit_file(tmp_path)], options, choice)
