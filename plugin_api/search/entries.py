"""The places in a ranking: one for each family, or for each publication."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from indexer.records.art import STRONGEST_FIRST, Art, Cutoff, art
from indexer.records.patent import Patent
from indexer.stores.protocol import Head

# Members that score this share of their family's best are taken to say the same.
NEARLY_AS_GOOD = 0.85


@dataclass(frozen=True)
class Entry:
    """The publication shown, and the relatives for which it stands."""

    candidate: Head
    art: Art | None
    relatives: Sequence["Entry"] = ()
    family: Sequence[Patent] = ()
    """Every stored member, also those that the filters left out."""

    @property
    def record(self) -> Patent:
        return self.candidate.record

    @property
    def key(self) -> str:
        """The same whichever member is shown."""
        return min((member.id for member in self.family), default=self.record.id)

    @property
    def records(self) -> list[Patent]:
        return [entry.record for entry in (self, *self.relatives)]

    @property
    def lexical(self) -> float:
        return max(entry.candidate.score for entry in (self, *self.relatives))

    @property
    def readable(self) -> bool:
        return self.record.english and self.candidate.pieces > 0


def labelled(candidates: Sequence[Head], cutoff: Cutoff | None, published_only: bool) -> list[Entry]:
    """Those that are prior art, each with its label. With no date, all are."""
    if not cutoff:
        return [Entry(candidate, None) for candidate in candidates]
    labels = STRONGEST_FIRST[:2] if published_only else STRONGEST_FIRST
    entries = (Entry(candidate, art(candidate.record, cutoff)) for candidate in candidates)
    return [entry for entry in entries if entry.art and entry.art.label in labels]


def collapsed(
    entries: Sequence[Entry],
    families: Sequence[Sequence[Patent]],
    qualifying: Callable[[list[str]], list[Entry]],
    *,
    keep_first: bool = False,
) -> list[Entry]:
    """One entry for each family, where its first member stood.

    `qualifying` gives those of some ids that pass the filters. It completes each family, so that an entry
    does not depend on how many matches were fetched.
    """
    groups: dict[str, list[Entry]] = {}
    family_of = {member.id: family for family in families for member in family}
    absent = sorted(family_of.keys() - {entry.record.id for entry in entries})
    for entry in (*entries, *(qualifying(absent) if absent else ())):
        member = replace(entry, family=family_of.get(entry.record.id, ()))
        groups.setdefault(member.key, []).append(member)
    shown = ((members[0] if keep_first else _best(members), members) for members in groups.values())
    return [replace(one, relatives=[m for m in members if m is not one]) for one, members in shown]


def _best(members: Sequence[Entry]) -> Entry:
    """Of the readable members that match best, the strongest art with the fullest text."""
    readable = [member for member in members if member.readable] or members
    enough = NEARLY_AS_GOOD * max(member.lexical for member in readable)
    return min((member for member in readable if member.lexical >= enough), key=_weakness)


def _weakness(entry: Entry) -> tuple[int, bool, float, str]:
    strength = STRONGEST_FIRST.index(entry.art.label) if entry.art else 0
    return strength, entry.candidate.read != "description", -entry.lexical, entry.record.id
