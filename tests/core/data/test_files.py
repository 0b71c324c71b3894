"""Workbooks, several files, encodings, and what the commands say of them."""

import json
import shlex
from datetime import date

import pytest
from openpyxl import Workbook

from core.basics.problems import InputError
from core.data.doubt import Doubt
from core.data.reader import read_data
from core.experiment.files import open_experiment
from tests.core.data.files import options, totals

HEADER = ["Date", "Visits", "Orders"]
OLD = [HEADER, [date(2026, 5, 1), 400, 12], [date(2026, 5, 2), 300, 9]]
NEW = [HEADER, [date(2026, 5, 1), 380, 15], [date(2026, 5, 2), 310, 14], ["Total", 690, 29]]


def workbook(folder, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path := folder / "book.xlsx")
    return path


def counts(*paths, **given):
    return totals(read_data(paths, options(**given))[0])


def test_each_sheet_is_an_arm(tmp_path):
    path = workbook(tmp_path, About=[["Spring test"]], Old=OLD, Hidden=OLD, New=NEW)
    assert counts(path) == [("Old", 700, 21), ("New", 690, 29)]
    assert read_data([path], options())[0].dates == [date(2026, 5, 1), date(2026, 5, 2)]
    with pytest.raises(InputError, match='no sheet "Odl"'):
        counts(path, sheets=("Odl",))


def test_sheets_that_have_their_own_arms_are_not_pooled_unasked(tmp_path):
    rows = [["arm", "reward"], ["A", 1.125], ["B", True], ["A", 2], ["B", 0]]
    path = workbook(tmp_path, May=rows, June=rows)
    with pytest.raises(Doubt) as doubt:
        counts(path)
    assert [answer.sheets for answer in doubt.value.answers] == [("May",), ("June",)]
    assert counts(path, sheets=("june",)) == [("A", 2, 3.125), ("B", 2, 1)]
    assert counts(path, sheets=("May", "June")) == [("A", 4, 6.25), ("B", 4, 2)]


def test_a_workbooks_faults_are_placed(tmp_path):
    path = workbook(tmp_path, Old=OLD, New=[[], HEADER, ["2026-05-01", 380, "#DIV/0!"]])
    with pytest.raises(InputError, match='sheet "New", row 3, column "Orders": "#DIV/0!"'):
        counts(path)
    with pytest.raises(InputError, match="different columns"):
        counts(workbook(tmp_path, Old=OLD, New=[["a", "b"], [1, 2]]))
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        counts(path)


def test_each_file_is_an_arm_unless_they_name_their_own(tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("id,bought\n" + "1,0\n2,1\n" * 400)
    new.write_text("Bought;ID\n1;7\n1;8\n0;9\n")
    assert counts(old, new) == [("old", 800, 400), ("new", 3, 2)]
    old.write_text("variant,users,orders\nA,10,1\nB,12,2\n")
    new.write_text("variant,users,orders\nB,8,1\nA,9,3\n")
    assert counts(old, new) == [("A", 19, 4), ("B", 20, 3)]
    with pytest.raises(InputError, match="twice"):
        counts(old, old)


def test_the_answer_names_the_encoding_and_an_option_overrides_it(cli, tmp_path):
    path = tmp_path / "shop.csv"
    path.write_text("variant,revenue\n" + "A,£3.50\nB,£0.00\nA,£0.00\nB,£9.25\n" * 10, "cp1252")
    assert counts(path) == [("A", 20, 35), ("B", 20, 92.5)]
    assert "Used 40 rows, in the encoding cp1252." in cli("advise", path)
    assert "is not utf-8 text" in cli("advise", path, "--encoding", "utf-8", fails=True)
    assert "is not an encoding" in cli("advise", path, "--encoding", "zip", fails=True)


def test_an_imported_table_remembers_its_encoding(cli, tmp_path):
    (path := tmp_path / "ads.csv").write_text("Да,Нет\n1,0\n1,1\n0,0\n", "cp1251")
    cli("import", path, "-o", tmp_path / "ads.toml", "--encoding", "cp1251")
    source = open_experiment(tmp_path / "ads.toml")
    assert source.document["table"] == {"file": "ads.csv", "encoding": "cp1251"}
    assert source.experiment().world.names == ["Да", "Нет"]


def test_a_filtered_table_is_not_replayed_whole(cli, tmp_path):
    (path := tmp_path / "ads.csv").write_text("site,A,B\nx,1,0\ny,1,1\nx,0,0\n")
    cli("import", path, "-o", tmp_path / "ads.toml", "--table", "--where", "site=x", "--fixed")
    assert [arm["p"] for arm in open_experiment(tmp_path / "ads.toml").document["arms"]] == [0.5, 0]
    cli("import", path, "-o", tmp_path / "drawn.toml", "--table", "--where", "site=x")
    assert "table" not in open_experiment(tmp_path / "drawn.toml").document


def test_a_doubt_lists_the_columns_and_a_command_that_works(cli, tmp_path):
    path = tmp_path / "my log.csv"
    path.write_text("variant,age,Signed up\nA,31,no\nB,45,yes\nA,28,yes\nB,52,yes\n")
    message = cli("advise", path, fails=True)
    assert "Signed up  yes or no: no, yes" in message
    _, *command = shlex.split(message.splitlines()[-1])
    assert cli(*command).startswith(
        "Read my log.csv as a log (--arm variant --reward 'Signed up')."
    )


def test_the_reading_is_in_the_json(cli, tmp_path):
    (path := tmp_path / "ads.csv").write_text("ad,views,clicks\nA,900,30\nB,900,\nTotal,1800,30\n")
    answer = json.loads(cli("advise", path, "--json", "--lower-is-better", quiet=False))
    reading = answer["reading"]
    assert reading["columns"] == {"arm": "ad", "trials": "views", "successes": "clicks"}
    assert (reading["rows_used"], reading["lower_is_better"]) == (2, True)
    found = [(event["kind"], event["rows"][0]["row"]) for event in reading["events"]]
    assert found == [("total_skipped", 4), ("blank_as_zero", 3)]
    assert 'Took an empty "clicks" as 0 in 1 row: row 3.' in answer["notes"]
