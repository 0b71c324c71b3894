import pytest

from core.basics.problems import InputError
from tests.core.data.files import counts

SUMMARY = "Variant,Visitors,Conversions\nOld,1000,30\nRed,1000,33\nNew,1000,36\n"
COUNTS = [("Old", 1000, 30), ("Red", 1000, 33), ("New", 1000, 36)]
LOG = "user_id,group,converted\n1,A,0\n2,B,1\n3,A,1\n4,B,1\n5,A,0\n6,B,0\n"


@pytest.mark.parametrize(
    "text",
    [
        SUMMARY,
        SUMMARY.replace(",", ";").replace("1000", "1.000"),
        SUMMARY.replace(",", "\t").replace("1000", "1,000"),
        SUMMARY.replace("1000", '"1,000"'),
        SUMMARY.replace("1000", "1\u00a0000").replace(",", " , "),
        SUMMARY.replace("1000", "1000.0"),
        "Spring test\nExported:,2026-03-01\n\n" + SUMMARY.replace("\n", "\r\n\r\n"),
        SUMMARY + "Total,3000,99\n",
        SUMMARY + ",3000,99\n",
        "VARIANT,Conversions,Rate,VISITORS\nOld,30,3%,1000\nRed,33,3.3%,1000\nNew,36,3.6%,1000\n",
        SUMMARY + "Total: Campaigns,3000,99\nTotal: Account,5000,170\n",
        SUMMARY + "Old Total,1000,30\nTotal New,1000,36\nGrand Total,3000,99\n",
        "Variant,Successes,Failures\nOld,30,970\nRed,33,967\nNew,36,964\n",
        "Variant,Not converted,Converted\nOld,970,30\nRed,967,33\nNew,964,36\n",
        "Variant,Yes,No\nOld,30,970\nRed,33,967\nNew,36,964\n",
        "Variant,No. users,Lost,Users clicked\nOld,1000,970,30\nRed,1000,967,33\nNew,1000,964,36",
        "Variant,Total,Bought\nOld,1000,30\nRed,1000,33\nNew,1000,36\n",
        "Variant,Visitors,Orders,Order value\nOld,1000,30,600\nRed,1000,33,700\nNew,1000,36,650\n",
        "Seite,Besucher,Käufe\nOld,1000,30\nRed,1000,33\nNew,1000,36\n",
        "date,variant,trials,successes\n2026-01-01,Old,400,10\n2026-01-01,Red,1000,33\n"
        "2026-01-02, old ,600,20\n2026-01-02,New,1000,36\nTotal,,3000,99\n",
    ],
)
def test_a_summary_as_people_save_it(text):
    assert counts(text) == COUNTS


@pytest.mark.parametrize(
    "text",
    [
        LOG,
        LOG.replace(",0\n", ",FALSE\n").replace(",1\n", ",True\n"),
        LOG.replace(",0\n", ", no\n").replace(",1\n", ",YES\n").replace("3,A", "3,a "),
        LOG + "Total,,3\n",
        LOG + ",A Total,1\n,B Total,2\n,Grand Total,3\nAverage,,0.5\n",
        LOG.replace("3,A", "3,Ａ.").replace("\n", ",seen\n").replace("seen", "Remarks", 1),
    ],
)
def test_a_log_as_people_save_it(text):
    assert counts(text) == [("A", 3, 1), ("B", 3, 2)]


def test_numbered_arms_revenue_and_tables():
    assert counts("arm,reward\n0,1\n1,0\n0,1\n1,1\n") == [("0", 2, 2), ("1", 2, 1)]
    assert counts("店;売上\n赤;1.234,50 €\n青;0\n赤;0,5\n青;2\n") == [("赤", 2, 1235), ("青", 2, 2)]
    assert counts("Unnamed: 0,A,B\n0,1,0\n1,1,1\n") == [("A", 2, 2), ("B", 2, 1)]
    assert counts("Variant A,Variant B\n1,0\n1,1\n0,0\n") == [
        ("Variant A", 3, 2),
        ("Variant B", 3, 1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            SUMMARY.replace("33", "1033"),
            'row 3, column "Conversions": 1,033 successes are more than',
        ),
        (SUMMARY.replace("33", "-3"), 'row 3, column "Conversions": "-3" is not a count'),
        (
            SUMMARY + "Alle,3000,99\n",
            'row 5, column "Variant": "Alle" is the sum of the other rows',
        ),
        (LOG.replace("4,B,1", "4,B,"), 'row 5, column "converted": is empty'),
        (LOG.replace("4,B,1", "4,B,NaN"), 'row 5, column "converted": "NaN" is not a number'),
        (LOG.replace("4,B,1", "4,,1"), 'row 5, column "group": is empty'),
        ("\n<!DOCTYPE html>\n<html>", "web page"),
        ("", "needs a header"),
        (SUMMARY.partition("\n")[2], "the first row holds data"),
        ("A,yes\nB,no\nA,no\nB,yes\nA,yes\n", "the first row holds data"),
        (SUMMARY + "Average,1000,33\n", 'row 5, column "Variant": "Average" may sum up'),
        (SUMMARY.replace("Conversions", "Revenue"), "sums of money will not do"),
        (
            "arm,x,y\nA,60,40\nB,52,48\n",
            "which columns count trials, successes or failures",
        ),
        (
            "arm,sessions,converted\nA,3,1\nA,1,0\nB,2,0\nB,5,1\n",
            "could be rewards, or a summary",
        ),
        ("user_id,revenue\n1,0\n2,12.5\n3,7\n", "no arm column"),
        ("name,colour\nA,x\nB,y\n", "no column holds rewards"),
        (
            "g,day1,day7\nA,1,0\nA,0,1\nB,1,1\nB,0,0\n".replace("day", "kept"),
            'the reward could be "kept1" or "kept7"',
        ),
    ],
)
def test_nothing_is_misread_silently(text, message):
    with pytest.raises(InputError) as refusal:
        counts(text)
    assert message in str(refusal.value)


def test_a_footer_is_no_round_but_a_total_in_a_name_can_be_an_arm():
    assert counts("day,A,B\n1,1,2\n2,3,6\nTotal,4,8\nAverage,2,4\n") == [("A", 2, 4), ("B", 2, 8)]
    text = SUMMARY.replace("Red", "Cart").replace("New", "Cart total")
    assert counts(text)[1:] == [("Cart", 1000, 33), ("Cart total", 1000, 36)]


def test_the_commands_say_how_they_read_a_file(cli, tmp_path):
    (path := tmp_path / "data.csv").write_text("arm,x,y\nA,60,40\nB,52,48\n")
    out = cli("advise", path, "--successes", "y", "--failures", "x")
    assert out.startswith("Read data.csv as a summary (--arm arm --successes y --failures x).")
    assert "B       100  0.48" in out
    assert "banditscope import" in cli("plan", path, fails=True)


def test_naming_one_column_can_settle_it():
    text = "g,kept1,kept7\nA,1,0\nA,1,1\nB,1,0\nB,0,0\n"
    assert counts(text, reward="KEPT7") == [("A", 2, 1), ("B", 2, 0)]
    with pytest.raises(InputError, match='Did you mean "kept7"'):
        counts(text, reward="kpt7")
