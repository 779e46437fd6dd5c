"""Letting one publication stand for its family."""

from collections.abc import Sequence
from dataclasses import replace

from indexer.records.art import STRONGEST_FIRST
from plugin_api.search.candidate import Candidate

# Members that score this share of their family's best are taken to say the same.
NEARLY_AS_GOOD = 0.85
# Translations of one abstract have cosines with a claim that differ by less than this.
CLEARLY_NEARER = 0.15


def one_per_family(candidates: Sequence[Candidate], *, keep_first: bool) -> list[Candidate]:
    """Each family where its first member stood. Its best member is shown, or with `keep_first` that one."""
    families: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        families.setdefault(candidate.family_id, []).append(candidate)
    shown = []
    for members in families.values():
        one = members[0] if keep_first else _best(members)
        relatives = [member for member in members if member is not one]
        shown.append(replace(one, relatives=relatives, lexical=max(member.lexical for member in members)))
    return shown


def led_by_nearest(shown: Candidate) -> Candidate:
    """A foreign member takes over if it is clearly nearer in meaning: the English one says something else."""
    foreign = [
        one for one in shown.relatives if one.pieces and not one.readable and "embedding" in one.scores
    ]
    nearest = max(foreign, key=lambda one: one.scores["embedding"], default=None)
    if not nearest or nearest.scores["embedding"] < shown.scores.get("embedding", 1) + CLEARLY_NEARER:
        return shown
    alone = replace(shown, relatives=(), signals={"embedding": shown.scores["embedding"]})
    relatives = [alone, *(one for one in shown.relatives if one is not nearest)]
    return replace(nearest, relatives=relatives, lexical=shown.lexical)


def _best(members: Sequence[Candidate]) -> Candidate:
    """Of the readable members that match best, the strongest art with the fullest text."""
    readable = [member for member in members if member.readable] or members
    enough = NEARLY_AS_GOOD * max(member.lexical for member in readable)
    return min((member for member in readable if member.lexical >= enough), key=_weakness)


def _weakness(member: Candidate) -> tuple[int, bool, float, str]:
    strength = STRONGEST_FIRST.index(member.art.label) if member.art else 0
    return strength, member.read_from != "description", -member.lexical, member.id
