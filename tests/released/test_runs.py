"""Existing experiments keep their pulls and their explanations."""

import pytest

from tests.released.cases import documents, fingerprint, last_track, pinned, recorded, sentences

DOCUMENTS, RUNS, SENTENCES = documents(), recorded("runs.json"), recorded("sentences.json")


@pytest.mark.parametrize("case", RUNS)
def test_the_pulls_are_the_released_ones(case):
    assert fingerprint(last_track(DOCUMENTS[case])) == pinned(RUNS[case])


@pytest.mark.parametrize("case", SENTENCES)
def test_the_sentences_are_the_released_ones(case):
    assert sentences(last_track(DOCUMENTS[case]), SENTENCES[case]) == SENTENCES[case]
