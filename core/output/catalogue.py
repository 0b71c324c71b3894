"""What the program offers, from the declarations: for `list` and the docs."""

from core.experiment.files import example_names, open_example
from core.maths.parameters import Automatic, Parameter, parameters_of
from core.output.records import Record
from core.policies import POLICY_KINDS
from core.world.distributions import ARM_KINDS


def default_text(parameter: Parameter) -> str:
    default = parameter.default
    if isinstance(default, Automatic):
        return default.description
    return f"{default:g}" if isinstance(default, float) else str(default).lower()


def _parameters(owner: type) -> list[Record]:
    return [
        {
            "name": name,
            "default": default_text(p) if isinstance(p.default, Automatic) else p.default,
            "allowed": p.allowed,
            "help": p.help,
        }
        for name, p in parameters_of(owner).items()
    ]


def policies() -> list[Record]:
    return [
        {
            "kind": kind.kind,
            "title": kind.title,
            "family": kind.family,
            "summary": kind.summary,
            "formula": kind.formula,
            "rewards": "0 to 1" if kind.unbounded_alternative else "any",
            "source": kind.source,
            "parameters": _parameters(kind),
        }
        for kind in POLICY_KINDS.values()
    ]


def arms() -> list[Record]:
    return [
        {"kind": k.kind, "title": k.title, "summary": k.summary, "parameters": _parameters(k)}
        for k in ARM_KINDS.values()
    ]


def examples() -> list[Record]:
    documents = {name: open_example(name).document for name in example_names()}
    return [
        {"name": name, "title": d["title"], "notes": d["notes"]} for name, d in documents.items()
    ]
