"""Reads the `[[branches]]` of a document."""

from typing import Any

from core.engine.branch import Branch
from core.experiment.arm_entries import check_arm
from core.experiment.arm_values import read_new_values
from core.experiment.entries import Entry
from core.experiment.policy_entries import dormant_kinds, policy_names, spelt_in_name
from core.maths.luck import STREAMS_VERSION
from core.maths.parameters import parameters_of
from core.policies.contender import Contender
from core.world.arm import Change
from core.world.values import Weights
from core.world.world import World


def read_branches(top: Entry, world: World, policies: tuple[Contender, ...]) -> tuple[Branch, ...]:
    """The sound branches, less any that lie past the end or whose policy is not running."""
    running = {policy.name: policy for policy in policies}
    names = {name: name for name in policy_names(top.content)}
    # Without its file, a policy's default name is known only as far as its kind.
    dormant_prefixes = tuple(f"{kind} " for kind in dormant_kinds(top.content))
    branches = []
    for index, entry in enumerate(top.tables("branches")):
        entry.check_keys()
        wanted = str(entry.content.get("policy"))
        if wanted not in names and wanted.startswith(dormant_prefixes):
            continue
        name = entry.choose("policy", names)
        if name in running:
            branch = _read_branch(entry, index, world, running[name])
            if entry.sound and branch.round <= world.rounds:
                branches.append(branch)
    return tuple(branches)


def _read_branch(entry: Entry, index: int, world: World, policy: Contender) -> Branch:
    arms = {name: number for number, name in enumerate(world.names)}
    round = entry.get("round")
    arm = entry.choose("arm", arms) if "arm" in entry.content else None
    reward = entry.get("reward")
    if reward is not None and policy.kind.unbounded_alternative and not 0 <= reward <= 1:
        entry.complain(f"{policy.kind.kind} needs rewards from 0 to 1", "reward")
    parameters = _read_policy_parameters(entry.table("parameters"), policy)

    change = entry.table("change")
    changed_arm = change.choose("arm", arms) if change.content else None
    arm_parameters = {}
    if changed_arm is not None and not world.has_parameters:
        change.complain("a table's columns have no parameters")
    elif changed_arm is not None:
        arm_parameters = read_new_values(change, world.arms[changed_arm].kind, world.features)
        if entry.sound:
            world = world.changed(changed_arm, Change(round, arm_parameters))
            check_arm(change, world.arms[changed_arm])
    if entry.sound and (misfit := policy.kind.misfit(world, {**policy.values, **parameters})):
        entry.complain(misfit)

    differences = []
    if arm is not None:
        differences.append(f"pull {world.names[arm]}")
    if reward is not None:
        differences.append(f"reward {reward:g}")
    for key, value in parameters.items():
        differences.append(f"{key}={spelt_in_name(value)}")
    for key, value in arm_parameters.items():
        spelt = "new" if isinstance(value, Weights) else spelt_in_name(value)
        differences.append(f"{change.content['arm']}.{key}={spelt}")
    default_name = f"{policy.name}: {', '.join(differences)} at {round:,}"

    return Branch(
        entry.get("run"),
        round,
        policy,
        arm,
        reward,
        parameters,
        changed_arm,
        arm_parameters,
        entry.get("name") or default_name,
        index,
        entry.get("streams") == STREAMS_VERSION,
    )


def _read_policy_parameters(entry: Entry, policy: Contender) -> dict[str, Any]:
    declared = parameters_of(policy.kind)
    values = entry.given_parameters(declared)
    for key in values:
        if declared[key].fixed:
            entry.complain("cannot change in the middle of a run", key)
    return values
