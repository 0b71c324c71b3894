"""Counts how often advice chooses an arm, in simulated tests that are looked at every day.

    python scripts/measure_advice.py [TESTS] [WORD]

runs TESTS tests (1,000 by default) of each case, or of those with WORD in their name. It fails
if a case misses its target.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from itertools import product
from zlib import crc32

import numpy as np

from core.advice.advice import Advice, advise
from core.basics.arrays import Floats
from core.data.observations import Codes, Observations, from_counts, from_rewards

VISITORS = 5000
DAYS = 28
RISK = 0.05
Luck = np.random.Generator
Split = Callable[[int, Advice | None], Sequence[float] | Floats]  # From the day and last advice.
Tail = Callable[[Luck, int], Floats]  # Draws so many orders, whose mean is 1.


def names(arms: int) -> list[str]:
    return [str(arm) for arm in range(arms)]


def dated(data: Observations, day: Codes) -> Observations:
    dates = [date(2026, 1, 1) + timedelta(index) for index in range(day.max() + 1)]
    return replace(data, day=day, dates=dates)


def conversions(
    luck: Luck,
    rates: Sequence[float],
    split: Split | None = None,
    drift: tuple[float, float] = (1, 1),
    lower_is_better: bool = False,
    visitors: int = VISITORS,
) -> Iterator[Advice]:
    """A summary with a row for each arm and day. All rates are multiplied by the `drift`."""
    arms, advice = len(rates), None
    trials, successes = np.zeros((2, DAYS, arms))
    for today, level in enumerate(np.linspace(*drift, DAYS)):
        shares = np.asarray(split(today, advice) if split else np.ones(arms))
        shown = luck.multinomial(visitors, shares / shares.sum())
        trials[today], successes[today] = shown, luck.binomial(shown, level * np.array(rates))
        day, arm = np.nonzero(trials)
        data = from_counts(names(arms), arm, trials[day, arm], successes[day, arm])
        advice = advise(replace(dated(data, day), lower_is_better=lower_is_better))
        yield advice


def next_share(today: int, advice: Advice | None, arms: int = 2) -> Floats:
    return advice.next_share if advice else np.ones(arms)


def final_look(luck: Luck, shares: Sequence[float]) -> Iterator[Advice]:
    """One look at the end of a test of equal arms."""
    trials = luck.multinomial(DAYS * VISITORS, np.array(shares) / sum(shares))
    successes = luck.binomial(trials, 0.03)
    arms = len(shares)
    data = from_counts(names(arms), np.arange(arms), trials.astype(float), successes.astype(float))
    yield advise(data, final=True)


def lognormal(sigma: float) -> Tail:
    return lambda luck, count: luck.lognormal(-(sigma**2) / 2, sigma, count)


def pareto(alpha: float) -> Tail:
    return lambda luck, count: (1 + luck.pareto(alpha, count)) * (alpha - 1) / alpha


def orders(
    luck: Luck,
    buyers: Sequence[float],
    split: Sequence[float],
    sizes: Sequence[float] = (1, 1),
    tails: Sequence[Tail] = (lognormal(1.5),) * 2,
    has_dates: bool = True,
    final: bool = False,
) -> Iterator[Advice]:
    """A log of revenue, with a day's visitors who bought nothing in one row for each arm.

    `sizes` are the mean orders.
    """
    rows: list[Floats] = []  # Each column has a day, an arm, its trials and their total.
    for today in range(DAYS):
        for arm, shown in enumerate(luck.multinomial(VISITORS, split)):
            values = sizes[arm] * tails[arm](luck, luck.binomial(shown, buyers[arm]))
            trials = np.append(np.ones(len(values)), shown - len(values))
            rows.append(np.array(np.broadcast_arrays(today, arm, trials, np.append(values, 0))))
        if not final or today == DAYS - 1:
            day, arm_of, trials, totals = np.hstack(rows)
            sums = trials, totals, np.zeros(len(totals))
            data = Observations(names(2), arm_of.astype(int), *sums, False, False)
            yield advise(dated(data, day.astype(int)) if has_dates else data, final)


def returning_users(luck: Luck, rates: Sequence[float]) -> Iterator[Advice]:
    """A log in which users have ten rows on average, over a week, and rates of their own."""
    users = DAYS * VISITORS // 10
    arm = luck.integers(0, 2, users)
    own_rate = np.minimum(np.array(rates)[arm] * luck.gamma(0.25, 4, users), 1)
    user = np.repeat(np.arange(users), 1 + luck.poisson(9, users))
    day = user * DAYS // users + luck.integers(0, 7, len(user))
    in_time_order = np.argsort(day, kind="stable")
    user, day = user[in_time_order], day[in_time_order]
    paid = (luck.random(len(user)) < own_rate[user]).astype(float)
    for rows in np.searchsorted(day, np.arange(DAYS), side="right"):
        data = from_rewards(names(2), arm[user[:rows]], paid[:rows])
        yield advise(replace(dated(data, day[:rows]), user=user[:rows]))


def wobbling_ads(
    luck: Luck,
    rates: Sequence[float],
    looks: Sequence[int],
    wobble: float = 0.1,
    final: bool = False,
    shown: int = 50_000,
) -> Iterator[Advice]:
    """Each ad is `shown` so often a day, at a rate that has good and bad days of its own."""
    day, arm = np.divmod(np.arange(2 * looks[-1]), 2)
    trials = np.full(len(day), shown)
    clicks = luck.binomial(trials, np.array(rates)[arm] * luck.normal(1, wobble, len(day)).clip(0))
    for days in looks:
        seen = day < days
        data = from_counts(names(2), arm[seen], trials[seen] * 1.0, clicks[seen] * 1.0)
        yield advise(dated(data, day[seen]), final)


def daily_revenue(
    luck: Luck, means: Sequence[float], correlation: float, as_table: bool = True
) -> Iterator[Advice]:
    """One look at 60 days' takings, with an sd of 100. Each day is like the one before."""
    swings = luck.normal(0, 100, (60, 2))
    for today in range(1, len(swings)):
        fresh = np.sqrt(1 - correlation**2) * swings[today]
        swings[today] = correlation * swings[today - 1] + fresh
    arm, day = np.divmod(np.arange(swings.size), len(swings))
    data = from_rewards(names(2), arm, (swings + means).T.ravel())
    yield advise(replace(data, is_table=True) if as_table else dated(data, day), final=True)


