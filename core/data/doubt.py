"""A question that only the user can answer."""

from collections.abc import Sequence

from core.basics.problems import InputError
from core.data.looks import Look
from core.data.options import Options


class Doubt(InputError):
    """`answers` are options that would settle it, the likeliest first. Where the doubt is about
    the columns' roles, `looks` describes the columns."""

    def __init__(
        self, cause: str, answers: Sequence[Options] = (), looks: Sequence[Look] = ()
    ) -> None:
        super().__init__(cause)
        self.answers, self.looks = list(answers), list(looks)
