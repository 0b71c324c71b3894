"""Writes the tables of docs/catalogue.md from the declarations."""

import re
from itertools import groupby
from pathlib import Path

from core.maths.parameters import parameters_of
from core.output.catalogue import default_text
from core.policies import POLICY_KINDS, Policy
from core.world.distributions import ARM_KINDS

PAGE = Path(__file__).parents[1] / "docs/catalogue.md"


def policy_row(policy: type[Policy]) -> str:
    declared = {name: p for name, p in parameters_of(policy).items() if name != "ties"}
    parameters = "<br>".join(
        f"`{name}`" + ("" if name == "scale" else f" {default_text(p)}")
        for name, p in declared.items()
    )
    marks = ""
    if policy.unbounded_alternative:
        marks += " ¹"
    if not policy.takes_history:
        marks += " ²"
    rule = "<br>".join([policy.summary, *(f"`{line}`" for line in policy.formula)])
    return f"| `{policy.kind}`{marks} | {rule} | {parameters} | {policy.source} |"


def tables() -> dict[str, str]:
    policies = []
    for family, members in groupby(POLICY_KINDS.values(), lambda policy: policy.family):
        policies += [
            f"\n### {family}\n",
            "| Kind | Rule | Parameters and defaults | Origin |",
            "|---|---|---|---|",
        ]
        policies += map(policy_row, members)
    arms = ["\n| Kind | Parameters | What it does |", "|---|---|---|"]
    for arm in ARM_KINDS.values():
        parameters = ", ".join(f"`{name}`" for name in parameters_of(arm))
        arms.append(f"| `{arm.kind}` | {parameters} | {arm.summary} |")
    return {"policies": "\n".join(policies), "arms": "\n".join(arms)}


def page() -> str:
    made = tables()
    generated = re.compile(r"(<!-- (\w+) -->).*?(<!-- end -->)", re.DOTALL)
    return generated.sub(lambda m: f"{m[1]}\n{made[m[2]]}\n\n{m[3]}", PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
