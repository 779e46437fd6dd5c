"""Families: records that share an application, related or publication number, directly or through others."""

from collections.abc import Callable, Mapping, Sequence

from disjoint_set import DisjointSet

from indexer.records.numbers import without_kind
from indexer.records.patent import Patent


def links(patent: Patent) -> list[str]:
    """What ties a record to its family. Application and publication numbers overlap, so each has a prefix."""
    applications = [patent.application, *(link.number for link in patent.related)]
    publications = [
        patent.id,
        *(other.id for other in patent.also_published),
        *(link.publication for link in patent.related),
    ]
    found = [f"publication {without_kind(id)}" for id in publications if id]
    found += [f"application {number}" for number in applications if number and _identifies(number)]
    # Exports write 0 or -1 where they know no family, and Espacenet pads the number with zeros.
    numbers = [patent.family, patent.docdb.family if patent.docdb else None]
    found += [f"family {n.lstrip('0')}" for n in numbers if n and n.strip("0") not in ("", "-", "-1")]
    return list(dict.fromkeys(found))


def families(
    starts: Sequence[Sequence[str]], linked: Callable[[list[str]], Mapping[str, Sequence[str]]]
) -> list[list[str]]:
    """For the links of each record, the ids of its stored family, in order.

    `linked` gives the links of the stored records that have any of some links, by id.
    """
    joined = DisjointSet[str]()
    members: dict[str, Sequence[str]] = {}
    asked: set[str] = set()
    ties = starts
    while ties:
        for first, *others in ties:
            for link in others:
                joined.union(link, first)
        new = sorted(set().union(*ties) - asked)
        asked.update(new)
        found = {id: own for id, own in linked(new).items() if id not in members} if new else {}
        members |= found
        ties = list(found.values())

    groups: dict[str, list[str]] = {}
    for id in sorted(members):
        groups.setdefault(joined.find(members[id][0]), []).append(id)
    return [groups.get(joined.find(own[0]), []) for own in starts]


def _identifies(number: str) -> bool:
    """A number with no country, or a placeholder of zeros, would join strangers."""
    return number[:2].isalpha() and any(digit in number for digit in "123456789")
