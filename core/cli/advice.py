"""Advice in the terminal."""

from core.cli.terminal import print_grid, remark, say
from core.output.advice import advice_grid
from core.output.advice_sentences import advice_notes, advice_sentence
from core.studies.advice import Advice


def print_advice(advice: Advice) -> None:
    print_grid(advice_grid(advice))
    say(f"\n{advice_sentence(advice)}")
    remark(advice_notes(advice))
