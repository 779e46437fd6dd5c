"""The share of real claims that are split into elements as their labels allow.

split_labels.json has claim 1 of 60 random applications of Pap2Pat's test half, model-labelled. A label is the
index of the word that opens a row. A row `must` open after the preamble, and at each step, part, "wherein"
clause and Markush variable. One `may` open at a further statement or action within one of these, and after a
lead-in that names a part. A split is right if it has every `must` and nothing outside `must` and `may`.
"""

import json
from itertools import accumulate
from pathlib import Path

from benchmarks.data import corpus
from indexer.claims.elements import elements
from indexer.claims.sets import first_independent

LABELS = Path(__file__).with_name("split_labels.json")


def words(text):
    """A row may keep or drop the "and" that joins it."""
    return [word for word in text.split() if word.strip(",;") not in ("and", "")]


def is_right(claim, must, may):
    rows = [words(element) for element in elements(claim)]
    assert sum(map(len, rows)) == len(words(claim)), "a word was lost"
    opened = set(accumulate(map(len, rows[:-1])))
    return set(must) <= opened <= {*must, *may}


def main():
    labels = json.loads(LABELS.read_text())
    claims = {patent.id: patent.claims for patent in corpus("patents-test")}
    for half, labelled in labels.items():
        wrong = [
            id for id, cuts in labelled.items() if not is_right(first_independent(claims[id]).text, **cuts)
        ]
        print(f"{half}: {len(labelled) - len(wrong)} of {len(labelled)} right. Wrong:", *wrong)


if __name__ == "__main__":
    main()
