"""Reads the `[[policies]]` of a document."""

from pathlib import Path
from typing import Any

from core.basics.formatting import shortened, unique_name
from core.basics.problems import InputError, Problem, one_line
from core.experiment.entries import Entry
from core.experiment.model import Document
from core.experiment.policy_paths import policy_paths
from core.experiment.styles import style_of, without_style
from core.maths.parameters import Automatic, Text, parameters_of
from core.policies import POLICY_KINDS, Policy
from core.policies.contender import Contender
from core.world.world import World

UNKNOWN_KIND_ADVICE = (
    "If it is your own, use Edit > Add Policy File or --policy-file. "
    "`banditscope list policies` names the others."
)


def policy_names(document: Document) -> list[str]:
    """Each entry's name. Defaults are made from kind and parameters, and never collide."""
    entries = list(Entry.top(document).tables("policies"))
    names: list[str] = [entry.get("name") for entry in entries]
    for index, entry in enumerate(entries):
        if not names[index]:
            names[index] = unique_name(_default_name(entry), names)
    return names


def dormant_kinds(document: Document) -> list[str]:
    """The kinds, in lower case, of the entries that are switched off and lack their policy file."""
    entries = Entry.top(document).tables("policies")
    return [_default_name(entry).lower() for entry in entries if _is_dormant(entry.content)]


def policy_kinds(document: Document) -> tuple[str, ...]:
    """Each entry's kind, whether or not there is such a kind."""
    return tuple(_written_kind(entry.content) for entry in Entry.top(document).tables("policies"))


def _written_kind(content: Document) -> str:
    return str(content.get("kind")).strip().lower()


def policy_kind(content: Document) -> type[Policy] | None:
    """The class for an entry, as far as that can be told despite any mistakes in it."""
    kind = POLICY_KINDS.get(_written_kind(content))
    if not kind:
        return None
    try:
        return kind.specialised(content)
    except InputError:
        return kind


def spelt_in_name(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def default_values(kind: type[Policy], world: World) -> dict[str, Any]:
    defaults = {key: parameter.default for key, parameter in parameters_of(kind).items()}
    return _with_automatic_values(defaults, world)


def read_policies(top: Entry, world: World | None, folder: Path = Path()) -> tuple[Contender, ...]:
    """The policies that are enabled, sound and fit for the world."""
    names = policy_names(top.content)
    kinds = policy_kinds(top.content)
    files = policy_paths(top.content, folder)
    policies = []
    for index, entry in enumerate(top.tables("policies")):
        if names[index] in names[:index]:
            entry.complain(f'another policy is already named "{names[index]}"', "name")
        if _is_dormant(entry.content):
            continue
        if kinds[index] in files and kinds[index] not in POLICY_KINDS:
            entry.problems.append(_not_loaded(entry, files[kinds[index]]))
            continue
        kind = _read_kind(entry)
        if not kind:
            continue
        parameters = parameters_of(kind)
        values = without_style(entry, "style" in parameters).all_parameters(parameters)
        entry.get("name")  # Only to check it: `policy_names` does the naming.
        if not (entry.get("enabled") and entry.sound and world):
            continue
        values = _with_automatic_values(values, world)
        if misfit := kind.misfit(world, values):
            entry.complain(misfit)
        else:
            style = style_of(entry.content)
            policies.append(Contender(kind, values, names[index], index, kinds[:index], *style))
    return tuple(policies)


def _is_dormant(content: Document) -> bool:
    """Whether the entry is switched off, and of a kind whose file is not loaded."""
    return content.get("enabled") is False and "kind" in content and not policy_kind(content)


def _not_loaded(entry: Entry, path: Path) -> Problem:
    cause = f"its code is in {one_line(path.name)}, which is not loaded"
    return Problem(entry.place, cause, unloaded=path)


def _read_kind(entry: Entry) -> type[Policy] | None:
    kind = entry.choose("kind", POLICY_KINDS, UNKNOWN_KIND_ADVICE)
    if not kind:
        return None
    try:
        return kind.specialised(entry.content)
    except InputError as error:
        entry.complain(str(error), "index")
        return None


def _default_name(entry: Entry) -> str:
    """Such as "ucb1 c=1.5". A key that the kind already says is left out: "epsilon-greedy 0.1"."""
    kind = policy_kind(entry.content)
    if not kind:
        return shortened(one_line(str(entry.content.get("kind", ""))), 40) or "policy"
    words = [kind.kind]
    for key, parameter in parameters_of(kind).items():
        is_style = isinstance(entry.content.get(key), dict)
        if key in entry.content and not (is_style or isinstance(parameter, Text)):
            written = entry.content[key]
            clean = parameter.clean(written)
            if clean is None:  # A wrong value must not pass for the default.
                value = shortened(one_line(spelt_in_name(written)), 20)
            else:
                value = spelt_in_name(clean)
            words.append(value if key in kind.kind.split("-") else f"{key}={value}")
    return " ".join(words)


def _with_automatic_values(values: dict[str, Any], world: World) -> dict[str, Any]:
    return {
        key: value.value(world, values) if isinstance(value, Automatic) else value
        for key, value in values.items()
    }
