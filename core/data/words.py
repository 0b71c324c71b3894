"""What the names of columns, and the labels of rows, say."""

import re
from enum import Enum, auto
from unicodedata import normalize


class Hint(Enum):
    TIME = auto()
    ROW_NUMBER = auto()
    USER = auto()
    PROPENSITY = auto()
    TEST = auto()
    ARM = auto()
    STANDARD_ERROR = auto()
    SD = auto()
    RATE = auto()
    MEAN = auto()
    AMOUNT = auto()
    FAILURES = auto()
    SUCCESSES = auto()
    TRIALS = auto()
    MAYBE_ARM = auto()
    IDENTIFIER = auto()


def plain(name: str) -> str:
    """Both "userId" and "User_ID" become "user id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", normalize("NFKC", name))
    return " ".join(spaced.casefold().split())


def _any_of(*lines: str) -> re.Pattern[str]:
    """Finds any of the words, or its plural, within a name."""
    return re.compile(rf"(?<![a-z])({'|'.join(' '.join(lines).split())})s?(?![a-z])")


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(f"^({pattern})$")


ARMS = "arm|variant|variation|group|version|treatment|bucket|バリアント|パターン|グループ"
TESTS = "experiment|experimental|exp|test|ab|a/b|ab test"
PEOPLE = "user|visitor|customer|client|player|subject|participant|member|ユーザー"

# The first that fits decides: "not converted" counts failures, and "converted users" successes.
HINTS = {
    Hint.TIME: _whole(
        r"((event|report|reporting|visit|exposure|assignment) )?"
        r"(day|date|time ?stamp|date ?time|ts|week|datum|tag|fecha|jour|日付|日時)( \(?utc\)?)?"
        r"|time|month|hour|period"
    ),
    Hint.ROW_NUMBER: _whole(r"|#|id|index|row|round|trial|t|unnamed.*"),
    Hint.USER: _whole(rf"({PEOPLE})( ?(pseudo )?id)?|uid|(anonymous|distinct) id"),
    Hint.PROPENSITY: _whole(r"propensity( score)?|pscore|action prob(ability)?"),
    Hint.TEST: _whole(r"(experiment|test|ab test|a/b test)( (name|id|key))?|実験"),
    Hint.ARM: _whole(rf"(({TESTS}) )?({ARMS})s?( (name|id|key|label))?"),
    Hint.STANDARD_ERROR: _any_of(r"(std?|standard)\.?\s?err(or)? ^sem?$ ^s\.e 標準誤差"),
    Hint.SD: _any_of("sd std stdev stddev deviation 標準偏差"),
    Hint.RATE: _any_of("rate ctr cvr cr percent pct % 率"),
    Hint.MEAN: _any_of("mean average avg 平均"),
    Hint.AMOUNT: _any_of(
        "revenue amount value spend spent cost price profit ratio payout payoff score",
        "umsatz 売上",
    ),
    # A lone "no" is an answer, but in "no. of visitors" it is a number.
    Hint.FAILURES: _any_of(
        "fail failed failure miss misses loss losses lost non not unconverted 失敗",
        r"^no$ no\s(click|conversion|purchase)",
    ),
    Hint.SUCCESSES: _any_of(
        "success successes conversion conv converted click clicked signup purchase order win yes",
        "reward sale retention retained クリック コンバージョン",
    ),
    Hint.TRIALS: _any_of(
        "trial visitor visit impression impr view pageview session user pull send sent n",
        "total count sample frequency besucher visiteur visitante 表示 訪問",
    ),
    Hint.MAYBE_ARM: _any_of(
        ARMS, "action item offer creative ad campaign choice promotion headline condition control"
    ),
    Hint.IDENTIFIER: _whole(r".* id|sessionid"),
}
CLICKS = _any_of("click クリック")
CONVERSIONS = _any_of("conversion conv success successes コンバージョン")
WEEKS = _any_of("week")
RATES = _any_of("rate ctr cvr cr 率")
PER = _any_of("per / rpv arpu aov rpm あたり")
TAKINGS = _any_of("revenue profit umsatz 売上")
PERCENT = _any_of("percent pct %")
CUMULATIVE = _any_of(r"cumulative cumul cum running to\sdate so\sfar kumuliert 累計 累積")
UNWANTED = _any_of(
    "bounce bounced churn churned error crash crashes crashed unsubscribe unsubscribed refund",
    "refunded cancel cancelled canceled cancellation complaint abandoned abandonment defect",
    r"fail failed failure loss losses cost cpa cpc latency delay regret (load|wait|response)\stime",
    r"opt(ed)?\s?out drop(ped)?\s?(out|off) unsub uninstall uninstalled spam chargeback",
    "直帰 離脱 解約",
    # A time can be good, as on a page, or bad, as in a queue.
    r"time(?!s) duration elapsed ms msec millis millisecond sec seconds mins minutes hours",
    "latencies lag loadtime runtime ttfb ttlb tti fcp lcp inp cls rtt p50 p75 p90 p95 p99",
    r"days\sto ticket dauer ladezeit 時間 秒",
)
METRICS = _any_of("metric measure kpi goal event outcome funnel step stage 指標")
CHANCES = _any_of(r"prob probability chance share wahrscheinlichkeit 確率 ^p$ ^p\sshown")
SEGMENTS = _whole(
    rf"(({PEOPLE}|geo|traffic|utm) )?"
    r"(device|platform|os|operating system|browser|country|region|city|market|language|locale"
    r"|gender|sex|age|segment|cohort|source|channel|hour|weekday|day of week|gerät|land"
    r"|(is )?(mobile|new user|returning))"
    r"( (type|category|group|band|name|code|id))?"
    rf"|({PEOPLE}) type"
)
CODES = _whole(
    r".* (id|code|type|category)|zip|zipcode|postcode|segment|region|country|city|store|category"
    r"|device|platform|browser|channel|source|market"
)
DEEDS = _any_of(
    r"purchased bought paid ordered opened viewed added cart checkout completed submitted",
    r"signed\sup landing",
)
YES_OR_NO = _whole(r"(is|has|did) .*|.*ed|.* flag")
EARLIER = _any_of("previous prior past pre before history")

REMARKS = re.compile(r"(note|remark|comment)s?|備考")
TOTALS = re.compile(r"((grand |sub)?totals?|sum|overall|gesamt|summe|合計|総計|計):?|totals?:.*")
ALL_ARMS = _any_of("all both total overall combined everyone alle gesamt 全体 すべて")
AVERAGES = re.compile(r"(average|avg\.?|mean|median|durchschnitt|mittelwert|moyenne|平均):?")


def hint_of(name: str) -> Hint | None:
    words = plain(name)
    return next((hint for hint, pattern in HINTS.items() if pattern.search(words)), None)


def says(name: str, words: re.Pattern[str]) -> bool:
    return bool(words.search(plain(name)))


def sounds_like_an_outcome(name: str) -> bool:
    """Whether it was likely recorded after the arm was chosen."""
    is_measure = hint_of(name) in (Hint.SUCCESSES, Hint.FAILURES, Hint.AMOUNT)
    return (is_measure or says(name, DEEDS) or says(name, UNWANTED)) and not says(name, EARLIER)


def is_total(cell: str) -> bool:
    return bool(TOTALS.fullmatch(cell.strip().lower()))


def is_average(cell: str) -> bool:
    return bool(AVERAGES.fullmatch(cell.strip().lower()))


def name_key(cell: str) -> str:
    """The same for names that differ only in case, spacing or a full stop."""
    return " ".join(normalize("NFKC", cell).split()).casefold().removesuffix(".")
