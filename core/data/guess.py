"""A guess at the roles of some columns."""

from dataclasses import dataclass

from core.basics.formatting import listed
from core.data.looks import Look
from core.data.options import Roles


@dataclass(frozen=True)
class Guess:
    """The likeliest roles, if there are any, and why they are not certain."""

    roles: Roles | None
    doubt: str | None = None


def either(looks: list[Look]) -> str:
    return listed([f'"{look.name}"' for look in looks], conjunction="or")
