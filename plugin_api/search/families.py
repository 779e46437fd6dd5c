"""Letting one publication stand for its family."""

from collections.abc import Sequence
from dataclasses import replace

from indexer.records.art import STRONGEST_FIRST
from plugin_api.search.candidate import Candidate

# Members that score this share of their family's best are taken to say the same.
NEARLY_AS_GOOD = 0.85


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


def _best(members: Sequence[Candidate]) -> Candidate:
    """Of the readable members that match best, the strongest art with the fullest text."""
    readable = [member for member in members if member.readable] or members
    enough = NEARLY_AS_GOOD * max(member.lexical for member in readable)
    return min((member for member in readable if member.lexical >= enough), key=_weakness)


def _weakness(member: Candidate) -> tuple[int, bool, float, str]:
    strength = STRONGEST_FIRST.index(member.art.label) if member.art else 0
    return strength, member.read_from != "description", -member.lexical, member.id
