"""A document on its way through the search. Each stage adds what it learns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from indexer.claims.sets import FullClaim
from indexer.records.art import Art
from indexer.records.language import is_plainly_english
from indexer.records.patent import Patent
from indexer.stores.protocol import Head, ReadFrom
from reranker.ranking.closeness import Match
from reranker.ranking.scores import Signals


@dataclass(frozen=True)
class Candidate:
    record: Patent
    """Without its claims and description."""
    lexical: float
    """The keyword score: its own, or that of its best relative."""
    pieces: int
    readable: bool
    """Whether it is known to have English text beyond a title."""
    read_from: ReadFrom = "description"
    added: datetime | None = None
    art: Art | None = None
    """None where no date was given."""
    relatives: Sequence["Candidate"] = ()
    """The members of its family that pass the filters, for which it stands."""
    family: Sequence[Patent] = ()
    """Every stored member, also those that the filters left out."""
    claim: FullClaim | None = None
    """The claim for which it was ranked."""

    signals: Signals = field(default_factory=dict)
    """What the fusion weighs."""
    reasons: Sequence[str] = ()
    """What the classes and citations say for it, in words."""
    probabilities: Mapping[int, float] = field(default_factory=dict)
    """Of each piece that the model has read, by its index. Empty until it is read."""
    pairs: int = 0
    """How much of the budget it took: the pieces read, and perhaps its title and abstract."""
    scores: Mapping[str, float] = field(default_factory=dict)
    """Those that a result shows, by name, as far as they are known."""
    match: Match | None = None
    settled_at: float = math.inf
    """Its place, once its page has been read in full. No later page can then displace it."""

    @classmethod
    def of(cls, head: Head, art: Art | None = None) -> "Candidate":
        english = head.record.english or is_plainly_english(head.record.abstract)
        return cls(
            head.record, head.score, head.pieces, english and head.pieces > 0, head.read, head.added, art
        )

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def family_id(self) -> str:
        """The same whichever member is shown."""
        return min((member.id for member in self.family), default=self.id)

    @property
    def members(self) -> list["Candidate"]:
        return [self, *self.relatives]

    @property
    def records(self) -> list[Patent]:
        return [member.record for member in self.members]

    @property
    def is_bare_title(self) -> bool:
        return not (self.pieces or self.record.borrowed_abstract)

    def is_in(self, language: str) -> bool:
        """Whether it has text in this language."""
        english = self.readable or bool(self.record.borrowed_abstract)
        return (self.record.language or "en") == language or (language == "en" and english)

    def adding(
        self, signals: Signals | None = None, scores: Mapping[str, float] | None = None
    ) -> "Candidate":
        """A copy that has these too."""
        return replace(
            self, signals={**self.signals, **(signals or {})}, scores={**self.scores, **(scores or {})}
        )
