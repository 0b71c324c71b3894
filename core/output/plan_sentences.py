"""A plan and its verdict, in words."""

from collections.abc import Mapping

from core.basics import limits
from core.basics.formatting import counted, in_full, listed, percent
from core.charts.plan import TITLES
from core.maths.evidence import Strength
from core.output.verdicts import TOO_FEW
from core.plan.assess import Assessment
from core.plan.designs import Design
from core.plan.model import Plan
from core.plan.power import FEWEST_COUNTED_RUNS, Power
from core.plan.verdict import Ranking, Verdict
from core.world.values import Draw

# As they read in the middle of a sentence.
NAMES = TITLES | {Design.EVEN_SPLIT: "an even split", Design.ROLL_OUT: "a roll-out"}
ADVICE_IS_STRICTER = (
    "That power is for a one-sided test on the totals. The advice is two-sided, and also checks "
    "that the days agree, so allow it half as long again, or for a short test twice as long."
)
METHOD = (
    "Lost conversions are counted against sending everyone to the best arm. Power is the chance of "
    "showing that the best arm beats the control: its z must pass the design’s own threshold, "
    f"which is set for 5% false positives. {ADVICE_IS_STRICTER} "
    "Bias is the mean error of an arm’s estimated rate."
)

Designs = Mapping[Design, Assessment]


def setting(plan: Plan) -> str:
    arms = [f"{name} {_rate(rate)}" for name, rate in zip(plan.names, plan.rates, strict=True)]
    sizes = f"{counted(plan.visitors, 'visitor')} a day for {counted(plan.days, 'day')}"
    if plan.visitors_so_far:
        sizes += f", on top of the {plan.visitors_so_far:,} so far"
    return (
        f"{listed(arms, 8)}; {sizes}; {plan.runs:,} runs. The control is {plan.names[0]}. "
        'For another, put "control" in that arm’s name alone.'
    )


def conclusion(plan: Plan, designs: Designs, verdict: Verdict) -> str:
    """A line on losses, and then one on power."""
    if verdict.losses:
        lines = [" ".join(_on_losses(plan, designs, verdict.losses))]
    elif len(plan.rates) * plan.least_share >= 1:
        lines = ["The least share leaves no traffic to steer, so every design is an even split."]
    else:
        lines = ["No result is used in time to change the split, so every design is an even split."]
    power = designs[Design.EVEN_SPLIT].power
    if verdict.losses and verdict.power:
        lines.append(" ".join(_on_power(plan, designs, verdict.power, verdict.losses.leader)))
    elif not power.known:
        lines.append(_why_no_power(plan, power))
    return "\n".join(lines)


def _on_losses(plan: Plan, designs: Designs, ranking: Ranking) -> list[str]:
    leader, even = ranking.leader, Design.EVEN_SPLIT
    lost = {design: in_full(each.lost.mean()) for design, each in designs.items()}
    if ranking.winner:
        rival = next(iter(ranking.leads)) if leader is even else even
        return [
            f"{_opening(leader)} loses the fewest conversions: {lost[leader]}, "
            f"against {lost[rival]} for {NAMES[rival]}."
        ]

    rival = ranking.unbeaten[0]
    lead = ranking.leads[rival]
    seen = (
        f"{_opening(leader)} lost fewer conversions than {NAMES[rival]} in {lead.runs_ahead:,} of "
        f"{lead.runs:,} runs ({lost[leader]} against {lost[rival]} on average)"
    )
    if lead.strength is Strength.IDENTICAL:
        sentences = [f"{_level_with_leader(ranking)} lost the same in every run."]
    elif lead.strength is Strength.UNLESS_A_RARE_FAILURE:
        sentences = [f"{seen}, {TOO_FEW}.", _what_would_settle(plan, ranking)]
    else:
        sentences = [f"{seen}, which is too close to call.", _what_would_settle(plan, ranking)]
    if ranking.beats(even):
        sentences.append(f"{_opening(leader)} does beat an even split, which loses {lost[even]}.")
    return sentences


def _on_power(plan: Plan, designs: Designs, ranking: Ranking, cheapest: Design) -> list[str]:
    """`cheapest` lost the fewest conversions, so the reader wants to know what it gives up."""
    leader = ranking.leader
    power = {design: percent(each.power.chance) for design, each in designs.items()}
    if ranking.winner:
        rival = next(iter(ranking.leads)) if leader is cheapest else cheapest
        return [
            f"{_opening(leader)} has the most power to prove the best arm: {power[leader]}, "
            f"against {power[rival]} for {NAMES[rival]}."
        ]

    sentences = []
    if ranking.beats(cheapest):
        sentences.append(
            f"{_opening(leader)} has more power to prove the best arm than {NAMES[cheapest]}: "
            f"{power[leader]} against {power[cheapest]}."
        )
    rival = ranking.unbeaten[0]
    if ranking.leads[rival].strength is Strength.IDENTICAL:
        return [*sentences, f"{_level_with_leader(ranking)} showed a power of {power[leader]}."]
    return [
        *sentences,
        f"Which has the most power is too close to call: {NAMES[leader]} showed {power[leader]}, "
        f"and {NAMES[rival]} {power[rival]}.",
        _what_would_settle(plan, ranking),
    ]


def _why_no_power(plan: Plan, power: Power) -> str:
    if not power.runs:
        return "No arm beat the control in any run, so there is no power to give."
    return (
        f"No power is given: another arm was truly better than the control in only "
        f"{power.runs:,} of {plan.runs:,} runs, and a figure needs {FEWEST_COUNTED_RUNS}."
    )


def _what_would_settle(plan: Plan, ranking: Ranking) -> str:
    if runs := ranking.runs_needed(plan):
        return f"If the lead holds, about {runs:,} runs would settle it."
    return f"Even {limits.PLAN_RUNS:,} runs may not settle it."


def _level_with_leader(ranking: Ranking) -> str:
    level = [rival for rival, lead in ranking.leads.items() if lead.strength is Strength.IDENTICAL]
    if len(level) == len(ranking.leads):
        return "All the designs"
    return listed([_opening(ranking.leader), *(NAMES[rival] for rival in level)])


def _opening(design: Design) -> str:
    """Its name at the start of a sentence."""
    name = NAMES[design]
    return name[0].upper() + name[1:]


def _rate(rate: float | Draw) -> str:
    if isinstance(rate, Draw):
        return f"about {rate.distribution.expectation():.2%}"
    return f"{100 * rate:g}%"
