"""Families: records that share an application, related or publication number, directly or through others."""

from collections.abc import Callable, Iterable, Sequence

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
    patents: Sequence[Patent], linked: Callable[[list[str]], Iterable[Patent]]
) -> list[list[Patent]]:
    """Each record's stored family, by id; `linked` gives the stored records that have any of some links."""
    joined = DisjointSet[str]()
    members: dict[str, Patent] = {}
    asked: set[str] = set()
    found = list(patents)
    while found:
        ties = [links(patent) for patent in found]
        for first, *others in ties:
            for link in others:
                joined.union(link, first)
        new = sorted(set().union(*ties) - asked)
        asked.update(new)
        found = [patent for patent in linked(new) if patent.id not in members] if new else []
        members.update((patent.id, patent) for patent in found)

    groups: dict[str, list[Patent]] = {}
    for id in sorted(members):
        groups.setdefault(joined.find(links(members[id])[0]), []).append(members[id])
    return [groups.get(joined.find(links(patent)[0]), []) for patent in patents]


def _identifies(number: str) -> bool:
    """A number with no country, or a placeholder of zeros, would join strangers."""
    return number[:2].isalpha() and any(digit in number for digit in "123456789")
