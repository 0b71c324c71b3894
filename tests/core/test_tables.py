import pytest

from core.basics.problems import InputError
from core.data.table import read_table

CLEAN = "Old,New\n1,0.5\n0,1.25\n1,0\n1,2\n"


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
    return read_table(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n\n"),
        "Clicks in May,\n\n" + CLEAN,
        CLEAN + "3,3.75\n",
        ",Old,New\n0,1,0.5\n1,0,1.25\n2,1,0\n3,1,2\nTotal,3,3.75\n",
        "Old,New\nTRUE,0.5\nno,1.25\nYes,0\ntrue,2\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    table = read(tmp_path, text)
    assert table.names == ["Old", "New"]
    assert table.columns.tolist() == [[1, 0, 1, 1], [0.5, 1.25, 0, 2]]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("広告その一,広告その二", "cp932"),
        ("広告,café", "utf-16"),
        ("Guë Tédâ-Maçfélî,Niçö", "utf-8"),
        ("Café crème,Müller", "cp1252"),
    ],
)
def test_excels_encodings(tmp_path, names, encoding):
    assert read(tmp_path, CLEAN.replace("Old,New", names), encoding).names == names.split(",")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\n1,0\n1,\n", 'row 3, column "B": is empty'),
        ("A,B\n1,0\nnan,1\n", 'row 3, column "A": "nan" is not a number'),
        ("A,B\n1,0\n1,0,1\n", "row 3: there are more cells"),
        ("A;B\n1,250;0\n", '"1,250" could be'),
        ("1,0\n0,1\n1,1\n", "first row seems to hold rewards"),
        ("A,B\n", "at least one row"),
        ("<!DOCTYPE html><html>", "web page"),
    ],
)
def test_a_table_is_never_misread_silently(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, text)
    assert message in str(refusal.value)