@dataclass(frozen=True)
class Case:
    """With a `best` arm, it must be chosen in `power` of the tests. Else any choice is false."""

    name: str
    looks: Callable[[Luck], Iterator[Advice]]
    best: str | None = None
    power: float = 0.9
    days: int = DAYS

    def first_choice(self, luck: Luck) -> str | None:
        for _, advice in zip(range(self.days), self.looks(luck), strict=False):
            if advice.choice:
                return advice.choice
        return None

    def share(self, tests: int) -> float:
        """Of tests that end in the right choice or, between equal arms, in any."""
        luck = np.random.default_rng(crc32(self.name.encode()))
        choices = [self.first_choice(luck) for _ in range(tests)]
        hits = choices.count(self.best) if self.best else tests - choices.count(None)
        return hits / tests

    def is_met_by(self, share: float) -> bool:
        return share >= self.power if self.best else share <= RISK


RISING = (0.85, 1.15)
TWO, SIX = [0.03] * 2, [0.03] * 6
ADS, TAKINGS = [0.02] * 2, [1000] * 2
EVERY_DAY = range(1, DAYS + 1)
CASES = [
    Case("two equal arms", partial(conversions, rates=TWO)),
    Case("six equal arms", partial(conversions, rates=SIX)),
    Case("next share, drifting", partial(conversions, rates=TWO, split=next_share, drift=RISING)),
    Case("rare orders, 90/10", partial(orders, buyers=[0.01, 0.01], split=[0.9, 0.1])),
    Case("returning users", partial(returning_users, rates=TWO)),
    Case("3% against 3.6%", partial(conversions, rates=[0.03, 0.036]), "1", 0.85, days=14),
    Case("4.5% among five at 3%", partial(conversions, rates=[0.03] * 5 + [0.045]), "5"),
    Case("1% against 2% buyers", partial(orders, buyers=[0.01, 0.02], split=[0.5, 0.5]), "1"),
    Case("returning users, doubled rate", partial(returning_users, rates=[0.03, 0.06]), "1"),
    Case(
        "next share, six arms, drifting",
        partial(conversions, rates=SIX, split=partial(next_share, arms=6), drift=RISING),
    ),
    Case(
        "equal revenue from 5% and 1% buyers, 90/10",
        partial(orders, buyers=[0.05, 0.01], split=[0.9, 0.1], sizes=[1, 5]),
    ),
    Case(
        "equal revenue from 5% and 0.5% buyers",
        partial(orders, buyers=[0.05, 0.005], split=[0.5, 0.5], sizes=[1, 10]),
    ),
    Case(
        "rare clicks, 99/1",
        partial(conversions, rates=[0.002] * 2, split=lambda day, _: [0.99, 0.01]),
    ),
    Case(
        "a late arm, rates tripling",
        partial(
            conversions, rates=[0.03] * 3, split=lambda day, _: [1, 1, day >= 14], drift=(1, 3)
        ),
    ),
    Case(
        "one arm alone every other day, rates tripling",
        partial(conversions, rates=TWO, split=lambda day, _: [1, day % 2], drift=(1, 3)),
    ),
    Case("20 visitors a day at 50%", partial(conversions, rates=[0.5] * 2, visitors=20)),
    Case(
        "lower is better, 3% against 3.6%",
        partial(conversions, rates=[0.03, 0.036], lower_is_better=True),
        "0",
        0.85,
        days=14,
    ),
    Case("final look, six arms", partial(final_look, shares=[1] * 6)),
    Case("final look, three uneven arms", partial(final_look, shares=[18, 1, 1])),
    Case(
        "final look after a week, 3% against 3.6%",
        partial(wobbling_ads, rates=[0.03, 0.036], looks=[7], wobble=0, final=True, shown=2500),
        "1",
        0.65,  # A paired t-test has about 75%, and a z-test that ignores the days 88%.
    ),
    Case("wobbling ads, from day 1", partial(wobbling_ads, rates=ADS, looks=EVERY_DAY)),
    Case("wobbling ads, day 14", partial(wobbling_ads, rates=ADS, looks=range(14, 15))),
    Case(
        "wobbling ads, 2% against 2.6%",
        partial(wobbling_ads, rates=[0.02, 0.026], looks=EVERY_DAY),
        "1",
    ),
    Case("correlated days, a table", partial(daily_revenue, means=TAKINGS, correlation=0.7)),
    Case(
        "correlated days, dated rows",
        partial(daily_revenue, means=TAKINGS, correlation=0.7, as_table=False),
    ),
    Case(
        "correlated days, 30% more",
        partial(daily_revenue, means=[1000, 1300], correlation=0.7),
        "1",
    ),
]


