"""The evidence that a cell needs, with a stand-in for the embedding model."""

import numpy as np

from citeboard.runtimes.table_presence import is_present
from citeboard.search import Excerpt

QUESTION = "Is an escrow needed?"


class EscrowMatters:
    available = True

    def embed(self, texts):
        return np.array([[1.0, 0.0] if "escrow" in text else [0.0, 1.0] for text in texts])


def present(text):
    excerpt = Excerpt(text=text, headings=(), source=0, score=10.0, coverage=0.5, similarity=0.4)
    return is_present(QUESTION, [excerpt], [0], EscrowMatters())


def test_the_word_that_carries_the_question_counts_and_a_filler_does_not():
    assert present("The code is held in escrow.")
    assert not present("Consent is needed.")
