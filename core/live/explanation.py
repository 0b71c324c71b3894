"""Why a policy chose an arm, from the very numbers that made the choice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import counted, listed, number
from core.maths.posteriors import FAMILIES, Beliefs
from core.native.compiled import OWN, Field, declared
from core.policies.base import Policy, Posteriors
from core.policies.run import Event, Reason
from core.world.world import World

REASON_WORDS = {
    Reason.TIE: "tie",
    Reason.FIRST_PULL: "first pull",
    Reason.EXPLORE: "explored",
    Reason.FORCED: "forced",
    Reason.DRAWN: "by chance",
    Reason.TURN: "its turn",
    Reason.COMMITTED: "committed",
    Reason.CHECK: "spot check",
    Reason.CHALLENGER: "challenger",
    Reason.OVERRULED: "its own pick",
}
SENTENCES = {
    Reason.OVERRULED: "Its pick method passed over the top score, and chose {arm}.",
    Reason.TOP_SCORE: "{arm} had the top score, {score}.",
    Reason.CHECK: "A spot check: now and then it pulls an arm at random, so that it would "
    "notice if a neglected arm changed. This time it was {arm}.",
    Reason.TIE: "{tie}",
    Reason.FIRST_PULL: "A forced first pull: it had seen no reward from {arm}, "
    "and it tries every arm before it trusts any score.",
    Reason.FORCED: "This branch forced {arm}. Left alone, the policy would have pulled {choice}.",
}
UNREPEATABLE = (
    "It chose another arm when this round was replayed, so its choice cannot be explained. "
    "Keep its state on self, and take its luck from self.uniform."
)


def reason_word(kind: type[Policy], row: np.void) -> str:
    if row["arm"] < 0:
        return "stopped"
    best = "exploited" if Reason.EXPLORE in kind.sentences else f"top {kind.terms[0].name}"
    return REASON_WORDS.get(Reason(int(row["reason"])), best)


def event_text(row: np.void, names: Sequence[str]) -> str:
    arm, others = names[int(row["event_arm"])], int(row["events"]) - 1
    arms = f"{arm} and {counted(others, 'other')}" if others > 0 else arm
    texts = {
        Event.RESTART: f"saw a change in {arms}, and started afresh with it",
        Event.ELIMINATION: f"eliminated {arms}",
    }
    return texts.get(Event(int(row["event"])), "")


@dataclass(frozen=True)
class Explanation:
    """`before` is the policy as it chose in this round, and `after` as it chooses in the next."""

    world: World
    round: int
    row: np.void
    truth: Floats
    before: Policy
    term_rows: Floats
    after: Policy
    next_term_rows: Floats
    failure: str | None = None  # Why the rule pulled nothing in this round.

    @property
    def kind(self) -> type[Policy]:
        return type(self.before)

    @property
    def arm(self) -> int:
        return int(self.row["arm"])

    @property
    def focus(self) -> int:
        """The arm to work the formula for: the one pulled, or the first whose score is NaN."""
        return int(np.isnan(self.term_rows[0]).argmax()) if self.failure else self.arm

    @property
    def reason(self) -> Reason:
        return Reason(int(self.row["reason"]))

    @property
    def scores(self) -> Floats:
        return self.before.scores

    @cached_property
    def terms(self) -> dict[str, Floats]:
        return {t.name: row for t, row in zip(self.kind.terms, self.term_rows, strict=True)}

    @cached_property
    def posteriors(self) -> Beliefs | None:
        beliefs = self.kind.beliefs
        if not isinstance(beliefs, Posteriors):
            return None
        return FAMILIES[beliefs.family](*(self.terms[name] for name in beliefs.parameters))

    def values(self, arm: int) -> dict[str, float]:
        """Every number that the formula may name, for one arm."""
        policy = self.before
        values = {k: float(v) for k, v in policy.given.items() if isinstance(v, int | float)}
        for name, field in declared(self.kind, Field).items():
            if field.interleaved:
                cells = getattr(policy, name)
                values[name] = float(cells[arm] if field.dimensions else cells)
        values |= policy.facts() | policy.arm_facts(arm)
        values |= {k.removeprefix(OWN): v for k, v in values.items() if k.startswith(OWN)}
        return values | {name: float(row[arm]) for name, row in self.terms.items()}

    @property
    def sentence(self) -> str:
        if self.failure:
            return f"It stopped at {self.failure}."
        if self.reason != Reason.FORCED and self.arm != self.before.arm:
            return UNREPEATABLE
        names = self.world.names
        words = {name: number(value) for name, value in self.values(self.arm).items()}
        words |= {"score": number(self.scores[self.arm])} | self.before.words(names)
        words |= {"arm": names[self.arm], "choice": names[self.before.arm]}
        words |= {"tie": self._tie(), "standing": self._standing()}
        template = (SENTENCES | self.kind.sentences)[self.reason]
        return re.sub(r"{(\w+)}", lambda name: words.get(name[1], name[0]), template)

    @property
    def consequence(self) -> str:
        """What the pull paid, and what the policy made of it."""
        paid = f"{self.world.names[self.arm]} paid {number(self.row['reward'])}"
        event = event_text(self.row, self.world.names)
        event = f" It then {event}." if event else ""
        if not self.world.late:
            return f"{paid}.{event} {self._changes()}"
        batch = self.world.batch
        usable = -(-(self.round + self.world.delay) // batch) * batch + 1
        arrived = self.world.known_after(self.round) - self.world.known_after(self.round - 1)
        news = f"{counted(arrived, 'reward')} arrived after this round."
        return f"{paid}, which the policy can use from round {usable:,}. {news}{event}"

    def _changes(self) -> str:
        arm = self.arm
        pairs = {"n": (self.before.n[arm], self.after.n[arm])}
        for term, old, new in zip(
            self.kind.terms, self.term_rows, self.next_term_rows, strict=True
        ):
            if term.listed and not term.random:
                pairs[term.name] = (old[arm], new[arm])
        texts = {name: (number(old), number(new)) for name, (old, new) in pairs.items()}
        moves = [f"\n{name}: {old} → {new}" for name, (old, new) in texts.items() if old != new]
        return f"For the next round:{''.join(moves)}" if moves else "Nothing changed."

    def _tie(self) -> str:
        tied = [self.world.names[arm] for arm in np.flatnonzero(self.scores == self.scores.max())]
        how = "came first in the list" if self.before.ties == "first" else "was picked at random"
        top = f"{self.kind.terms[0].name} of {number(self.scores.max())}"
        return f"{listed(tied)} tied for the top {top}, and {self.world.names[self.arm]} {how}."

    def _standing(self) -> str:
        means = np.where(self.before.n > 0, self.before.mean, -np.inf)
        if means[self.arm] == means.max():
            return "the best so far"
        return f"below {self.world.names[int(means.argmax())]}’s {number(means.max())}"