def wobble_cases() -> Iterator[Case]:
    for shown, wobble in product((250, 2500, 50_000, 1_000_000), (0, 0.03, 0.1, 0.3)):
        name = f"wobble of {wobble:.0%}, {shown:,} a day"
        ads = partial(wobbling_ads, rates=TWO, wobble=wobble, shown=shown)
        yield Case(f"{name}, daily", partial(ads, looks=EVERY_DAY))
        for day in (1, 3, 7, DAYS):
            look = partial(ads, looks=range(day, day + 1), final=True)
            yield Case(f"{name}, final on day {day}", look)


def tail_cases() -> Iterator[Case]:
    """Equal revenue from heavy tails, which the rival shares or not."""
    heavy = {"lognormal 2.5": lognormal(2.5), "Pareto 1.5": pareto(1.5)}
    for (tail_name, tail), share in product(heavy.items(), (0.5, 0.9, 0.1)):
        revenue = partial(orders, split=[1 - share, share], tails=[tail, tail])
        rivals = {
            "the same": partial(revenue, buyers=[0.01, 0.01]),
            "more, smaller orders": partial(revenue, buyers=[0.05, 0.01], sizes=[1, 5]),
            "lognormal 1": partial(revenue, buyers=[0.03, 0.03], tails=[lognormal(1), tail]),
        }
        for rival, looks in rivals.items():
            name = f"tail {tail_name} at {share:.0%} against {rival}"
            yield Case(f"{name}, daily", looks)
            yield Case(f"{name}, no dates", partial(looks, has_dates=False))
            yield Case(f"{name}, final", partial(looks, has_dates=False, final=True))


def main(tests: int = 1000, word: str = "") -> int:
    missed = 0
    for case in [*CASES, *wobble_cases(), *tail_cases()]:
        if word in case.name:
            share = case.share(tests)
            error = np.sqrt(share * (1 - share) / tests)
            target = f"at least {case.power:.0%}" if case.best else f"at most {RISK:.0%}"
            mark = "ok" if case.is_met_by(share) else "MISSED"
            print(f"{case.name:68} {share:6.1%} ± {error:.1%}  {target:12}  {mark}", flush=True)
            missed += not case.is_met_by(share)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2]), *sys.argv[2:3]))
