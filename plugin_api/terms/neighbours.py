"""The words that tend to stand beside a phrase. Another wording of it tends to stand among them too."""

import math
from collections import Counter
from collections.abc import Sequence

from indexer.prefilter.terms import STOP_WORDS, heaviest
from indexer.words import fold, words
from plugin_api.terms.phrase import Phrase

REACH = 5
MOST = 40


def neighbours(phrase: Phrase, texts: Sequence[str]) -> dict[str, float]:
    """Heaviest first: those that many texts have beside the phrase, and few elsewhere."""
    anywhere = Counter(word for text in texts for word in words(text))
    beside: Counter[str] = Counter()
    in_texts: Counter[str] = Counter()
    for text in texts:
        between = [part.split() for part in phrase.pattern.split(fold(text))]
        near = [word for part in between[:-1] for word in part[-REACH:]]
        near += [word for part in between[1:] for word in part[:REACH]]
        beside.update(near)
        in_texts.update(set(near))
    weights = {
        word: math.log1p(count) * math.sqrt(min(beside[word] / anywhere[word], 1))
        for word, count in in_texts.items()
        if word not in STOP_WORDS and not word.isdigit()
    }
    return heaviest(weights, MOST)
