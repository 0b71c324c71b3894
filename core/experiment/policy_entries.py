"""Reads the `[[policies]]` and `[[branches]]` of a document."""

from typing import Any

from core.basics import limits
from core.basics.formatting import shortened
from core.basics.problems import InputError, one_line
from core.engine.branch import Branch
from core.experiment.arm_entries import NAME, ROUND, check_arm
from core.experiment.entries import Entry
from core.experiment.model import Document
from core.maths.luck import STREAMS_VERSION
from core.maths.parameters import Automatic, Flag, Number, Text, Whole, parameters_of
from core.policies import POLICY_KINDS, Policy
from core.policies.contender import Contender
from core.world.arm import Change
from core.world.world import World

ENABLED = Flag(True, "Whether it takes part")
RUN = Whole(1, "The run", low=1, high=limits.RUNS)
REWARD = Number(None, "What the pull pays")
STREAMS = Whole(STREAMS_VERSION, "The version of the random streams", low=1)
BRANCH_KEYS = ("name", "policy", "run", "round", "arm", "reward", "parameters", "change", "streams")


def policy_names(document: Document) -> list[str]:
    """Each entry's name. Defaults are made from kind and parameters, and never collide."""
    entries = list(Entry(document, (), []).tables("policies", limits.POLICIES))
    names: list[str] = [entry.get("name", NAME) for entry in entries]
    for index, entry in enumerate(entries):
        if not names[index]:
            stem = name = _default_name(entry)
            copies = 1
            while name in names:
                copies += 1
                name = f"{stem} #{copies}"
            names[index] = name
    return names


def policy_kind(content: Document) -> type[Policy] | None:
    """The class for an entry, as far as that can be told despite any mistakes in it."""
    kind = POLICY_KINDS.get(str(content.get("kind")).strip().lower())
    try:
        return kind and kind.specialised(content)
    except InputError:
        return kind


def _is_dormant(content: Document) -> bool:
    """Whether the entry is switched off, and of a kind whose file is not loaded."""
    return content.get("enabled") is False and "kind" in content and not policy_kind(content)


def _read_kind(entry: Entry) -> type[Policy] | None:
    kind = entry.choose(
        "kind",
        POLICY_KINDS,
        "If it is your own, use Edit > Add Policy File or --policy-file. "
        "`banditscope list policies` names the others.",
    )
    try:
        return kind and kind.specialised(entry.content)
    except InputError as error:
        entry.complain(str(error), "index")
        return None


def _default_name(entry: Entry) -> str:
    if not (kind := policy_kind(entry.content)):
        return shortened(one_line(str(entry.content.get("kind", ""))), 40) or "policy"
    given = entry.given({k: p for k, p in parameters_of(kind).items() if not isinstance(p, Text)})
    words = [
        ("" if key in kind.kind.split("-") else f"{key}=") + _spelt(v) for key, v in given.items()
    ]
    return " ".join([kind.kind, *words])


def _spelt(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def read_policies(top: Entry, world: World | None) -> tuple[Contender, ...]:
    """The policies that are enabled, sound and fit for the world."""
    names = policy_names(top.content)
    policies = []
    for index, entry in enumerate(top.tables("policies", limits.POLICIES)):
        if names[index] in names[:index]:
            entry.complain(f'another policy is already named "{names[index]}"', "name")
        if _is_dormant(entry.content) or not (kind := _read_kind(entry)):
            continue
        values = entry.read(parameters_of(kind), also=["kind", "name", "enabled"])
        entry.get("name", NAME)
        if not (entry.get("enabled", ENABLED) and entry.sound and world):
            continue
        values = _filled(values, world)
        if misfit := kind.misfit(world, values):
            entry.complain(misfit)
        else:
            policies.append(Contender(kind, values, names[index], index))
    return tuple(policies)


def default_values(kind: type[Policy], world: World) -> dict[str, Any]:
    return _filled({key: p.default for key, p in parameters_of(kind).items()}, world)


def _filled(values: dict[str, Any], world: World) -> dict[str, Any]:
    return {k: v.value(world, values) if isinstance(v, Automatic) else v for k, v in values.items()}


def read_branches(top: Entry, world: World, policies: tuple[Contender, ...]) -> tuple[Branch, ...]:
    """The sound branches. Those of a policy that is not running, or past the end, wait."""
    running = {policy.name: policy for policy in policies}
    names = {name: name for name in policy_names(top.content)}
    entries = Entry(top.content, (), []).tables("policies", limits.POLICIES)
    # Once its kind is loaded, a dormant entry's default name goes on to give its parameters.
    dormant = tuple(f"{_default_name(e).lower()} " for e in entries if _is_dormant(e.content))
    branches = []
    for index, entry in enumerate(top.tables("branches", limits.BRANCHES)):
        entry.allow(BRANCH_KEYS)
        wanted = str(entry.content.get("policy"))
        if wanted not in names and wanted.startswith(dormant):
            continue
        if policy := running.get(entry.choose("policy", names) or ""):
            branch = _read_branch(entry, index, world, policy)
            if entry.sound and branch.round <= world.rounds:
                branches.append(branch)
    return tuple(branches)


def _read_branch(entry: Entry, index: int, world: World, policy: Contender) -> Branch:
    arms = {name: number for number, name in enumerate(world.names)}
    round = entry.get("round", ROUND, required=True)
    arm = entry.choose("arm", arms) if "arm" in entry.content else None
    reward = entry.get("reward", REWARD)
    if reward is not None and policy.kind.unbounded_alternative and not 0 <= reward <= 1:
        entry.complain(f"{policy.kind.kind} needs rewards from 0 to 1", "reward")

    parameters = entry.table("parameters").given(parameters_of(policy.kind))
    for key in parameters:
        if parameters_of(policy.kind)[key].fixed:
            entry.complain("cannot change in the middle of a run", "parameters", key)

    change = entry.table("change")
    changed_arm = change.choose("arm", arms) if change.content else None
    arm_parameters = {}
    if changed_arm is not None and not world.has_parameters:
        change.complain("a table's columns have no parameters")
    elif changed_arm is not None:
        arm_parameters = change.given(parameters_of(world.arms[changed_arm].kind), also=["arm"])
        if entry.sound:
            world = world.changed(changed_arm, Change(round, arm_parameters))
            check_arm(change, world.arms[changed_arm])
    if entry.sound and (misfit := policy.kind.misfit(world, {**policy.values, **parameters})):
        entry.complain(misfit)

    differences = [
        *([f"pull {world.names[arm]}"] if arm is not None else []),
        *([f"reward {reward:g}"] if reward is not None else []),
        *(f"{key}={_spelt(value)}" for key, value in parameters.items()),
        *(f"{change.content['arm']}.{k}={_spelt(v)}" for k, v in arm_parameters.items()),
    ]
    return Branch(
        entry.get("run", RUN),
        round,
        policy,
        arm,
        reward,
        parameters,
        changed_arm,
        arm_parameters,
        entry.get("name", NAME) or f"{policy.name}: {', '.join(differences)} at {round:,}",
        index,
        entry.get("streams", STREAMS) == STREAMS_VERSION,
    )
