"""Whether a passage bears a statement out, or says the opposite."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from reranker.errors import ModelError
from reranker.runtime.cache import Recent, digest
from reranker.runtime.runtime import Runtime
from reranker.runtime.windows import Row

ENTAILMENT = "cross-encoder/nli-deberta-v3-small"
REMEMBERED_PAIRS = 20_000
COMMON_TOKENS = 20_000
"""The model's tokens are numbered from the most frequent."""


class Judgment(NamedTuple):
    """Two probabilities. What they leave is that of neither."""

    contradicts: float
    entails: float


class Entailment:
    def __init__(self, cache: Path, check: Callable[[], None] = lambda: None) -> None:
        try:
            self._runtime = Runtime(ENTAILMENT, "entailment", "cpu", cache, check)
        except ModelError as error:
            raise ModelError(f"A chart needs the model that checks its cells. {error}") from error
        self._memo: Recent[Judgment] = Recent(REMEMBERED_PAIRS)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgment]:
        """Takes each passage with its statement. Of a pair that is read in parts, the worst part counts."""
        keys = {pair: digest(pair[0], digest(pair[1])) for pair in pairs}
        known = {pair: judgment for pair, key in keys.items() if (judgment := self._memo.get(key))}
        new = [pair for pair in keys if pair not in known]
        for i, _, outputs in self._runtime.run(new, self._encode):
            known[new[i]] = Judgment(float(outputs[:, 0].max()), float(outputs[:, 1].min()))
            self._memo.put(keys[new[i]], known[new[i]])
        return [known[pair] for pair in pairs]

    def is_rare(self, word: str) -> bool:
        """Whether the model has seen the word too seldom to be trusted on its meaning."""
        ids = self._runtime.windows.claim(word.lower()).ids
        return len(ids) > 1 or bool(ids.sum() > COMMON_TOKENS)

    def _encode(self, pairs: Sequence[tuple[str, str]]) -> list[list[Row]]:
        windows = self._runtime.windows
        return [windows.pairs(windows.claim(passage), [statement])[0] for passage, statement in pairs]
