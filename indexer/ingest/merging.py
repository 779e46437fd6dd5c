"""What the store keeps when a publication arrives that it already has."""

from typing import Any

from indexer.records.numbers import parse_id
from indexer.records.patent import Patent

_TEXTS = ("title", "abstract", "claims", "description")
_FILLABLE = [name for name in Patent.model_fields if name not in ("id", "language", "filled")]


def depth(patent: Patent) -> int:
    """How much there is to read, from 0 for nothing to 4 for a description."""
    return max((level for level, name in enumerate(_TEXTS, 1) if getattr(patent, name)), default=0)


def merge(stored: Patent, new: Patent, *, partial: bool = False, cut: bool = False) -> Patent:
    """The fuller record leads, or of two alike the new one, and a thinner one fills its gaps.

    The result does not depend on which came first, so a rerun ends where a clean run does.
    """
    if depth(new) < depth(stored) or (partial and depth(new) == depth(stored) and _excerpt(new, stored, cut)):
        return _filled(stored, new, _FILLABLE)
    if (
        depth(new) > depth(stored)
        or partial
        or any(getattr(stored, t) and not getattr(new, t) for t in _TEXTS)
    ):
        return _filled(new, stored, _FILLABLE)
    return _filled(new, stored, [name for name in _FILLABLE if name in stored.filled])


def _excerpt(row: Patent, stored: Patent, cut: bool) -> bool:
    """Whether a row holds the stored text's beginning, or only some of its claims."""
    new, old = ("".join(word for p in r.description for word in p.text.split()) for r in (row, stored))
    if len(new) < len(old) and (cut or old.startswith(new)):
        return True
    return 0 < len(row.claims) < len(stored.claims) and len(new) <= len(old)


def _filled(lead: Patent, other: Patent, names: list[str]) -> Patent:
    gaps: dict[str, Any] = {n: getattr(other, n) for n in names if getattr(other, n) and not getattr(lead, n)}
    if "related" in gaps and lead.priority and other.priority and other.priority < lead.priority:
        gaps["priority"] = other.priority  # it must stay the earliest of the related dates
    if lead.published or "published" in gaps:
        gaps.pop("published_in", None)
    return lead.model_copy(update=gaps | {"filled": sorted({*lead.filled, *gaps})}) if gaps else lead


def may_be_twins(a: str, b: str) -> bool:
    """Whether two ids differ only in that one says less of its kind: US3937375 and US3937375A, S and S1."""
    first, second = parse_id(a), parse_id(b)
    if not first or not second or a == b or first[:2] != second[:2]:
        return False
    short, long = sorted((first.kind, second.kind), key=len)
    return not short or (first.office == "US" and short == long[:1])


def are_twins(a: Patent, b: Patent) -> bool:
    """Whether they are one publication. Outside the US, an application and its grant share a number."""
    if not may_be_twins(a.id, b.id):
        return False
    if a.published and b.published:
        return a.published == b.published
    vague, exact = sorted((a, b), key=lambda patent: len(patent.id))
    return a.office == "US" or depth(vague) < depth(exact)
